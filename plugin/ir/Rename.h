//===- Rename.h - Replace all that is transient in a module ---------------===//
//
// A kernel's name is also part of its outlined functions, its region ID, its
// entry, its environment, source location strings, profile names and debug
// information. Each is found by the transient name in it, so a symbol that a
// later Clang derives is renamed too.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_IR_RENAME_H
#define OMPNAMES_PLUGIN_IR_RENAME_H

#include "core/Paths.h"
#include "llvm/IR/Module.h"

namespace ompnames {

/// Returns new text, or nothing to keep the old.
using Rewriter =
    llvm::function_ref<std::optional<std::string>(llvm::StringRef)>;

/// Also applies the prefix map to the positions that the runtime is given.
void renameModule(llvm::Module &Code, const Paths &Files, Rewriter Rewrite);

/// Gives a string new contents. Returns the variable that takes its place.
llvm::GlobalVariable &replaceString(llvm::GlobalVariable &Old,
                                    llvm::StringRef Bytes);

/// All the nodes of the debug information, and some others.
std::vector<llvm::MDNode *> findDebugNodes(const llvm::Module &Code);

} // namespace ompnames

#endif
