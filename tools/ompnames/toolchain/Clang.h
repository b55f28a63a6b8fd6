//===- Clang.h - The user's Clang, which need not be ours -----------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_CLANG_H
#define OMPNAMES_TOOL_TOOLCHAIN_CLANG_H

#include "object/format/ClangAbi.h"
#include "toolchain/Process.h"

namespace ompnames {

struct Clang : Driver {
  object::ClangAbi Abi;
  /// The target that it compiles for by default, or under ExtraArgs.
  std::string Triple;
  /// The folder of the real compiler, behind any link or script.
  std::string BinFolder;

  /// Finds \p Name and asks it for its version. Refuses any other compiler, and
  /// a Clang before 14.
  static llvm::Expected<Clang> find(llvm::StringRef Name,
                                    Command ExtraArgs = {});

  /// The Clang that is installed with a Flang, and links its device code.
  static llvm::Expected<Clang> findBeside(const Driver &Flang);

  /// Whether one of ExtraArgs begins so.
  bool hasArgument(llvm::StringRef Start) const;

  /// The folder that holds libomptarget, searched as the compiler's link would.
  llvm::Expected<std::string> findRuntime() const;
};

/// Whether \p Argument is about coverage or a profile.
bool isForProfiling(llvm::StringRef Argument);

/// What any compiler driver needs to link against the runtime in \p Folder,
/// while the code that GCC compiled reaches GCC's.
Command runtimeLinkFlags(const std::string &Folder);

} // namespace ompnames

#endif
