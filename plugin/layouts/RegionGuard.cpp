//===- RegionGuard.cpp - Make a region right, or have it stop -------------===//

#include "layouts/RegionGuard.h"
#include "ast/SyntheticFunctions.h"
#include "layouts/Captures.h"
#include "clang/AST/ExprCXX.h"

namespace ompnames {

using namespace clang;

const Decl *capturedVariable(const OMPExecutableDirective &Region,
                             size_t Index) {
  const CapturedStmt::Capture &Captured =
      Region.getCapturedStmt(llvm::omp::OMPD_target)->capture_begin()[Index];
  return Captured.capturesVariable() || Captured.capturesVariableByCopy()
             ? Captured.getCapturedVar()->getCanonicalDecl()
             : nullptr;
}

bool isIdleDeclaration(const Stmt &Node, const ASTContext &Context) {
  const auto *Declared = dyn_cast<DeclStmt>(&Node);
  const auto *Local = Declared && Declared->isSingleDecl()
                          ? dyn_cast<VarDecl>(Declared->getSingleDecl())
                          : nullptr;
  return Local && !Local->isReferenced() && !isa<DecompositionDecl>(Local) &&
         (Local->getType()->isScalarType() ||
          Local->getType()->isLValueReferenceType()) &&
         Local->getInit() && !Local->getInit()->HasSideEffects(Context);
}

bool awaitsInstance(const LambdaExpr &Lambda) {
  return Lambda.isGenericLambda() &&
         llvm::any_of(Lambda.getDependentCallOperator()->specializations(),
                      [](const FunctionDecl *Instance) {
                        return Instance->isUsed() && !Instance->getBody();
                      });
}

static SmallVector<Stmt *, 1> bodiesOf(const LambdaExpr &Lambda) {
  if (!Lambda.isGenericLambda() || awaitsInstance(Lambda))
    return {Lambda.getBody()};
  SmallVector<Stmt *, 1> Bodies;
  for (const FunctionDecl *Instance :
       Lambda.getDependentCallOperator()->specializations())
    if (Stmt *Body = Instance->getBody())
      Bodies.push_back(Body);
  return Bodies;
}

void forEachEvaluated(Stmt *&Root,
                      llvm::function_ref<bool(Stmt *&, const Stmt *)> Visit) {
  SmallVector<std::pair<Stmt **, const Stmt *>> Waiting = {{&Root, nullptr}};
  while (!Waiting.empty()) {
    auto [Place, Parent] = Waiting.pop_back_val();
    Stmt *Node = *Place;
    if (!Node || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(Node) ||
        !Visit(*Place, Parent))
      continue;
    size_t First = Waiting.size();
    // The other clauses list variables, or the host evaluates them.
    if (auto *Directive = dyn_cast<OMPExecutableDirective>(Node))
      for (OMPClause *Clause : Directive->clauses())
        if (isa<OMPIfClause, OMPFinalClause, OMPNumThreadsClause,
                OMPScheduleClause>(Clause))
          Waiting.emplace_back(&*Clause->children().begin(), Node);
    // Their other children only capture. The body follows those.
    if (auto *Region = dyn_cast<CapturedStmt>(Node))
      Waiting.emplace_back(
          reinterpret_cast<Stmt **>(Region->capture_init_end()), Node);
    else if (auto *Lambda = dyn_cast<LambdaExpr>(Node))
      for (Stmt *Body : bodiesOf(*Lambda))
        for (Stmt *&Child : Body->children())
          Waiting.emplace_back(&Child, Node);
    else if (auto *Choice = dyn_cast<ChooseExpr>(Node);
             Choice && !Choice->isConditionDependent())
      Waiting.emplace_back(
          &*llvm::find(Node->children(), Choice->getChosenSubExpr()), Parent);
    else
      for (Stmt *&Child : Node->children())
        Waiting.emplace_back(&Child, isa<ParenExpr>(Node) ? Parent : Node);
    std::reverse(Waiting.begin() + First, Waiting.end());
  }
}

ArgumentOrder RegionGuard::match(const Site &Host, ArrayRef<Capture> Captures) {
  ArgumentOrder Order(Captures.size());
  std::vector<bool> IsTaken(Host.Captures.size());
  auto Take = [&](size_t Index, size_t OnHost) {
    IsTaken[OnHost] = true;
    if (Captures[Index].ByCopy == Host.Captures[OnHost].ByCopy)
      Order[Index] = OnHost;
  };
  auto KeyOf = [](const Capture &Argument) {
    return std::pair(StringRef(Argument.Name), Argument.Which);
  };
  std::multimap<std::pair<StringRef, uint64_t>, size_t> Free;
  for (size_t OnHost = 0; OnHost != IsTaken.size(); ++OnHost)
    Free.emplace(KeyOf(Host.Captures[OnHost]), OnHost);
  std::vector<size_t> Rest;
  for (size_t Index = 0; Index != Captures.size(); ++Index) {
    auto Next = Free.lower_bound(KeyOf(Captures[Index]));
    if (Next == Free.end() || Next->first != KeyOf(Captures[Index])) {
      Rest.push_back(Index);
      continue;
    }
    Take(Index, Next->second);
    Free.erase(Next);
  }
  // Each side may have its own name for one variable.
  auto AreOne = [&](const Capture &OnHost, const Capture &OnDevice) {
    return OnHost.Name == OnDevice.Name ||
           (OnHost.Variable.InScope && OnDevice.Variable.InScope &&
            Check.isRenamed(OnHost.Variable, OnDevice.Variable));
  };
  for (size_t Index : Rest)
    for (size_t OnHost = 0; OnHost != IsTaken.size(); ++OnHost)
      if (!IsTaken[OnHost] && AreOne(Host.Captures[OnHost], Captures[Index])) {
        Take(Index, OnHost);
        break;
      }
  return Order;
}

void RegionGuard::noteCaptures(const Capture &OnHost, const Capture &OnDevice) {
  Device.Report.note(OnHost.Use,
                     "the host captures '" + OnHost.Name + "' here");
  Device.Report.note(OnDevice.Use,
                     "the device captures '" + OnDevice.Name + "' here");
}

void RegionGuard::trapAt(Stmt *&Use, Trap::Condition When, std::string Reason,
                         std::string Kernel) {
  std::string Symbol = "ompnames_trap_" + std::to_string(Device.Traps.size());
  auto &Value = *cast<Expr>(Use);
  Device.Traps.push_back({When, Symbol, Shapes.View.pointAt(Value.getExprLoc()),
                          std::move(Reason), std::move(Kernel)});
  Use = afterCallOf(Shapes.View.Context, Symbol, When != Trap::Always, Value);
}

void RegionGuard::guardUnpassed(const Site &Host, const Capture &Captured,
                                const Decl *Variable, Stmt *&Body) {
  std::vector<Stmt **> Places;
  bool IsSet = false, IsDiscarded = false, HasBranched = false;
  // After an assignment that every run gets to, nothing needs a check.
  const Expr *FirstSet = nullptr;
  forEachEvaluated(Body, [&](Stmt *&Node, const Stmt *Parent) {
    const auto *Choice = dyn_cast<BinaryOperator>(Node);
    HasBranched |=
        isa<IfStmt, SwitchStmt, AbstractConditionalOperator, LambdaExpr>(
            Node) ||
        (Choice && Choice->isLogicalOp());
    auto IsTheVariable = [&](const Stmt *Operand) {
      const auto *Named = dyn_cast<DeclRefExpr>(Operand);
      return Named ? Named->getDecl()->getCanonicalDecl() == Variable
                   : isa<CXXThisExpr>(Operand) && Captured.Name == "this";
    };
    if (const auto *Cast = dyn_cast<CastExpr>(Node);
        Cast && Cast->getCastKind() == CK_ToVoid &&
        IsTheVariable(Cast->IgnoreParenCasts())) {
      IsDiscarded = true;
      return false;
    }
    if (isIdleDeclaration(*Node, Shapes.View.Context))
      return false;
    if (!IsTheVariable(Node))
      return true;
    const auto *Set = dyn_cast_or_null<BinaryOperator>(Parent);
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(Parent);
    bool IsAssigned = Set && Set->getOpcode() == BO_Assign &&
                      Set->getLHS()->IgnoreParens() == Node;
    bool IsHandedOn =
        isa_and_nonnull<CallExpr, CXXConstructExpr, DeclStmt, InitListExpr>(
            Parent) ||
        (Unary && Unary->getOpcode() == UO_AddrOf);
    if (Captured.ByCopy && (IsAssigned || IsHandedOn)) {
      IsSet = true;
      if (IsAssigned && !HasBranched && !FirstSet)
        FirstSet = Set;
    } else if (!FirstSet || Shapes.View.Sources.isPointWithin(
                                Node->getBeginLoc(), FirstSet->getBeginLoc(),
                                FirstSet->getEndLoc())) {
      Places.push_back(&Node);
    }
    return false;
  });
  if (Places.empty() && IsDiscarded && !IsSet)
    return;

  auto OnHost = llvm::find_if(Host.Captures, [&](const Capture &Other) {
    return Other.Name == Captured.Name && Other.ByCopy != Captured.ByCopy;
  });
  bool IsPassedOtherwise = OnHost != Host.Captures.end();
  auto Passing = [](const Capture &Argument) -> std::string {
    return Argument.ByCopy ? "by value" : "by reference";
  };
  std::string Difference =
      "'" + Captured.Name + "' " +
      (IsPassedOtherwise ? Passing(*OnHost) + " on the host and " +
                               Passing(Captured) + " on the device"
                         : "on the device but not on the host");
  if (warnAt(Device.Report, Host, CapturesWarning,
             "this target region captures " + Difference +
                 ", so its kernel has no value for it; " +
                 (IsPassedOtherwise
                      ? "give it the same type and clauses on both sides"
                      : "use the same variables on both sides"))) {
    if (IsPassedOtherwise)
      noteCaptures(*OnHost, Captured);
    else
      Device.Report.note(Captured.Use, "only the device sees this use of '" +
                                           Captured.Name + "'");
  }
  if (Device.allows(Host, CapturesWarning))
    return;
  for (Stmt **Place : Places) {
    // In a narrow number, any value may be one that the kernel has set.
    constexpr uint64_t Narrowest = 32, Widest = 64;
    QualType Type = cast<Expr>(*Place)->getType();
    uint64_t Bits =
        Type->isRealType() ? Shapes.View.Context.getTypeSize(Type) : 0;
    if (!IsSet || Bits == Narrowest || Bits == Widest)
      trapAt(*Place, IsSet ? Trap::IfUnset : Trap::Always,
             "the target region captures " + Difference);
  }
}

void RegionGuard::guard(size_t HostIndex, OMPExecutableDirective &Directive,
                        const FunctionDecl &Function) {
  const Site &Host = Device.Host.Sites[HostIndex];
  std::vector<Capture> Captures = capturesOf(Shapes, Directive);
  ArgumentOrder Order = match(Host, Captures);
  if (!Device.allows(Host, LayoutWarning))
    guardLayouts(Host, Order, Captures, Directive, Function);
  Stmt *Body = Directive.getAssociatedStmt();
  bool IsInOrder = Order.size() == Host.Captures.size(), IsWhole = true;
  for (size_t Index = 0; Index != Order.size(); ++Index) {
    IsInOrder &= Order[Index] == Index;
    IsWhole &= Order[Index].has_value();
    if (!Order[Index])
      guardUnpassed(Host, Captures[Index], capturedVariable(Directive, Index),
                    Body);
  }
  if (!IsInOrder && (IsWhole || !Device.allows(Host, CapturesWarning)))
    Device.Reordered.emplace_back(HostIndex, std::move(Order));
}

} // namespace ompnames
