//===- CorrectedStatements.cpp - What scheme 3 adds for statements --------===//

#include "ast/Implied.h"
#include "hashing/Body.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

static FPOptionsOverride pragmasOf(const Expr &Expression) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Expression))
    return Binary->hasStoredFPFeatures() ? Binary->getStoredFPFeatures()
                                         : FPOptionsOverride();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Expression))
    return Unary->getFPOptionsOverride();
  if (const auto *Call = dyn_cast<CallExpr>(&Expression))
    return Call->getFPFeatures();
  const auto *Conversion = dyn_cast<CastExpr>(&Expression);
  return Conversion ? Conversion->getFPFeatures() : FPOptionsOverride();
}

/// In an instantiation, Sema gives a conversion or a unary operator what the
/// pragmas change in the options. Only the rounding is free of -Ofast there.
static uint64_t roundingOf(const Expr &Expression,
                           const LangOptions &Language) {
  auto Describe = [](FPOptions Options) {
    return hashOf(Options.getRoundingMode(), Options.isFPConstrained());
  };
  return Describe(Expression.getFPFeaturesInEffect(Language)) ^
         Describe(FPOptions::defaultWithoutTrailingStorage(Language));
}

void addFloatingPointPragmas(Piece &Code, const Expr &Expression) {
  const LangOptions &Language = Code.View.Context.getLangOpts();
  QualType Type = Expression.getType();
  bool IsFloating =
      Type->hasFloatingRepresentation() || Type->isAnyComplexType();
  if (uint64_t Pragmas = pragmasOf(Expression).getAsOpaqueInt();
      Pragmas && Code.corrects()) {
    if (Code.IsInstantiated && isa<CastExpr, UnaryOperator>(Expression))
      Pragmas = roundingOf(Expression, Language);
    if (Pragmas || IsFloating)
      Code.add(Pragmas);
    return;
  }
  // Scheme 2 has the difference from the options, which -Ofast changes.
  if (IsFloating)
    Code.add(
        Expression.getFPFeaturesInEffect(Language).getAsOpaqueInt() ^
        FPOptions::defaultWithoutTrailingStorage(Language).getAsOpaqueInt());
}

/// Its description at run time tells `long` from `long long`, as no code does.
static void correctDescribedType(Piece &Code, QualType Type) {
  if (!Code.corrects())
    return;
  Code.referToObject(Type);
  Code.referTo(destructorOf(Type));
  if (const auto *Builtin =
          Type->getPointeeOrArrayElementType()->getAs<BuiltinType>())
    Code.add(Builtin->getName(Code.Unit.Policy));
}

/// A copy leaves out the padding at the end, if another object may lie there.
static void correctPadding(Piece &Code, const CXXMethodDecl &Copier) {
  const CXXRecordDecl &Class = *Copier.getParent();
  if (!Copier.isTrivial() || !Copier.getNumParams() || Class.isEmpty() ||
      Code.Unit.IsForPairing || Code.View.Depths.isTooDeep(Class))
    return;
  const ASTRecordLayout &Layout = Code.View.Context.getASTRecordLayout(&Class);
  if (Layout.getDataSize() != Layout.getSize())
    Code.correct("data", Layout.getDataSize().getQuantity());
}

/// `final` turns a virtual call into a direct one, perhaps of an overrider.
static void correctVirtualCall(Piece &Code, const CXXMethodDecl *Method,
                               const Expr *Object) {
  if (!Method || !Method->isVirtual() || !Object)
    return;
  const CXXMethodDecl *Direct =
      Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
  if (Direct &&
      (Direct->hasAttr<FinalAttr>() ||
       Object->getBestDynamicClassType()->isEffectivelyFinal()) &&
      Code.corrects())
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
static void correctMemoryCall(Piece &Code, const CallExpr &Call) {
  for (const Expr *Argument : Call.arguments()) {
    const Expr *Pointer = Argument->IgnoreParenImpCasts();
    QualType Target = Pointer->getType()->getPointeeType();
    // The operand of `&` is hashed with its layout.
    if (Target.isNull() || isa<UnaryOperator>(Pointer))
      continue;
    correctTypedefs(Code, Target);
    // The commonest alignment needs no mark.
    constexpr unsigned Common = 64;
    if (Target->isRecordType() && Code.View.Depths.hasLayout(Target))
      if (unsigned Bits = Code.View.Context.getTypeAlign(Target);
          Bits != Common)
        Code.correct("aligned", Bits);
  }
}

static void correctCall(Piece &Code, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee) {
    if (const FunctionType *Type = typeBehindPointer(*Call.getCallee())) {
      correctFunctionType(Code, *Type);
      correctNothrow(Code, *Type);
    }
  } else if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    const auto *OnObject = dyn_cast<CXXMemberCallExpr>(&Call);
    correctVirtualCall(Code, Method,
                       OnObject ? OnObject->getImplicitObjectArgument()
                       : isa<CXXOperatorCallExpr>(Call) ? Call.getArg(0)
                                                        : nullptr);
    correctPadding(Code, *Method);
  } else if (Callee->getMemoryFunctionKind()) {
    correctMemoryCall(Code, Call);
  }
}

static void correctObjects(Piece &Code, const Stmt &Node) {
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&Node)) {
    if (Throw->getSubExpr())
      correctDescribedType(Code, Throw->getSubExpr()->getType());
  } else if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Node)) {
    if (const VarDecl *Caught = Catch->getExceptionDecl();
        Caught && Code.corrects()) {
      correctDescribedType(Code, Caught->getType().getNonReferenceType());
      Body(Code).walk(Caught->getInit());
    }
  } else if (const auto *Query = dyn_cast<CXXTypeidExpr>(&Node)) {
    correctDescribedType(
        Code,
        Query->isTypeOperand()
            ? Query->getTypeOperandSourceInfo()->getType().getNonReferenceType()
            : Query->getExprOperand()->getType());
  } else if (const auto *Conversion = dyn_cast<CXXDynamicCastExpr>(&Node)) {
    correctDescribedType(
        Code, {Conversion->getType()->getPointeeOrArrayElementType(), 0});
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
    // It runs if the constructor throws, and decides whether an array has a
    // count.
    if (isa_and_nonnull<CXXMethodDecl>(New->getOperatorDelete()) &&
        Code.corrects())
      Code.referTo(New->getOperatorDelete());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
    correctVirtualCall(
        Code,
        cast_or_null<CXXMethodDecl>(destructorOf(Delete->getDestroyedType())),
        Delete->getArgument());
  } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node)) {
    constexpr int WholeObject = 0;
    if (static_cast<int>(Made->getConstructionKind()) != WholeObject)
      correctPadding(Code, *Made->getConstructor());
  }
}

/// With an array of variable length, `typeof` evaluates its operand.
void BodyCorrections::correctTypeof(const DeclStmt &Group) {
  for (const Decl *Declared : Group.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    const auto *Alias = dyn_cast<TypedefNameDecl>(Declared);
    QualType Type = Variable ? Variable->getType()
                    : Alias  ? Alias->getUnderlyingType()
                             : QualType();
    while (!Type.isNull() && Type->isVariablyModifiedType()) {
      if (const auto *Of = dyn_cast<TypeOfExprType>(Type);
          Of && Code.corrects())
        Waiting.push_back(Of->getUnderlyingExpr());
      QualType Plain = Type.getSingleStepDesugaredType(Code.View.Context);
      const auto *Array = dyn_cast<ArrayType>(Type);
      Type = Plain != Type ? Plain
             : Array       ? Array->getElementType()
                           : Type->getPointeeType();
    }
  }
}

static const Stmt *lastStatementOf(const CompoundStmt &Block) {
  for (const Stmt *Last : llvm::reverse(Block.body()))
    if (!isa<NullStmt>(Last))
      return Last;
  return nullptr;
}

void BodyCorrections::noteDiscardedChildren(const Stmt &Node) {
  auto Discard = [&](std::initializer_list<const Stmt *> Children) {
    Discarded.insert(Children.begin(), Children.end());
  };
  bool IsDiscarded = Discarded.erase(&Node);
  if (const auto *Block = dyn_cast<CompoundStmt>(&Node)) {
    Discarded.insert(Block->body_begin(), Block->body_end());
    if (Yielding.erase(Block))
      Discarded.erase(lastStatementOf(*Block));
  } else if (const auto *Value = dyn_cast<StmtExpr>(&Node)) {
    if (!IsDiscarded)
      Yielding.insert(Value->getSubStmt());
  } else if (const auto *For = dyn_cast<ForStmt>(&Node)) {
    Discard({For->getInit(), For->getInc(), For->getBody()});
  } else if (const auto *While = dyn_cast<WhileStmt>(&Node)) {
    Discard({While->getBody()});
  } else if (const auto *Do = dyn_cast<DoStmt>(&Node)) {
    Discard({Do->getBody()});
  } else if (const auto *If = dyn_cast<IfStmt>(&Node)) {
    Discard({If->getThen(), If->getElse()});
  } else if (const auto *Case = dyn_cast<SwitchCase>(&Node)) {
    Discard({Case->getSubStmt()});
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Node)) {
    if (Directive->hasAssociatedStmt())
      Discard({Directive->getRawStmt()});
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(&Node)) {
    if (Comma->isCommaOp())
      Discard({Comma->getLHS(), IsDiscarded ? Comma->getRHS() : nullptr});
  } else if (const auto *Conversion = dyn_cast<CastExpr>(&Node)) {
    if (Conversion->getCastKind() == CK_ToVoid)
      Discard({Conversion->getSubExpr()});
  } else if (IsDiscarded && isa<ParenExpr, LabelStmt, AttributedStmt>(Node)) {
    Discard({*Node.child_begin()});
  }
}

void BodyCorrections::visit(const ParmVarDecl &Parameter) {
  // It has the type of a pointer, whatever its brackets hold.
  const ArrayType *Declared =
      Parameter.getOriginalType()->getAsArrayTypeUnsafe();
  if (!Declared)
    return;
  constexpr int Static = 1;
  const auto *Sized = dyn_cast<ConstantArrayType>(Declared);
  const auto *Variable = dyn_cast<VariableArrayType>(Declared);
  if (static_cast<int>(Declared->getSizeModifier()) == Static)
    Code.correct("static", Sized ? Sized->getSize().getLimitedValue() : 0);
  if (const Expr *Bound = Variable ? Variable->getSizeExpr() : nullptr;
      Bound && Bound->HasSideEffects(Code.View.Context) && Code.corrects())
    Waiting.push_back(Bound);
}

void BodyCorrections::visit(const Stmt &Node) {
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    correctCall(Code, *Call);
  else if (const auto *Group = dyn_cast<DeclStmt>(&Node))
    correctTypeof(*Group);
  else if (const auto *Attributed = dyn_cast<AttributedStmt>(&Node))
    for (const Attr *Attribute : Attributed->getAttrs())
      correctOperands(Code, *Attribute);
  else if (isa<OMPAtomicDirective>(Node) && Code.View.DefaultMemoryOrder)
    Code.correct(*Code.View.DefaultMemoryOrder);

  // In C++ the two forms of ++ differ in more than their spelling.
  if (Code.View.Context.getLangOpts().CPlusPlus)
    return correctObjects(Code, Node);
  if (const auto *Step = dyn_cast<UnaryOperator>(&Node);
      Step && Step->isPostfix() && !Discarded.contains(Step))
    Code.correct("postfix");
  noteDiscardedChildren(Node);
}

} // namespace ompnames
