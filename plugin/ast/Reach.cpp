//===- Reach.cpp - The calls that lead to a lambda or a functor -----------===//

#include "ast/Reach.h"
#include "ast/Callables.h"
#include "ast/Statements.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace ompnames {

using namespace clang;

static const FunctionDecl *functionNamedBy(const Stmt &Node) {
  const Decl *Named = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
    Named = Name->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    Named = Member->getMemberDecl();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node))
    Named = Construction->getConstructor();
  return dyn_cast_or_null<FunctionDecl>(Named);
}

const Reach::Functions &Reach::calleesOf(const FunctionDecl &Caller) {
  auto [Slot, IsNew] = Callees.try_emplace(&Caller);
  Functions &Found = Slot->second;
  if (const FunctionDecl *Definition = IsNew ? Caller.getDefinition() : nullptr)
    forEachStatementOf(*Definition, [&](Stmt &Node) {
      if (const FunctionDecl *Callee = functionNamedBy(Node))
        Found.push_back(Callee);
    });
  return Found;
}

const FunctionDecl *Reach::find(Stmt *Start, const CXXRecordDecl &Class,
                                Test IsWanted) {
  llvm::SmallSetVector<const FunctionDecl *, 16> Met;
  forEachStatement(Start, [&](Stmt &Node) {
    if (const FunctionDecl *Callee = functionNamedBy(Node))
      Met.insert(Callee);
  });
  for (size_t Next = 0; Next != Met.size(); ++Next) {
    const FunctionDecl &Function = *Met[Next];
    if (IsWanted(Function))
      return &Function;
    if (isInstantiatedWith(Function, Class))
      for (const FunctionDecl *Callee : calleesOf(Function))
        Met.insert(Callee);
  }
  return nullptr;
}

} // namespace ompnames
