//===- Statements.cpp - Walk the statements of a function -----------------===//

#include "ast/Statements.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

static void appendChildren(Stmt &Parent, SmallVectorImpl<Stmt *> &Children) {
  if (auto *Directive = dyn_cast<OMPExecutableDirective>(&Parent)) {
    for (OMPClause *Clause : Directive->clauses())
      if (Clause && !Clause->isImplicit())
        llvm::append_range(Children, Clause->children());
    if (Directive->hasAssociatedStmt() && Directive->getAssociatedStmt())
      Children.push_back(Directive->getRawStmt());
  } else if (auto *Captured = dyn_cast<CapturedStmt>(&Parent)) {
    Children.push_back(Captured->getCapturedStmt());
  } else if (auto *Lambda = dyn_cast<LambdaExpr>(&Parent)) {
    llvm::append_range(Children, Lambda->capture_inits());
  } else if (auto *Block = dyn_cast<BlockExpr>(&Parent)) {
    Children.push_back(Block->getBody());
  } else {
    llvm::append_range(Children, Parent.children());
  }
}

void forEachStatement(Stmt *Root, llvm::function_ref<void(Stmt &)> Visit) {
  SmallVector<Stmt *, 64> Waiting = {Root};
  while (!Waiting.empty()) {
    Stmt *Next = Waiting.pop_back_val();
    if (!Next)
      continue;
    Visit(*Next);
    size_t FirstChild = Waiting.size();
    appendChildren(*Next, Waiting);
    std::reverse(Waiting.begin() + FirstChild, Waiting.end());
  }
}

void forEachChild(Stmt &Parent, llvm::function_ref<void(Stmt &)> Visit) {
  SmallVector<Stmt *, 8> Children;
  appendChildren(Parent, Children);
  for (Stmt *Child : Children)
    if (Child)
      Visit(*Child);
}

void forEachStatementOf(const FunctionDecl &Function,
                        llvm::function_ref<void(Stmt &)> Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      forEachStatement(Initializer->getInit(), Visit);
  forEachStatement(Function.getBody(), Visit);
}

} // namespace ompnames
