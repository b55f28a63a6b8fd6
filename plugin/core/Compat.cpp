//===- Compat.cpp - How each version lets a plugin into its passes --------===//

#include "core/Compat.h"
#include "core/Transient.h"
#include "clang/Basic/CodeGenOptions.h"
#if LLVM_VERSION_MAJOR < 18
#include "llvm/Passes/PassPlugin.h"
#endif

namespace ompnames::compat {

#if LLVM_VERSION_MAJOR >= 18

void onPassBuilder(clang::CodeGenOptions &CodeGen,
                   std::function<void(llvm::PassBuilder &)> Callback) {
  CodeGen.PassBuilderCallbacks.push_back(std::move(Callback));
}

#else

/// A pass plugin's entry point takes no argument that could carry this.
static std::function<void(llvm::PassBuilder &)> PendingCallback;

void onPassBuilder(clang::CodeGenOptions &CodeGen,
                   std::function<void(llvm::PassBuilder &)> Callback) {
  PendingCallback = std::move(Callback);
  CodeGen.PassPlugins.push_back(pluginPath().str());
}

extern "C" LLVM_EXTERNAL_VISIBILITY llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ompnames", OMPNAMES_VERSION,
          [](llvm::PassBuilder &Builder) {
            if (auto Callback = std::exchange(PendingCallback, nullptr))
              Callback(Builder);
          }};
}

#endif

} // namespace ompnames::compat
