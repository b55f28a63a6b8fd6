//===- Calls.cpp - Describe what calls and objects rest on ----------------===//

#include "ast/Implied.h"
#include "hashing/Piece.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

namespace ompnames {

using namespace clang;

/// Its description at run time tells `long` from `long long`, as no code does.
static void addRunTimeType(Piece &Code, QualType Type) {
  Code.referToObject(Type);
  Code.referTo(destructorOf(Type));
  if (const auto *Builtin =
          Type->getPointeeOrArrayElementType()->getAs<BuiltinType>())
    Code.add(Builtin->getName(Code.Unit.Policy));
}

/// A copy leaves out the padding at the end, if another object may lie there.
static void addPadding(Piece &Code, const CXXMethodDecl &Copier) {
  const CXXRecordDecl &Class = *Copier.getParent();
  if (!Copier.isTrivial() || !Copier.getNumParams() || Class.isEmpty() ||
      Code.Unit.isForPairing() || Code.View.Depths.isTooDeep(Class))
    return;
  const ASTRecordLayout &Layout = Code.View.Context.getASTRecordLayout(&Class);
  if (Layout.getDataSize() != Layout.getSize())
    Code.add("data", Layout.getDataSize().getQuantity());
}

/// `final` turns a virtual call into a direct one, perhaps of an overrider.
static void addOverrider(Piece &Code, const CXXMethodDecl *Method,
                         const Expr *Object) {
  if (!Method || !Method->isVirtual() || !Object)
    return;
  const CXXMethodDecl *Direct =
      Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
  if (Direct && (Direct->hasAttr<FinalAttr>() ||
                 Object->getBestDynamicClassType()->isEffectivelyFinal()))
    Code.referTo(Direct);
}

static const FunctionType *typeBehindPointer(const Expr &Callee) {
  const auto *Member = dyn_cast<BinaryOperator>(Callee.IgnoreParens());
  QualType Target =
      (Member && Member->isPtrMemOp() ? *Member->getRHS() : Callee)
          .getType()
          ->getPointeeType();
  return Target.isNull() ? nullptr : Target->getAs<FunctionType>();
}

/// These take the alignment of their arguments' targets for granted.
static void addAlignments(Piece &Code, const CallExpr &Call) {
  for (const Expr *Argument : Call.arguments()) {
    const Expr *Pointer = Argument->IgnoreParenImpCasts();
    QualType Target = Pointer->getType()->getPointeeType();
    // The operand of `&` is hashed with its layout.
    if (Target.isNull() || isa<UnaryOperator>(Pointer))
      continue;
    describeTypedefs(Code, Target);
    // The commonest alignment needs no mark.
    constexpr unsigned Common = 64;
    if (Target->isRecordType() && Code.View.Depths.hasLayout(Target))
      if (unsigned Bits = Code.View.Context.getTypeAlign(Target);
          Bits != Common)
        Code.add("aligned", Bits);
  }
}

static void addCall(Piece &Code, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee) {
    if (const FunctionType *Type = typeBehindPointer(*Call.getCallee())) {
      describeCallingRules(Code, *Type);
      if (isKnownNothrow(*Type))
        Code.add("noexcept");
    }
  } else if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    const auto *OnObject = dyn_cast<CXXMemberCallExpr>(&Call);
    addOverrider(Code, Method,
                 OnObject ? OnObject->getImplicitObjectArgument()
                 : isa<CXXOperatorCallExpr>(Call) ? Call.getArg(0)
                                                  : nullptr);
    addPadding(Code, *Method);
  } else if (Callee->getMemoryFunctionKind()) {
    addAlignments(Code, Call);
  }
}

static void addObjects(Piece &Code, const Stmt &Node) {
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&Node)) {
    if (Throw->getSubExpr())
      addRunTimeType(Code, Throw->getSubExpr()->getType());
  } else if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Node)) {
    if (const VarDecl *Caught = Catch->getExceptionDecl()) {
      addRunTimeType(Code, Caught->getType().getNonReferenceType());
      Body(Code).walk(Caught->getInit());
    }
  } else if (const auto *Query = dyn_cast<CXXTypeidExpr>(&Node)) {
    addRunTimeType(
        Code,
        Query->isTypeOperand()
            ? Query->getTypeOperandSourceInfo()->getType().getNonReferenceType()
            : Query->getExprOperand()->getType());
  } else if (const auto *Conversion = dyn_cast<CXXDynamicCastExpr>(&Node)) {
    addRunTimeType(Code,
                   {Conversion->getType()->getPointeeOrArrayElementType(), 0});
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
    // It runs if the constructor throws, and decides whether an array has a
    // count.
    if (isa_and_nonnull<CXXMethodDecl>(New->getOperatorDelete()))
      Code.referTo(New->getOperatorDelete());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
    addOverrider(
        Code,
        cast_or_null<CXXMethodDecl>(destructorOf(Delete->getDestroyedType())),
        Delete->getArgument());
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node)) {
    constexpr int WholeObject = 0;
    if (static_cast<int>(Made->getConstructionKind()) != WholeObject)
      addPadding(Code, *Made->getConstructor());
  }
}

void describeCalls(Piece &Code, const Stmt &Node) {
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    addCall(Code, *Call);
  else
    addObjects(Code, Node);
  forEachImpliedCall(Node, [&](const Decl *Callee) { Code.referTo(Callee); });
}

} // namespace ompnames
