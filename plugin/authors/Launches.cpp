//===- Launches.cpp - All of the user's calls that launch one kernel ------===//

#include "authors/Launches.h"
#include "ast/Callables.h"
#include "ast/Parents.h"
#include "ast/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace ompnames {

using namespace clang;

static const FunctionDecl *calleeOfCall(const Stmt &Node) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node))
    return Construction->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(&Node);
  return Call ? Call->getDirectCallee() : nullptr;
}

void Launches::indexCallsOf(const FunctionDecl &User) {
  std::optional<ClassSet> OfUser;
  forEachStatementOf(User, [&](Stmt &Node) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
      indexMembers(*Lambda->getLambdaClass());
    const FunctionDecl *Callee = calleeOfCall(Node);
    if (!Callee || Callee->getTemplatedKind() == FunctionDecl::TK_NonTemplate)
      return;
    if (!OfUser)
      OfUser = classesBehind(User);
    for (const CXXRecordDecl *Class : classesBehind(*Callee))
      if (!OfUser->count(Class))
        Handing[Class].push_back(cast<Expr>(&Node));
  });
}

void Launches::index(const Decl &Member) {
  if (Context.getSourceManager().isInSystemHeader(Member.getLocation()))
    return;
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&Member)) {
    if (Template->isCanonicalDecl())
      for (const FunctionDecl *Instance : Template->specializations())
        index(*Instance);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(&Member)) {
    if (Class->isCanonicalDecl())
      for (const DeclContext *Instance : Class->specializations())
        indexMembers(*Instance);
  } else if (const auto *Scope = dyn_cast<DeclContext>(&Member);
             Scope && !Scope->isDependentContext()) {
    if (const auto *User = dyn_cast<FunctionDecl>(Scope);
        User && User->doesThisDeclarationHaveABody())
      indexCallsOf(*User);
    indexMembers(*Scope);
  }
}

void Launches::indexMembers(const DeclContext &Scope) {
  if (Indexed.insert(&Scope).second)
    for (const Decl *Member : Scope.noload_decls())
      index(*Member);
}

/// A lambda that is written in its call has no name to be launched by again.
static bool holdsLambda(const Expr &Call, const CXXRecordDecl &Callable) {
  bool IsFound = false;
  forEachStatement(const_cast<Expr *>(&Call), [&](Stmt &Node) {
    const auto *Lambda = dyn_cast<LambdaExpr>(&Node);
    IsFound |= Lambda && Lambda->getLambdaClass() == &Callable;
  });
  return IsFound;
}

SmallVector<const Expr *, 1> Launches::find(const Expr &First,
                                            FunctionDecl &Function,
                                            const CXXRecordDecl &Callable) {
  SmallVector<const Expr *, 1> Found = {&First};
  if (holdsLambda(First, Callable))
    return Found;
  indexMembers(*Context.getTranslationUnitDecl());
  const FunctionDecl *Launcher = &parentOf(Function);
  auto IsLauncher = [&](const FunctionDecl &Callee) {
    return declaresSameEntity(&Callee, Launcher);
  };
  for (Expr *Call : Handing.lookup(Callable.getCanonicalDecl())) {
    const FunctionDecl &Callee = *calleeOfCall(*Call);
    if (Call != &First && (IsLauncher(Callee) ||
                           Calls.find(Callee.getBody(), Callable, IsLauncher)))
      Found.push_back(Call);
  }
  return Found;
}

} // namespace ompnames
