//===- Compat.cpp - Differences between versions of the front end ---------===//

#include "core/Compat.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/LangOptions.h"
#if LLVM_VERSION_MAJOR < 18
#include "core/Transient.h"
#include "llvm/Passes/PassPlugin.h"
#endif

namespace ompnames::compat {

bool isDeviceCompile(const clang::LangOptions &Language) {
#if LLVM_VERSION_MAJOR >= 17
  return Language.OpenMPIsTargetDevice;
#else
  return Language.OpenMPIsDevice;
#endif
}

bool forcesSharedMemory([[maybe_unused]] const clang::LangOptions &Language) {
#if LLVM_VERSION_MAJOR >= 18
  return Language.OpenMPForceUSM;
#else
  return false;
#endif
}

const clang::Stmt *fillerOfParenList([[maybe_unused]] const clang::Stmt &Node) {
#if LLVM_VERSION_MAJOR >= 16
  if (const auto *List = llvm::dyn_cast<clang::CXXParenListInitExpr>(&Node))
    return List->getArrayFiller();
#endif
  return nullptr;
}

llvm::StringRef embeddedBytes([[maybe_unused]] const clang::Stmt &Node) {
#if LLVM_VERSION_MAJOR >= 19
  if (const auto *Embed = llvm::dyn_cast<clang::EmbedExpr>(&Node))
    return Embed->getDataStringLiteral()->getBytes().substr(
        Embed->getStartingElementPos(), Embed->getDataElementCount());
#endif
  return {};
}

bool printsOperandsOfAttributes(llvm::ArrayRef<const clang::Stmt *> Operands) {
  if (LLVM_VERSION_MAJOR <= 15)
    return Operands.empty();
  return LLVM_VERSION_MAJOR > 16 || !llvm::is_contained(Operands, nullptr);
}

const clang::Expr *
countOfArray([[maybe_unused]] const clang::FieldDecl &Field) {
#if LLVM_VERSION_MAJOR >= 19
  if (const auto *Counted =
          Field.getType()->getAs<clang::CountAttributedType>())
    return Counted->getCountExpr();
#endif
  return nullptr;
}

clang::PrintingPolicy policyWithoutPaths(const clang::LangOptions &Language) {
  clang::PrintingPolicy Policy(Language);
#if LLVM_VERSION_MAJOR >= 23
  Policy.AnonymousTagNameStyle =
      llvm::to_underlying(clang::PrintingPolicy::AnonymousTagMode::Plain);
#else
  Policy.AnonymousTagLocations = false;
#endif
  return Policy;
}

bool usesLegacyPassManager(
    [[maybe_unused]] const clang::CodeGenOptions &CodeGen) {
#if LLVM_VERSION_MAJOR >= 15
  return false;
#else
  return CodeGen.LegacyPassManager;
#endif
}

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
