//===- PassHook.h - Get at the module before and after the passes ---------===//

#ifndef OMPNAMES_PLUGIN_IR_PASSHOOK_H
#define OMPNAMES_PLUGIN_IR_PASSHOOK_H

#include <functional>

namespace clang {
class CodeGenOptions;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

using ModuleHook = std::function<void(llvm::Module &)>;

/// \p Before runs ahead of the first pass, and \p After on the optimised
/// module. If that is left to another job, as with -save-temps, \p After
/// doesn't run.
void hookIntoPasses(clang::CodeGenOptions &CodeGen, ModuleHook Before,
                    ModuleHook After = nullptr);

} // namespace ompnames

#endif
