//===- CodeHash.cpp - Hash a region's code, and all that it reaches -------===//

#include "ast/code/CodeHash.h"
#include "ast/code/Body.h"
#include "ast/code/Conditionals.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

/// A directive's own end is that of its pragma.
static SourceLocation endOf(const Stmt &Region) {
  const Stmt *Last = &Region;
  while (const auto *Directive = dyn_cast<OMPExecutableDirective>(Last)) {
    if (!Directive->hasAssociatedStmt())
      break;
    Last = Directive->getRawStmt();
  }
  return Last->getEndLoc();
}

CodeFacts CodeHasher::ofRegion(const OMPExecutableDirective &Directive,
                               SourceLocation Origin) {
  Piece Region(Unit);
  Body Text(Region);
  // A captured variable is an argument, even if it is a global.
  for (const CapturedStmt::Capture &Each :
       Directive.getCapturedStmt(llvm::omp::OMPD_target)->captures())
    if (Each.capturesVariable() || Each.capturesVariableByCopy())
      if (const VarDecl *Variable = Each.getCapturedVar();
          !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Variable))
        Text.declare(*Variable);
  Text.walk(&Directive);
  if (!Unit.Names)
    describeSource(Region, {Origin, endOf(Directive)});
  return finish(Region);
}

CodeFacts CodeHasher::ofDeclaration(const Decl &Declaration) {
  Piece Use(Unit);
  Use.referTo(&Declaration);
  return finish(Use);
}

void CodeHasher::link(HashNode &Node, const Piece &Described) {
  Node.Hash = Described.Hash.finish();
  Node.Flags = Described.Reaches;
  for (const auto &[Target, Place] : Described.References) {
    HashNode *&Next = Known[Target];
    if (!Next) {
      Next = &Nodes.emplace_back();
      Undescribed.push_back(Target);
    }
    Node.Edges.push_back(Next);
  }
}

CodeFacts CodeHasher::finish(const Piece &Root) {
  HashNode Top;
  link(Top, Root);
  while (!Undescribed.empty()) {
    Piece::Reference Next = Undescribed.back();
    Undescribed.pop_back();
    Piece Code(Unit);
    if (Next.second == Piece::OfDeclaration)
      describeDeclaration(Code, *static_cast<const Decl *>(Next.first));
    else if (Next.second == Piece::OfType)
      describeType(Code, *static_cast<const Type *>(Next.first));
    else
      describeLayout(Code, *static_cast<const RecordDecl *>(Next.first));
    link(*Known[Next], Code);
  }
  foldGraph(Top);
  return {Top.Hash, Top.Flags};
}

} // namespace ompnames
