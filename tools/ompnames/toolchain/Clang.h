//===- Clang.h - The user's Clang, which need not be ours -----------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_CLANG_H
#define OMPNAMES_TOOL_TOOLCHAIN_CLANG_H

#include "object/ClangAbi.h"
#include "toolchain/Process.h"
#include <functional>

namespace ompnames {

struct Clang {
  std::string Path;
  object::ClangAbi Abi;
  /// The target that it compiles for by default, or under ExtraArgs.
  std::string Triple;
  /// The folder of the real compiler, behind any link or script.
  std::string BinFolder;
  /// The user's arguments for every command.
  std::vector<std::string> ExtraArgs;
  /// Gets each command that run() starts, if set, and then its messages.
  std::function<void(llvm::StringRef)> OnCommand, OnMessages;

  /// Finds \p Name and asks it for its version. Refuses any other compiler, and
  /// a Clang before 14.
  static llvm::Expected<Clang> find(llvm::StringRef Name,
                                    std::vector<std::string> ExtraArgs = {});

  /// \p Purpose completes "failed to".
  llvm::Error run(const llvm::Twine &Purpose,
                  llvm::ArrayRef<std::string> Args) const;

  /// The folder that holds libomptarget, searched as the compiler's link would.
  llvm::Expected<std::string> findRuntime() const;
};

/// What any compiler driver needs to link against the runtime in \p Folder.
std::vector<std::string> runtimeLinkFlags(const std::string &Folder);

} // namespace ompnames

#endif
