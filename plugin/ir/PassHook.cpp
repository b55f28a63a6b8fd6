//===- PassHook.cpp - Get at the module before any pass does --------------===//
//
// The host's IR is written with -disable-llvm-passes, so no pass of ours would
// run there. Instrumentation does: it is told of the pass that writes the file.
//
//===----------------------------------------------------------------------===//

#include "ir/PassHook.h"
#include "Compat.h"
#include "llvm/Passes/PassBuilder.h"

namespace ompnames {

using namespace llvm;

void beforeFirstPass(clang::CodeGenOptions &CodeGen,
                     std::function<void(Module &)> Transform) {
  auto Once = [Transform = std::move(Transform)](StringRef,
                                                 const Any &Unit) mutable {
    if (!Transform)
      return;
    if (const auto *Code = any_cast<const Module *>(&Unit))
      std::exchange(Transform, nullptr)(const_cast<Module &>(**Code));
  };
  compat::onPassBuilder(CodeGen, [Once](PassBuilder &Builder) {
    Builder.getPassInstrumentationCallbacks()
        ->registerBeforeNonSkippedPassCallback(Once);
  });
}

} // namespace ompnames
