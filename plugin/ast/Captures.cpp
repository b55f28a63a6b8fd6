//===- Captures.cpp - List the arguments of a region's kernel -------------===//

#include "ast/Captures.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

static uint64_t sizeOf(const ASTContext &Context, QualType Type) {
  if (Type->isIncompleteType() || Type->isFunctionType() ||
      !Type->isConstantSizeType())
    return 0;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

/// Appends \p Captured, which has no size yet, and what it captures in turn.
static void addVariable(const SourceView &View, std::vector<Capture> &Captures,
                        Capture Captured, const ValueDecl &Variable) {
  QualType Type = Variable.getType().getNonReferenceType();
  Captured.Name += isa<OMPCapturedExprDecl>(Variable) &&
                           Variable.getName() == ".capture_expr."
                       ? "a clause's value"
                       : Variable.getNameAsString();
  Captured.Size = sizeOf(View.Context, Type);
  if (Type->isPointerType() && Type->getPointeeType()->isArithmeticType())
    Captured.ElementSize = sizeOf(View.Context, Type->getPointeeType());
  Captures.push_back(Captured);

  const CXXRecordDecl *Closure = Type->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda())
    return;
  for (const LambdaCapture &Inner : Closure->captures()) {
    Capture Member;
    Member.Name = Captured.Name + ".";
    Member.ByCopy = Inner.getCaptureKind() == LCK_ByCopy;
    Member.InClosure = true;
    Member.Use = View.pointAt(Inner.getLocation());
    // Only one level, since lambdas that capture each other form a graph.
    if (Inner.capturesVariable() && !Captured.InClosure) {
      addVariable(View, Captures, Member, *Inner.getCapturedVar());
      continue;
    }
    Member.Name += Inner.capturesVariable()
                       ? Inner.getCapturedVar()->getNameAsString()
                   : Inner.capturesThis() ? "this"
                                          : "an array's length";
    Captures.push_back(Member);
  }
}

std::vector<Capture> capturesOf(const SourceView &View,
                                const OMPExecutableDirective &Directive) {
  std::vector<Capture> Captures;
  for (const CapturedStmt::Capture &Each :
       Directive.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    Capture Captured;
    Captured.ByCopy = Each.capturesVariableByCopy();
    Captured.Use = View.pointAt(Each.getLocation());
    if (Each.capturesVariable() || Each.capturesVariableByCopy()) {
      addVariable(View, Captures, Captured, *Each.getCapturedVar());
      continue;
    }
    Captured.Name = Each.capturesThis() ? "this" : "an array's length";
    Captures.push_back(Captured);
  }
  return Captures;
}

} // namespace ompnames
