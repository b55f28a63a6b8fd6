//===- Traps.h - Stop a kernel where it would go wrong --------------------===//

#ifndef OMPNAMES_PLUGIN_IR_TRAPS_H
#define OMPNAMES_PLUGIN_IR_TRAPS_H

#include "ompnames/Manifest.h"
#include "llvm/IR/Function.h"

namespace ompnames {

/// Gives \p Stop a body that ends the program. It says why on a CPU and on an
/// NVIDIA GPU; other GPUs can't print without a library.
void defineStop(llvm::Function &Stop, const SourcePoint &At,
                const llvm::Twine &Reason);

/// Likewise for `void Symbol()`, which the module may already call.
llvm::Function &defineTrap(llvm::Module &Code, const llvm::Twine &Symbol,
                           const SourcePoint &At, const llvm::Twine &Reason);

/// For a runtime or for `verify`, which look it up by its name.
void exportConstant(llvm::Module &Code, const llvm::Twine &Name,
                    llvm::Constant *Contents);

/// Exports \p Prefix, followed by the kernel's name less its own prefix.
void markKernel(llvm::Module &Code, llvm::StringRef Prefix,
                llvm::StringRef Kernel);

} // namespace ompnames

#endif
