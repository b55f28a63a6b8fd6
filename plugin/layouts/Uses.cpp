//===- Uses.cpp - What device code uses of types and variables ------------===//

#include "layouts/Uses.h"
#include "ast/Directives.h"
#include "ast/Implied.h"
#include "core/Compat.h"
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
        addName(*Target, Text->getExprLoc(),
                /*IsOdrUse=*/true);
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
    if (const auto *Field = dyn_cast<FieldDecl>(&Target)) {
      Found.Members.emplace_back(Field, At);
    } else if (const auto *Part = dyn_cast<BindingDecl>(&Target)) {
      appendOnce(Part->getBinding());
    } else if (isa<FunctionDecl, OMPDeclareReductionDecl>(Target)) {
      addCode(&Target);
    } else if (Variable && !Captured.contains(Variable->getCanonicalDecl())) {
      addVariable(*Variable, At, IsOdrUse);
    }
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
