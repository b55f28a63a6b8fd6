//===- Scratch.h - A temporary folder for other programs' files -----------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_SCRATCH_H
#define OMPNAMES_TOOL_TOOLCHAIN_SCRATCH_H

#include "llvm/Support/Error.h"
#include <string>

namespace ompnames {

/// Goes away with all that is in it.
class Scratch {
public:
  static llvm::Expected<Scratch> create();
  Scratch(Scratch &&Other) noexcept { Folder.swap(Other.Folder); }
  ~Scratch();

  std::string path(const llvm::Twine &Name) const;
  /// Returns the file's path.
  llvm::Expected<std::string> write(const llvm::Twine &Name,
                                    llvm::StringRef Contents) const;
  llvm::Expected<std::string> read(const llvm::Twine &Name) const;

private:
  explicit Scratch(std::string Folder) : Folder(std::move(Folder)) {}

  std::string Folder;
};

/// A name for an object that is recognisable in a linker's message, and safe in
/// the comma-separated lists that Clang passes between its tools.
std::string scratchName(size_t Number, llvm::StringRef MemberName);

} // namespace ompnames

#endif
