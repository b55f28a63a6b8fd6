//===- PassHook.cpp - Get at the module before and after the passes -------===//
//
// The host's IR is written with -disable-llvm-passes, so no pass of ours would
// run there. Instrumentation does: it is told of the pass that writes the file.
//
//===----------------------------------------------------------------------===//

#include "ir/PassHook.h"
#include "core/Compat.h"
#include "clang/Basic/CodeGenOptions.h"
#include "llvm/Passes/PassBuilder.h"

namespace ompnames {

using namespace llvm;

namespace {

struct LookAtModule : PassInfoMixin<LookAtModule> {
  ModuleHook Look;

  PreservedAnalyses run(Module &Code, ModuleAnalysisManager &) const {
    Look(Code);
    return PreservedAnalyses::all();
  }
};

} // namespace

void hookIntoPasses(clang::CodeGenOptions &CodeGen, ModuleHook Before,
                    ModuleHook After) {
  if (After && CodeGen.OptimizationLevel == 0)
    Before = [First = Before,
              Second = std::exchange(After, nullptr)](Module &Code) {
      First(Code);
      Second(Code);
    };
  auto Once = [Before](StringRef, const Any &Unit) mutable {
    if (!Before)
      return;
    if (const auto *Code = any_cast<const Module *>(&Unit))
      std::exchange(Before, nullptr)(const_cast<Module &>(**Code));
  };
  compat::onPassBuilder(CodeGen, [Once, After](PassBuilder &Builder) {
    Builder.getPassInstrumentationCallbacks()
        ->registerBeforeNonSkippedPassCallback(Once);
    if (After)
      Builder.registerOptimizerLastEPCallback(
          [After](ModulePassManager &Passes, auto...) {
            Passes.addPass(LookAtModule{{}, After});
          });
  });
}

} // namespace ompnames
