//===- Verifier.h - Judge files and folders -------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_VERIFIER_H
#define OMPNAMES_TOOL_VERIFY_VERIFIER_H

#include "verify/Findings.h"

namespace ompnames::verify {

struct Options {
  /// Each must have an image.
  std::vector<Target> Expected;
  Required RequirePlugin = Required::None;
  bool FollowNeeded = true;
  /// Those that the first file was linked from, in their order.
  std::vector<std::string> Objects = {};
};

struct Report {
  std::string Path;
  /// It, or a library that it needs.
  bool Offloads = false;
  Findings Found = {};
  /// Whether that has no entries, as in CMake's probes of a compiler.
  bool IsEmpty = false;

  Severity worst() const;
  /// What was not checked, each once.
  std::vector<llvm::StringRef> gaps() const;
};

/// One report for each file, and for each program and library in a folder that
/// offloads. A file that can't be read gets a finding, and hides no other.
std::vector<Report> verifyPaths(llvm::ArrayRef<std::string> Paths,
                                const Options &Wanted);

/// The same for files that are read already, none of them from a folder.
std::vector<Report> verifyInputs(llvm::ArrayRef<Input> Inputs,
                                 const Options &Wanted);

} // namespace ompnames::verify

#endif
