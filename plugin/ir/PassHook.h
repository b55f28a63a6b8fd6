//===- PassHook.h - Get at the module before any pass does ----------------===//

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

void beforeFirstPass(clang::CodeGenOptions &CodeGen,
                     std::function<void(llvm::Module &)> Transform);

} // namespace ompnames

#endif
