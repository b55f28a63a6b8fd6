//===- Parents.cpp - The function that a region belongs to ----------------===//

#include "ast/Parents.h"
#include "clang/AST/ASTLambda.h"

namespace ompnames {

using namespace clang;

FunctionDecl &parentOf(FunctionDecl &Function) {
  FunctionDecl *Parent = &Function;
  for (DeclContext *Scope = Function.getParent();
       Scope && isLambdaCallOperator(Parent); Scope = Scope->getParent()) {
    if (auto *Enclosing = dyn_cast<FunctionDecl>(Scope))
      Parent = Enclosing;
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
             Class && !Class->isLambda())
      break;
  }
  return *Parent;
}

SourceLocation startOfBody(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  return Body ? Body->getBeginLoc() : Function.getLocation();
}

SourceRoute routeToBody(const SourceView &View, const FunctionDecl &Function) {
  return {View, startOfBody(Function)};
}

} // namespace ompnames
