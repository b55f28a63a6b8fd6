//===- Linker.h - The process that runs the device's LTO ------------------===//
//
// With Clang 19 that is clang-linker-wrapper, which then has Clang link the
// result. From Clang 20 it is the device's linker itself: lld, or
// clang-nvlink-wrapper. Either expects one object from its LTO, and this gives
// it several.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LINK_LINKER_H
#define OMPNAMES_PLUGIN_LINK_LINKER_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace ompnames::relink {

using Command = std::vector<std::string>;

/// The option for which the LTO is to give something else than machine code for
/// a finished image, or an empty string.
std::string findOtherOutput();

/// Of the linker's own code, and of those options that LLVM reads.
uint64_t hashLinker();

/// The digit of -O. LLVM 23 made the level an enum.
inline unsigned speedOf(llvm::OptimizationLevel Level) {
#if LLVM_VERSION_MAJOR >= 23
  return unsigned(Level);
#else
  return Level.getSpeedupLevel();
#endif
}

/// How the linker would run ptxas, without the files. Empty if there is none.
Command findPtxas(llvm::StringRef Processor, llvm::OptimizationLevel Level);

/// Has the image linked from \p Objects in place of \p Whole. It may end the
/// process. If it fails, \p Whole is as it was.
llvm::Error linkInstead(llvm::ArrayRef<std::string> Objects,
                        const std::string &Folder, llvm::Module &Whole);

/// Runs a program, and gives all that it printed if it succeeds.
std::optional<std::string> runQuietly(llvm::StringRef Program,
                                      const Command &Words,
                                      const std::string &Log);

} // namespace ompnames::relink

#endif
