//===- Captures.cpp - List the arguments of a region's kernel -------------===//

#include "layouts/Captures.h"
#include "ompnames/Hasher.h"
#include "clang/AST/DeclOpenMP.h"

namespace ompnames {

using namespace clang;

std::vector<Capture> capturesOf(ShapeBuilder &Shapes,
                                const OMPExecutableDirective &Directive) {
  const CapturedStmt &Region =
      *Directive.getCapturedStmt(llvm::omp::OMPD_target);
  std::vector<Capture> Captures;
  auto PlaceOf = [&](const Expr *Value) -> uint64_t {
    SourcePoint At =
        Value ? Shapes.View.pointAt(Value->getBeginLoc()) : SourcePoint();
    return hashOf(At.Line, At.Column);
  };
  for (auto [Each, Field] :
       llvm::zip(Region.captures(), Region.getCapturedRecordDecl()->fields())) {
    Capture &Captured = Captures.emplace_back();
    Captured.ByCopy = Each.capturesVariableByCopy();
    Captured.Use = Shapes.View.pointAt(Each.getLocation());
    if (!Each.capturesVariable() && !Each.capturesVariableByCopy()) {
      Captured.Name = Each.capturesThis() ? "this" : LengthCapture.data();
      Captured.Shape = Shapes.of(Field->getType());
      if (const VariableArrayType *Array = Field->getCapturedVLAType())
        Captured.Which = PlaceOf(Array->getSizeExpr());
      continue;
    }
    const VarDecl &Variable = *Each.getCapturedVar();
    Captured.Name = isa<OMPCapturedExprDecl>(Variable) &&
                            Variable.getName() == ".capture_expr."
                        ? "a clause's value"
                        : Variable.getNameAsString();
    Captured.Shape = Shapes.of(Variable.getType().getNonReferenceType());
    if (isa<OMPCapturedExprDecl>(Variable) &&
        Captured.Name != Variable.getName())
      Captured.Which = PlaceOf(Variable.getInit());
    else if (!Variable.isLocalVarDeclOrParm())
      for (const DeclContext *Scope = Variable.getDeclContext(); Scope;
           Scope = Scope->getParent())
        if (const auto *Named = dyn_cast<NamedDecl>(Scope);
            Named && Named->getIdentifier())
          Captured.Which = hashOf(Captured.Which, Named->getName());
    Captured.Variable = Shapes.identify(Variable);
  }
  return Captures;
}

} // namespace ompnames
