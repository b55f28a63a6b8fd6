//===- Implied.cpp - The code that C++ runs without its being written -----===//

#include "ast/Implied.h"
#include "core/Compat.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace ompnames {

using namespace clang;

const Decl *destructorOf(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr
                    : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !Class->hasTrivialDestructor()
             ? Class->getDestructor()
             : nullptr;
}

void forEachImpliedCall(const Stmt &Node, CalleeVisitor Visit) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node)) {
    Visit(Construction->getConstructor());
  } else if (const auto *Base = dyn_cast<CXXInheritedCtorInitExpr>(&Node)) {
    Visit(Base->getConstructor());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&Node)) {
    Visit(destructorOf(Temporary->getType()));
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
    Visit(New->getOperatorNew());
    if (New->getNumPlacementArgs() > 0)
      Visit(New->getOperatorDelete());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
    Visit(destructorOf(Delete->getDestroyedType()));
    Visit(Delete->getOperatorDelete());
  }
}

/// What a lambda that has become a pointer calls.
static const FunctionDecl *callOperatorBehind(const CXXMethodDecl &Invoker) {
  const CXXMethodDecl *Operator = Invoker.getParent()->getLambdaCallOperator();
  const TemplateArgumentList *Arguments =
      Invoker.getTemplateSpecializationArgs();
  void *Unused = nullptr;
  if (!Arguments)
    return Operator;
  return Operator->getDescribedFunctionTemplate()->findSpecialization(
      Arguments->asArray(), Unused);
}

void forEachImpliedCall(const CXXMethodDecl &Method, CalleeVisitor Visit) {
  const CXXRecordDecl &Class = *Method.getParent();
  if (Method.isLambdaStaticInvoker()) {
    Visit(callOperatorBehind(Method));
  } else if (isa<CXXConstructorDecl>(Method)) {
    for (const CXXMethodDecl *Each : Class.methods())
      if (Each->isVirtual())
        Visit(Each);
  } else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Method)) {
    for (const FieldDecl *Field : Class.fields())
      Visit(destructorOf(Field->getType()));
    for (const CXXBaseSpecifier &Base : Class.bases())
      Visit(destructorOf(Base.getType()));
    Visit(Destructor->getOperatorDelete());
  }
}

const ValueDecl *targetOf(const APValue &Value) {
  if (Value.isLValue())
    return Value.getLValueBase().dyn_cast<const ValueDecl *>();
  return Value.isMemberPointer() ? Value.getMemberPointerDecl() : nullptr;
}

void forEachPart(const APValue &Root,
                 llvm::function_ref<void(const APValue &)> Visit) {
  for (SmallVector<const APValue *, 8> Waiting = {&Root}; !Waiting.empty();) {
    const APValue &Value = *Waiting.pop_back_val();
    Visit(Value);
    if (Value.isUnion())
      Waiting.push_back(&Value.getUnionValue());
    for (unsigned I = 0; Value.isStruct() && I < Value.getStructNumBases(); ++I)
      Waiting.push_back(&Value.getStructBase(I));
    for (unsigned I = 0; Value.isStruct() && I < Value.getStructNumFields();
         ++I)
      Waiting.push_back(&Value.getStructField(I));
    for (unsigned I = 0; Value.isArray() && I < Value.getArrayInitializedElts();
         ++I)
      Waiting.push_back(&Value.getArrayInitializedElt(I));
  }
}

const Stmt *impliedOperand(const Stmt &Node) {
  if (const auto *List = dyn_cast<InitListExpr>(&Node))
    return List->getArrayFiller();
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&Node))
    return Argument->getExpr();
  const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Node);
  return Default ? Default->getExpr() : compat::fillerOfParenList(Node);
}

bool reinterpretsPointer(const CastExpr &Conversion) {
  CastKind Kind = Conversion.getCastKind();
  return Kind == CK_BitCast || Kind == CK_LValueBitCast ||
         Kind == CK_BaseToDerived || Kind == CK_IntegralToPointer;
}

} // namespace ompnames
