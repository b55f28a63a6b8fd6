//===- LabelledStatements.cpp - What a label before a statement covers ----===//

#include "authors/LabelledStatements.h"
#include "ast/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace ompnames {

using namespace clang;

LabelledStatements::LabelledStatements(const ASTContext &Context,
                                       Labels &Labelled)
    : Labelled(Labelled) {
  if (!Labelled.mayPrecedeStatements())
    return;
  search(*Context.getTranslationUnitDecl());
  Labelled.settle(Useful);
}

void LabelledStatements::search(const Decl &Declaration) {
  const Decl *Inner = nullptr;
  if (const auto *Template = dyn_cast<TemplateDecl>(&Declaration))
    Inner = Template->getTemplatedDecl();
  else if (const auto *Friend = dyn_cast<FriendDecl>(&Declaration))
    Inner = Friend->getFriendDecl();
  if (Inner)
    return search(*Inner);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
      Function && Function->doesThisDeclarationHaveABody())
    searchBody(Function->getBody());
  // A lambda's class is among the members of the scope around it.
  if (const auto *Scope = dyn_cast<DeclContext>(&Declaration))
    for (const Decl *Member : Scope->decls())
      search(*Member);
}

void LabelledStatements::searchBody(Stmt *Body) {
  // Outer statements come first, so the innermost label wins.
  forEachStatement(Body, [&](Stmt &Parent) {
    // An operand begins where its statement does, and finding that takes as
    // long as the expression is deep.
    if (isa<Expr>(Parent))
      return;
    forEachChild(Parent, [&](Stmt &Node) {
      SourceLocation Start = Node.getBeginLoc();
      Marks Marked = Labelled.at(Start);
      if (!Marked.empty() && Found.insert(Start).second && cover(&Node, Marked))
        Useful.insert(Start);
    });
  });
}

/// Where a call or a construction ends, if it may be of a template. That place
/// is the same in each instantiation.
static SourceLocation endOfTemplateCall(const Stmt &Node) {
  auto IsTemplate = [](const FunctionDecl *Callee) {
    return Callee && Callee->getTemplatedKind() != FunctionDecl::TK_NonTemplate;
  };
  if (const auto *Call = dyn_cast<CallExpr>(&Node);
      Call &&
      (Call->isInstantiationDependent() || IsTemplate(Call->getDirectCallee())))
    return Call->getRParenLoc();
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node);
      Made && IsTemplate(Made->getConstructor()))
    return Made->getParenOrBraceRange().getEnd();
  return isa<ParenListExpr, CXXUnresolvedConstructExpr>(Node)
             ? Node.getEndLoc()
             : SourceLocation();
}

/// Returns whether a kernel could come of it.
bool LabelledStatements::cover(Stmt *Statement, const Marks &Marked) {
  bool Covers = false;
  forEachStatement(Statement, [&](Stmt &Node) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
      Lambdas[Lambda->getLambdaClass()->getLocation()].add(Marked);
      cover(Lambda->getBody(), Marked);
      Covers = true;
    } else if (SourceLocation End = endOfTemplateCall(Node); End.isValid()) {
      Calls[End].add(Marked);
      Covers = true;
    }
  });
  return Covers;
}

Marks LabelledStatements::of(const CXXRecordDecl &Closure) const {
  return Lambdas.lookup(Closure.getLocation());
}

Marks LabelledStatements::of(const Expr &Call) const {
  SourceLocation End = endOfTemplateCall(Call);
  return End.isValid() ? Calls.lookup(End) : Marks();
}

} // namespace ompnames
