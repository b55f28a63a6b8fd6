//===- Captures.cpp - List the arguments of a region's kernel -------------===//

#include "layouts/Captures.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

std::vector<Capture> capturesOf(ShapeBuilder &Shapes,
                                const OMPExecutableDirective &Directive) {
  const CapturedStmt &Region =
      *Directive.getCapturedStmt(llvm::omp::OMPD_target);
  std::vector<Capture> Captures;
  for (auto [Each, Field] :
       llvm::zip(Region.captures(), Region.getCapturedRecordDecl()->fields())) {
    Capture &Captured = Captures.emplace_back();
    Captured.ByCopy = Each.capturesVariableByCopy();
    Captured.Use = Shapes.View.pointAt(Each.getLocation());
    if (!Each.capturesVariable() && !Each.capturesVariableByCopy()) {
      Captured.Name = Each.capturesThis() ? "this" : LengthCapture.data();
      Captured.Shape = Shapes.of(Field->getType());
      continue;
    }
    const VarDecl &Variable = *Each.getCapturedVar();
    Captured.Name = isa<OMPCapturedExprDecl>(Variable) &&
                            Variable.getName() == ".capture_expr."
                        ? "a clause's value"
                        : Variable.getNameAsString();
    Captured.Shape = Shapes.of(Variable.getType().getNonReferenceType());
    Captured.Variable = Shapes.identify(Variable);
  }
  return Captures;
}

} // namespace ompnames
