//===- LayoutUses.cpp - What one expression assumes of layouts ------------===//

#include "ast/Implied.h"
#include "layouts/Uses.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace ompnames {

using namespace clang;

static void addRecord(Uses::List<Type> &Records, QualType Type,
                      SourceLocation At) {
  if (Type.isNull())
    return;
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (Element->isRecordType())
    Records.emplace_back(Element->getCanonicalTypeInternal().getTypePtr(), At);
}

void addUnseenUses(const FunctionDecl &Function, Uses &Found) {
  auto Add = [&](QualType Type) {
    QualType Target = Type->getPointeeType();
    addRecord(Found.Wholes, Target.isNull() ? Type : Target,
              Function.getLocation());
  };
  for (const ParmVarDecl *Parameter : Function.parameters())
    Add(Parameter->getType());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method && Method->isInstance())
    Add(Method->getThisType());
}

static bool isLocalObject(const Expr &Object) {
  const auto *Name = dyn_cast<DeclRefExpr>(Object.IgnoreParenImpCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType() &&
         !Name->refersToEnclosingVariableOrCapture();
}

/// On the host it would also copy the members that only the host has.
static void addAssignment(const Expr &Target, Uses &Found) {
  addRecord(Found.Wholes, Target.getType(), Target.getExprLoc());
  if (!isLocalObject(Target))
    addRecord(Found.Sizes, Target.getType(), Target.getExprLoc());
}

/// Memory that device code gets for itself holds nothing of the host's.
static bool isOwnMemory(const Expr &Pointer) {
  if (const auto *Address = dyn_cast<UnaryOperator>(&Pointer))
    return Address->getOpcode() == UO_AddrOf &&
           isLocalObject(*Address->getSubExpr());
  const auto *Call = dyn_cast<CallExpr>(&Pointer);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee)
    return false;
  // OpenMP's allocators lack the attribute `malloc`, which the C library's
  // have.
  StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
  return Callee->hasAttr<RestrictAttr>() ||
         Callee->isReplaceableGlobalAllocationFunction() ||
         llvm::is_contained(
             ArrayRef<StringRef>{"malloc", "calloc", "__builtin_alloca",
                                 "omp_alloc", "omp_calloc", "omp_aligned_alloc",
                                 "omp_aligned_calloc"},
             Name);
}

static void addCast(const CastExpr &Conversion, Uses &Found) {
  if (!reinterpretsPointer(Conversion))
    return;
  bool IsOfPointer =
      Conversion.getType()->isPointerType() && !Conversion.isGLValue();
  QualType To = IsOfPointer ? Conversion.getType()->getPointeeType()
                            : Conversion.getType();
  const Expr &Operand = *Conversion.getSubExpr(),
             &Origin = *Operand.IgnoreParenCasts();
  // A number's type can differ between the sides only behind a typedef.
  if ((!To->isRecordType() &&
       !(To->isArithmeticType() && To->getAs<TypedefType>())) ||
      isOwnMemory(Origin))
    return;
  // The origin is what a pointer was before it went through `void *`.
  for (const Type *From :
       {Operand.getType().getTypePtr(), Origin.getType().getTypePtr()}) {
    if (IsOfPointer)
      From = From->getPointeeOrArrayElementType();
    bool IsBytes =
        From->isIncompleteType() || From->isCharType() || From->isStdByteType();
    Found.Casts.emplace_back(
        IsBytes ? nullptr : From->getCanonicalTypeInternal().getTypePtr(), To);
  }
}

void addLayoutUses(const Expr &Node, Uses &Found) {
  auto Step = [&](const Expr &Pointer) {
    if (Pointer.getType()->isPointerType())
      addRecord(Found.Sizes, Pointer.getType()->getPointeeType(),
                Node.getExprLoc());
  };
  if (const auto *Conversion = dyn_cast<CastExpr>(&Node)) {
    addCast(*Conversion, Found);
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node)) {
    const auto *Index =
        dyn_cast<IntegerLiteral>(Element->getIdx()->IgnoreParenImpCasts());
    if (!Index || Index->getValue() != 0)
      Step(*Element->getBase());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&Node)) {
    if (Unary->isIncrementDecrementOp())
      Step(Node);
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    if (Binary->isAdditiveOp() || Binary->isCompoundAssignmentOp()) {
      Step(*Binary->getLHS());
      Step(*Binary->getRHS());
    } else if (Binary->isAssignmentOp() && Node.getType()->isRecordType()) {
      addAssignment(*Binary->getLHS(), Found);
    }
  } else if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node)) {
    if (Trait->getKind() == UETT_SizeOf)
      addRecord(Found.Sizes, Trait->getTypeOfArgument().getNonReferenceType(),
                Node.getExprLoc());
  } else if (const auto *Offset = dyn_cast<OffsetOfExpr>(&Node)) {
    for (unsigned I = 0; I < Offset->getNumComponents(); ++I)
      if (Offset->getComponent(I).getKind() == OffsetOfNode::Field)
        Found.Members.emplace_back(Offset->getComponent(I).getField(),
                                   Node.getExprLoc());
  } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Node)) {
    const FunctionDecl *Operator = Call->getDirectCallee();
    if (Call->getOperator() == OO_Equal && Operator && Operator->isTrivial())
      addAssignment(*Call->getArg(0), Found);
  } else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Node)) {
    // As an implicit operator= calls a member's.
    if (const CXXMethodDecl *Callee = Method->getMethodDecl();
        Callee && Callee->isTrivial() &&
        Callee->getOverloadedOperator() == OO_Equal)
      addRecord(Found.Wholes, Method->getObjectType(), Node.getExprLoc());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
    if (New->getNumPlacementArgs() > 0)
      addRecord(Found.Wholes, New->getAllocatedType(), Node.getExprLoc());
  }
}

} // namespace ompnames
