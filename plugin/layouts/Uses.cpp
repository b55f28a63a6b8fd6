//===- Uses.cpp - What device code uses of types and variables ------------===//

#include "layouts/Uses.h"
#include "ast/Directives.h"
#include "ast/Implied.h"
#include "core/Compat.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace ompnames {

using namespace clang;

bool isCompileTimeConstant(const VarDecl &Variable) {
  const VarDecl *Initialised = nullptr;
  const Expr *Value = Variable.getAnyInitializer(Initialised);
  // Another unit may give it another value.
  if (Variable.isWeak())
    return false;
  QualType Type = Variable.getType();
  ASTContext &Context = Variable.getASTContext();
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Value && Type->isReferenceType())
    return Initialised->hasConstantInitialization();
  return Value && !Value->isValueDependent() && Type.isConstant(Context) &&
         !Context.getBaseElementType(Type).isVolatileQualified() &&
         !(Class && Class->hasDefinition() && Class->hasMutableFields()) &&
         !Initialised->needsDestruction(Context) &&
         (!Context.getLangOpts().CPlusPlus ||
          Initialised->hasConstantInitialization());
}

static void addRecord(Uses::List<Type> &Records, QualType Type,
                      SourceLocation At) {
  if (Type.isNull())
    return;
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (Element->isRecordType())
    Records.emplace_back(Element->getCanonicalTypeInternal().getTypePtr(), At);
}

/// A function of another unit may use any member of what it is given.
static void addUnseenUses(const FunctionDecl &Function, Uses &Found) {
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

/// What one expression assumes of layouts, but for the members that it names.
static void addLayoutUses(const Expr &Node, Uses &Found) {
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

namespace {

enum class Branch { Then, Else, Either };

class UseWalker {
public:
  UseWalker(const ASTContext &Context, bool Optimises, Uses &Found)
      : Context(Context), Optimises(Optimises), Found(Found) {}

  void walk(const Stmt *Root) {
    for (Waiting.push_back(Root); !Waiting.empty();) {
      const Stmt *Next = Waiting.pop_back_val();
      if (!Next)
        continue;
      size_t FirstOperand = Waiting.size();
      visit(*Next);
      appendOperands(*Next);
      std::reverse(Waiting.begin() + FirstOperand, Waiting.end());
    }
  }

  void walkFunction(const FunctionDecl &Function) {
    const FunctionDecl *Definition = nullptr;
    const Stmt *Body = Function.getBody(Definition);
    if (Function.isTrivial() || (Body && Definition->isDependentContext()))
      return;
    if (!Body)
      return addUnseenUses(Function, Found);
    const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
    for (const ParmVarDecl *Parameter : Definition->parameters())
      addCode(destructorOf(Parameter->getType()));
    if (Method)
      forEachImpliedCall(*Method, [&](const Decl *Callee) { addCode(Callee); });
    if (Method && isLambdaCallOperator(Method))
      for (const FieldDecl *Field : Method->getParent()->fields())
        Found.Members.emplace_back(Field, Field->getLocation());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        walk(Each->getInit());
    walk(Body);
  }

  /// Of a constant, only the value reaches the device.
  void walkInitialiser(const VarDecl &Variable) {
    const VarDecl *Initialised = nullptr;
    const Expr *Text = Variable.getAnyInitializer(Initialised);
    const APValue *Value = Text && Initialised->hasConstantInitialization()
                               ? Initialised->getEvaluatedValue()
                               : nullptr;
    if (!Value || Value->isAbsent())
      return walk(Text);
    forEachPart(*Value, [&](const APValue &Part) {
      if (const ValueDecl *Target = targetOf(Part);
          isa_and_nonnull<VarDecl, FunctionDecl>(Target))
        addName(*Target, Text->getExprLoc(), /*IsOdrUse=*/true);
    });
  }

  /// Variables that are a kernel's arguments.
  llvm::SmallPtrSet<const Decl *, 8> Captured;

private:
  void addCode(const Decl *Callee) {
    if (Callee)
      Found.Code.push_back(Callee->getCanonicalDecl());
  }

  void addName(const ValueDecl &Target, SourceLocation At, bool IsOdrUse) {
    const auto *Variable = dyn_cast<VarDecl>(&Target);
    if (const auto *Field = dyn_cast<FieldDecl>(&Target))
      Found.Members.emplace_back(Field, At);
    else if (const auto *Part = dyn_cast<BindingDecl>(&Target))
      appendOnce(Part->getBinding());
    else if (isa<FunctionDecl, OMPDeclareReductionDecl>(Target))
      addCode(&Target);
    else if (Variable && !Captured.contains(Variable->getCanonicalDecl()))
      addVariable(*Variable, At, IsOdrUse);
  }

  void addVariable(const VarDecl &Variable, SourceLocation At, bool IsOdrUse) {
    if (Variable.hasGlobalStorage() && IsOdrUse)
      Found.Variables.emplace_back(Variable.getCanonicalDecl(), At);
    // No statement declares what Sema makes for a clause.
    if (Variable.hasLocalStorage() && Variable.isImplicit() &&
        !isa<ParmVarDecl>(Variable))
      appendOnce(Variable.getInit());
    // Clang may use a constant's value, which can point to other variables.
    else if ((Variable.hasGlobalStorage() || !IsOdrUse) &&
             !isa<ParmVarDecl>(Variable) &&
             !Variable.getType()->isArithmeticType() &&
             isCompileTimeConstant(Variable))
      addCode(&Variable);
  }

  void visit(const Stmt &Node) {
    Found.MayNeedHost |= isa<AsmStmt, CXXThrowExpr, CXXTryStmt, CXXTypeidExpr,
                             CXXDynamicCastExpr, OMPExecutableDirective>(Node);
    forEachImpliedCall(Node, [&](const Decl *Callee) { addCode(Callee); });
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
      addName(*Name->getDecl(), Name->getLocation(),
              Name->isNonOdrUse() == NOUR_None);
    } else if (const auto *Access = dyn_cast<MemberExpr>(&Node)) {
      addName(*Access->getMemberDecl(), Access->getMemberLoc(),
              Access->isNonOdrUse() == NOUR_None);
    } else if (const auto *Expression = dyn_cast<Expr>(&Node)) {
      addLayoutUses(*Expression, Found);
    } else if (const auto *Group = dyn_cast<DeclStmt>(&Node)) {
      for (const Decl *Each : Group->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each)) {
          addCode(destructorOf(Variable->getType()));
          if (Variable->isStaticLocal())
            Found.StaticLocals.push_back(Variable);
        }
    }
  }

  void appendOnce(const Stmt *Shared) {
    if (Seen.insert(Shared).second)
      Waiting.push_back(Shared);
  }

  /// The branch that \p Condition is known to take on a device.
  Branch outcomeOf(const Expr *Condition) const {
    Expr::EvalResult Result;
    if (!Condition || Condition->isValueDependent())
      return Branch::Either;
    if (Condition->EvaluateAsInt(Result, Context))
      return Result.Val.getInt().getBoolValue() ? Branch::Then : Branch::Else;
    const auto *Not = dyn_cast<UnaryOperator>(Condition->IgnoreParenImpCasts());
    bool IsNegated = Not && Not->getOpcode() == UO_LNot;
    const Expr *Test =
        (IsNegated ? Not->getSubExpr() : Condition)->IgnoreParenImpCasts();
    if (const auto *Variant = dyn_cast<PseudoObjectExpr>(Test))
      Test = Variant->getSyntacticForm();
    const auto *Call = dyn_cast<CallExpr>(Test);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Optimises && Callee && Callee->getIdentifier() &&
        hasPrefix(Callee->getName(), "omp_is_initial_device"))
      return IsNegated ? Branch::Then : Branch::Else;
    return Branch::Either;
  }

  /// Leaves out what the compiler does.
  void appendOperands(const Stmt &Node) {
    const auto *If = dyn_cast<IfStmt>(&Node);
    const auto *Choice = dyn_cast<ConditionalOperator>(&Node);
    Branch Outcome = If       ? outcomeOf(If->getCond())
                     : Choice ? outcomeOf(Choice->getCond())
                              : Branch::Either;
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Node)) {
      appendParts(*Directive, Waiting);
    } else if (const auto *Region = dyn_cast<CapturedStmt>(&Node)) {
      Waiting.push_back(Region->getCapturedStmt());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
      llvm::append_range(Waiting, Lambda->capture_inits());
    } else if (const auto *Generic = dyn_cast<GenericSelectionExpr>(&Node)) {
      Waiting.push_back(Generic->getResultExpr());
    } else if (const auto *Variant = dyn_cast<PseudoObjectExpr>(&Node)) {
      llvm::append_range(Waiting, Variant->semantics());
    } else if (const auto *Repeated = dyn_cast<OpaqueValueExpr>(&Node)) {
      appendOnce(Repeated->getSourceExpr());
    } else if (Outcome != Branch::Either && If) {
      Waiting.append({If->getInit(),
                      Outcome == Branch::Then ? If->getThen() : If->getElse()});
    } else if (Outcome != Branch::Either) {
      Waiting.push_back(Outcome == Branch::Then ? Choice->getTrueExpr()
                                                : Choice->getFalseExpr());
    } else if (const auto *Folded = dyn_cast<ConstantExpr>(&Node);
               Folded && Folded->isImmediateInvocation()) {
      return;
    } else if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node)) {
      Waiting.push_back(impliedOperand(Node));
      llvm::append_range(Waiting, Node.children());
    }
  }

  const ASTContext &Context;
  bool Optimises;
  Uses &Found;
  SmallVector<const Stmt *, 64> Waiting;
  llvm::SmallPtrSet<const Stmt *, 8> Seen;
};

} // namespace

const Uses &UseFinder::ofRegion(const OMPExecutableDirective &Directive) {
  Uses &Found = All.emplace_back();
  UseWalker Walker(Context, Optimises, Found);
  for (const CapturedStmt::Capture &Each :
       Directive.getCapturedStmt(llvm::omp::OMPD_target)->captures())
    if (Each.capturesVariable() || Each.capturesVariableByCopy())
      Walker.Captured.insert(Each.getCapturedVar()->getCanonicalDecl());
  Walker.walk(Directive.getRawStmt());
  // The host evaluates the other clauses.
  auto WalkAll = [&](auto Parts) {
    for (const Expr *Part : Parts)
      Walker.walk(Part);
  };
  for (const OMPClause *Clause : Directive.clauses()) {
    if (const auto *Reduction = dyn_cast<OMPReductionClause>(Clause))
      WalkAll(Reduction->reduction_ops());
    else if (const auto *Copied = dyn_cast<OMPFirstprivateClause>(Clause))
      WalkAll(Copied->private_copies());
    else if (const auto *Private = dyn_cast<OMPPrivateClause>(Clause))
      WalkAll(Private->private_copies());
  }
  return Found;
}

const Uses &UseFinder::of(const Decl &Declaration) {
  if (const Uses *Earlier = Known.lookup(&Declaration))
    return *Earlier;
  Uses &Found = All.emplace_back();
  Known[&Declaration] = &Found;
  UseWalker Walker(Context, Optimises, Found);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration)) {
    Walker.walkFunction(*Function);
  } else if (const auto *Variable = dyn_cast<VarDecl>(&Declaration)) {
    Walker.walkInitialiser(*Variable);
  } else {
    const auto &Reduction = cast<OMPDeclareReductionDecl>(Declaration);
    Walker.walk(Reduction.getCombiner());
    Walker.walk(Reduction.getInitializer());
  }
  return Found;
}

std::vector<const Uses *> UseFinder::reachedFrom(ArrayRef<const Uses *> Roots) {
  llvm::SetVector<const Uses *> Reached(Roots.begin(), Roots.end());
  for (size_t I = 0; I < Reached.size(); ++I)
    for (const Decl *Next : Reached[I]->Code)
      Reached.insert(&of(*Next));
  return {Reached.begin(), Reached.end()};
}

} // namespace ompnames
