//===- Checks.h - What `ompnames verify` looks for ------------------------===//
//
// docs/inspecting.md lists the findings. Their IDs are an interface.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_CHECKS_H
#define OMPNAMES_TOOL_VERIFY_CHECKS_H

#include "object/Catalog.h"

namespace ompnames::verify {

using namespace object;

/// From the mildest to the one that decides the exit status.
enum class Severity { Note, Unknown, Fault, Unreadable };

struct Finding {
  Severity Level;
  std::string Id;
  /// The input that it concerns.
  std::string Path;
  /// The same, or a member of it.
  std::string File;
  /// The cause and the consequence.
  std::string Message;
  std::string Remedy;
  /// The name of the entry, if it concerns one.
  std::string Entry;
};

using Findings = std::vector<Finding>;

/// Adds findings about one file.
struct Reporter {
  Findings &Into;
  llvm::StringRef Path;
  llvm::StringRef File;

  void operator()(Severity Level, llvm::StringRef Id,
                  const llvm::Twine &Message, const llvm::Twine &Remedy,
                  llvm::StringRef Entry = "") const {
    Into.push_back({Level, Id.str(), Path.str(), File.str(), Message.str(),
                    Remedy.str(), Entry.str()});
  }
};

/// "kernel NAME (SITE)".
std::string describe(const Item &Each);

/// Whether the runtime will get a table, and get all of it.
void checkRegistration(const HostFile &File, const Reporter &Report);

/// Whether each entry leads to one thing in each image.
void checkEntries(llvm::ArrayRef<Input> Inputs, const Catalog &Items,
                  Findings &Into);

/// Whether objects that go into one program agree on what a name stands for.
void checkCollisions(const HostFiles &Files, const Catalog &Items,
                     Findings &Into);

/// Whether each table has an image for \p Target, which is TRIPLE[:ARCH].
void checkTarget(const Input &Checked, llvm::StringRef Target, Findings &Into);

/// All of the above, in the order of the inputs.
Findings runChecks(llvm::ArrayRef<Input> Inputs,
                   llvm::ArrayRef<std::string> Targets);

} // namespace ompnames::verify

#endif
