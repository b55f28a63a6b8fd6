//===- Uses.cpp - What device code uses of types and variables ------------===//

#include "ast/Uses.h"
#include "ast/code/Directives.h"
#include "ast/code/Implied.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

bool isCompileTimeConstant(const VarDecl &Variable) {
  const VarDecl *Initialised = nullptr;
  const Expr *Value = Variable.getAnyInitializer(Initialised);
  QualType Type = Variable.getType();
  ASTContext &Context = Variable.getASTContext();
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Value && !Value->isValueDependent() && Type.isConstant(Context) &&
         !Context.getBaseElementType(Type).isVolatileQualified() &&
         !(Class && Class->hasDefinition() && Class->hasMutableFields()) &&
         !Initialised->needsDestruction(Context) &&
         (!Context.getLangOpts().CPlusPlus ||
          Initialised->hasConstantInitialization());
}

namespace {

class UseWalker {
public:
  UseWalker(const ASTContext &Context, Uses &Found)
      : Context(Context), Found(Found) {}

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
    const auto *Method = dyn_cast<CXXMethodDecl>(Body ? Definition : &Function);
    if (!Body) {
      for (const ParmVarDecl *Parameter : Function.parameters())
        addWhole(Parameter->getType(), Function.getLocation());
      if (Method && Method->isInstance())
        addWhole(Method->getThisType(), Function.getLocation());
      return;
    }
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
                               ? Initialised->getEvaluatedValue() : nullptr;
    if (!Value || Value->isAbsent())
      return walk(Text);
    forEachTarget(*Value, [&](const Decl *Target) {
      if (isa_and_nonnull<VarDecl, FunctionDecl>(Target))
        addName(*cast<ValueDecl>(Target), Text->getExprLoc(), /*IsOdrUse=*/true);
    });
  }

  /// Variables that are a kernel's arguments.
  llvm::SmallPtrSet<const Decl *, 8> Captured;

private:
  void addCode(const Decl *Callee) {
    if (Callee)
      Found.Code.push_back(Callee->getCanonicalDecl());
  }

  static void addRecord(Uses::List<Type> &Records, QualType Type,
                        SourceLocation At) {
    if (!Type.isNull() && Type->getBaseElementTypeUnsafe()->isRecordType())
      Records.emplace_back(Type->getBaseElementTypeUnsafe()
                               ->getCanonicalTypeInternal()
                               .getTypePtr(),
                           At);
  }

  void addWhole(QualType Type, SourceLocation At) {
    QualType Target = Type->getPointeeType();
    addRecord(Found.Wholes, Target.isNull() ? Type : Target, At);
  }

  void addName(const ValueDecl &Target, SourceLocation At, bool IsOdrUse) {
    const auto *Variable = dyn_cast<VarDecl>(&Target);
    if (const auto *Field = dyn_cast<FieldDecl>(&Target)) {
      Found.Members.emplace_back(Field, At);
    } else if (const auto *Part = dyn_cast<BindingDecl>(&Target)) {
      appendOnce(Part->getBinding());
    } else if (isa<FunctionDecl, OMPDeclareReductionDecl>(Target)) {
      addCode(&Target);
    } else if (Variable && Variable->hasLocalStorage()) {
      // No statement declares what Sema makes for a clause.
      if (Variable->isImplicit() && !isa<ParmVarDecl>(Variable) &&
          !Captured.contains(Variable))
        appendOnce(Variable->getInit());
    } else if (Variable && !Captured.contains(Variable->getCanonicalDecl())) {
      if (IsOdrUse)
        Found.Variables.emplace_back(Variable->getCanonicalDecl(), At);
      // Clang may make its own copy, which still points to other variables.
      if (!Variable->getType()->isArithmeticType() && isCompileTimeConstant(*Variable))
        addCode(Variable);
    }
  }

  void addCast(const CastExpr &Conversion) {
    const Expr &Operand = *Conversion.getSubExpr();
    QualType From = Operand.getType(), To = Conversion.getType();
    if (From->isPointerType() && To->isPointerType()) {
      From = From->getPointeeType();
      To = To->getPointeeType();
    }
    bool IsBytes =
        From->isIncompleteType() || From->isCharType() || From->isStdByteType();
    // What a call returns, as malloc() does, is seldom the host's.
    if (To->isRecordType() && !isa<CallExpr>(Operand.IgnoreParenCasts()))
      Found.Casts.emplace_back(IsBytes ? nullptr
                                       : From.getCanonicalType().getTypePtr(),
                               To.getCanonicalType().getTypePtr());
  }

  void addLayoutUse(const Expr &Node) {
    SourceLocation At = Node.getExprLoc();
    auto Step = [&](const Expr &Pointer) {
      addRecord(Found.Sizes, Pointer.getType()->getPointeeType(), At);
    };
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node)) {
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
      } else if (Binary->isAssignmentOp()) {
        addRecord(Found.Wholes, Node.getType(), At);
      }
    } else if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node)) {
      if (Trait->getKind() == UETT_SizeOf)
        addRecord(Found.Sizes, Trait->getTypeOfArgument().getNonReferenceType(),
                  At);
    } else if (const auto *Offset = dyn_cast<OffsetOfExpr>(&Node)) {
      for (unsigned I = 0; I < Offset->getNumComponents(); ++I)
        if (Offset->getComponent(I).getKind() == OffsetOfNode::Field)
          Found.Members.emplace_back(Offset->getComponent(I).getField(), At);
    } else if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
      const auto *Method =
          dyn_cast_or_null<CXXMethodDecl>(Call->getCalleeDecl());
      if (Method && Method->isTrivial() &&
          Method->getOverloadedOperator() == OO_Equal)
        addWhole(Method->getThisType(), At);
    } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
      if (New->getNumPlacementArgs() > 0)
        addRecord(Found.Wholes, New->getAllocatedType(), At);
    } else if (const auto *Conversion = dyn_cast<CastExpr>(&Node)) {
      if (CastKind Kind = Conversion->getCastKind(); Kind == CK_BitCast ||
                                                     Kind == CK_LValueBitCast ||
                                                     Kind == CK_BaseToDerived)
        addCast(*Conversion);
    }
  }

  void visit(const Stmt &Node) {
    forEachImpliedCall(Node, [&](const Decl *Callee) { addCode(Callee); });
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
      addName(*Name->getDecl(), Name->getLocation(),
              Name->isNonOdrUse() == NOUR_None);
    } else if (const auto *Access = dyn_cast<MemberExpr>(&Node)) {
      addName(*Access->getMemberDecl(), Access->getMemberLoc(),
              Access->isNonOdrUse() == NOUR_None);
    } else if (const auto *Expression = dyn_cast<Expr>(&Node)) {
      addLayoutUse(*Expression);
    } else if (const auto *Group = dyn_cast<DeclStmt>(&Node)) {
      for (const Decl *Each : Group->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          addCode(destructorOf(Variable->getType()));
    }
  }

  void appendOnce(const Stmt *Shared) {
    if (Seen.insert(Shared).second)
      Waiting.push_back(Shared);
  }

  /// Leaves out what code generation does.
  void appendOperands(const Stmt &Node) {
    const auto *If = dyn_cast<IfStmt>(&Node);
    Expr::EvalResult Condition;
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
    } else if (If && If->getCond() && !If->getCond()->isValueDependent() &&
               If->getCond()->EvaluateAsInt(Condition, Context)) {
      Waiting.append({If->getInit(), Condition.Val.getInt().getBoolValue()
                                         ? If->getThen()
                                         : If->getElse()});
    } else if (const auto *Folded = dyn_cast<ConstantExpr>(&Node);
               Folded && Folded->isImmediateInvocation()) {
      return;
    } else if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node)) {
      Waiting.push_back(impliedOperand(Node));
      llvm::append_range(Waiting, Node.children());
    }
  }

  const ASTContext &Context;
  Uses &Found;
  SmallVector<const Stmt *, 64> Waiting;
  llvm::SmallPtrSet<const Stmt *, 8> Seen;
};

} // namespace

const Uses &UseFinder::ofRegion(const OMPExecutableDirective &Directive) {
  Uses &Found = All.emplace_back();
  UseWalker Walker(Context, Found);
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
  UseWalker Walker(Context, Found);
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
