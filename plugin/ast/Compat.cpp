//===- Compat.cpp - Differences between versions of the front end ---------===//

#include "core/Compat.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/LangOptions.h"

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

} // namespace ompnames::compat
