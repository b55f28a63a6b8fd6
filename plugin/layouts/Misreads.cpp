//===- Misreads.cpp - The uses that are certain to get the wrong bytes ----===//
//
// The check of layouts warns of each type on which a kernel may depend. A trap
// needs more: an expression that leads from an object of the host's, through no
// cast and no stored pointer, to a member at another offset or to a step of
// another size. It may pass through a local reference, pointer or copy. A call
// counts if its callee gets to one before it can branch.
//
//===----------------------------------------------------------------------===//

#include "layouts/RegionGuard.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprOpenMP.h"

namespace ompnames {

using namespace clang;

/// Null for anything but a name, such as `this`.
static const Decl *variableNamedBy(const Stmt &Node) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Node);
  return Name ? Name->getDecl()->getCanonicalDecl() : nullptr;
}

/// Without a clause that copies it, a kernel may fill an object for its own
/// use, in its own layout.
static bool mayBeFilled(Stmt *&Body, const Decl &Variable) {
  bool IsFilled = false;
  auto Fills = [&](const Expr *Target) {
    if (Target->getType().isConstQualified() ||
        (Target->getType()->isPointerType()
             ? Target->getType()->getPointeeType().isConstQualified()
             : !Target->isLValue()))
      return;
    const Stmt *Root = Target;
    while (!Root->children().empty() && *Root->child_begin())
      Root = *Root->child_begin();
    IsFilled |= variableNamedBy(*Root) == &Variable;
  };
  forEachEvaluated(Body, [&](Stmt *&Node, const Stmt *) {
    if (const auto *Set = dyn_cast<BinaryOperator>(Node);
        Set && Set->getOpcode() == BO_Assign)
      llvm::for_each(std::array{Set->getLHS(), Set->getRHS()}, Fills);
    if (const auto *Declared = dyn_cast<DeclStmt>(Node))
      for (const Decl *Given : Declared->decls())
        if (const auto *Alias = dyn_cast<VarDecl>(Given);
            Alias && Alias->hasInit() && !Alias->isImplicit())
          Fills(Alias->getInit());
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(Node)) {
      QualType Item = Loop->getLoopVariable()->getType();
      if (Item->isReferenceType() && !Item->getPointeeType().isConstQualified())
        Fills(Loop->getRangeInit());
    }
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Node))
      llvm::for_each(Made->arguments(), Fills);
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Node))
      Fills(Method->getImplicitObjectArgument());
    if (const auto *Call = dyn_cast<CallExpr>(Node))
      llvm::for_each(Call->arguments(), Fills);
    return true;
  });
  return IsFilled;
}

/// Whether a run may get to \p Parent and not to its child \p Node.
static bool mayBePassedOver(const Stmt &Node, const Stmt &Parent) {
  const auto *Binary = dyn_cast<BinaryOperator>(&Parent);
  const Stmt *First = nullptr;
  if (const auto *Choice = dyn_cast<IfStmt>(&Parent))
    First = Choice->getCond() ? Choice->getCond()->IgnoreParens() : nullptr;
  else if (const auto *Value = dyn_cast<ConditionalOperator>(&Parent))
    First = Value->getCond()->IgnoreParens();
  else if (Binary && Binary->isLogicalOp())
    First = Binary->getLHS()->IgnoreParens();
  else if (!isa<SwitchStmt, ForStmt, WhileStmt, CXXForRangeStmt, LambdaExpr,
                OMPExecutableDirective>(Parent))
    return false;
  const auto *Value = dyn_cast<Expr>(&Node);
  return !Value || Value->IgnoreParens() != First;
}

static bool isReferenceName(const Stmt &Node) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Node);
  return Name && Name->getDecl()->getType()->isReferenceType();
}

/// An address may only be printed or compared.
static bool readsNoOperand(const Stmt &Node) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    return Unary->getOpcode() == UO_AddrOf;
  if (const auto *Access = dyn_cast<MemberExpr>(&Node))
    return !Access->getMemberDecl()->isCXXInstanceMember();
  if (const auto *Cast = dyn_cast<CastExpr>(&Node))
    return Cast->getCastKind() == CK_ToVoid &&
           isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(
               Cast->IgnoreParenCasts());
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() &&
         (Callee->isInStdNamespace() || Callee->getBuiltinID()) &&
         llvm::is_contained(std::array<StringRef, 3>{"addressof",
                                                     "__builtin_addressof",
                                                     "__builtin_assume"},
                            Callee->getName());
}

/// Whether a function never names \p Parameter, or `this` for null.
static bool ignores(Stmt *Body, const Decl *Parameter) {
  bool IsNamed = false;
  forEachEvaluated(Body, [&](Stmt *&Node, const Stmt *) {
    IsNamed |= isa<DeclRefExpr, CXXThisExpr>(Node) &&
               variableNamedBy(*Node) == Parameter;
    return !IsNamed;
  });
  return !IsNamed;
}

/// Whether each run that passes \p Declared in \p Scope goes on to use \p
/// Local.
static bool isUsedNext(const VarDecl &Local, const DeclStmt &Declared,
                       const Stmt *Scope) {
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(Scope))
    Scope = Lambda->getBody();
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Scope);
  if (!Block)
    return false;
  bool IsUsed = false, MayLeave = false;
  for (Stmt *Next : llvm::make_range(llvm::find(Block->body(), &Declared),
                                     Block->body_end())) {
    forEachEvaluated(Next, [&](Stmt *&Node, const Stmt *Parent) {
      if (readsNoOperand(*Node) ||
          (Parent && !isa<OMPExecutableDirective>(Parent) &&
           mayBePassedOver(*Node, *Parent)))
        return false;
      IsUsed |= variableNamedBy(*Node) == &Local;
      return true;
    });
    forEachEvaluated(Next, [&](Stmt *&Node, const Stmt *) {
      MayLeave |= isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Node);
      return !isa<LambdaExpr>(Node);
    });
    if (IsUsed || MayLeave)
      break;
  }
  return IsUsed;
}

namespace {

/// What an expression designates, or points to.
struct HostObject {
  ShapePair Shapes;
  /// The variable or `this` from which it is reached.
  Stmt **Origin = nullptr;
  bool IsMisread = false;
  /// If there are any, that is so only where one of them is not zero.
  SmallVector<Stmt **, 1> Indexes = {};
  /// The shapes are no longer those of the expression.
  bool IsEnd = false;
  /// A step that can't be checked led here, and the next may take it back.
  bool IsAdrift = false;

  HostObject adrift() const { return {Shapes, Origin, false, {}, IsEnd, true}; }

  /// Whether it may be read rightly so far, and its shapes be followed.
  bool leadsOn() const { return !IsMisread || (!Indexes.empty() && !IsEnd); }
};

class MisreadFinder {
public:
  MisreadFinder(const ASTContext &Context, LayoutCheck &Check,
                const Layouts &Host, const Layouts &Device)
      : Context(Context), Check(Check), Host(Host), Device(Device) {}

  /// By a variable, or by null for `this`.
  llvm::DenseMap<const Decl *, ShapePair> Roots;

  ShapePair elementOf(ShapePair Pair) const {
    return {Host.Shapes[Pair.first].Element,
            Device.Shapes[Pair.second].Element};
  }

  /// Gives each misread. \p OnlyCertain stops at a branch.
  std::vector<HostObject> find(Stmt *&Body, bool OnlyCertain) {
    dropReassigned(Body);
    std::vector<HostObject> Misreads;
    bool HasBranched = false, HasReturned = false;
    forEachEvaluated(Body, [&](Stmt *&Node, const Stmt *Parent) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(Node);
          Lambda && awaitsInstance(*Lambda) && !OnlyCertain)
        return false;
      if (Parent && mayBePassedOver(*Node, *Parent))
        forgetIndexedStrays();
      const auto *Binary = dyn_cast<BinaryOperator>(Node);
      HasBranched |=
          OnlyCertain &&
          (!isa<Expr, CompoundStmt, DeclStmt, ReturnStmt>(Node) ||
           isa<AbstractConditionalOperator, LambdaExpr, StmtExpr>(Node) ||
           (Binary && Binary->isLogicalOp()));
      if (HasBranched || (HasReturned && isa_and_nonnull<CompoundStmt>(Parent)))
        return false;
      HasReturned |= OnlyCertain && isa<ReturnStmt>(Node);
      if (readsNoOperand(*Node) || isIdleDeclaration(*Node, Context) ||
          Unread.contains(Node))
        return false;
      const auto *Unary = dyn_cast<UnaryOperator>(Node);
      std::optional<HostObject> Used;
      if (auto *Declared = dyn_cast<DeclStmt>(Node))
        followDeclarations(*Declared, Parent, Body);
      else if (auto *Loop = dyn_cast<CXXForRangeStmt>(Node))
        Used = followLoop(*Loop, Body);
      else if (auto *Call = dyn_cast<CallExpr>(Node))
        Used = throughCall(*Call);
      else if (isa<MemberExpr, ArraySubscriptExpr>(Node) ||
               (Unary && Unary->getOpcode() == UO_Deref) ||
               isReferenceName(*Node))
        Used = objectOf(Node);
      if (Used && Used->IsMisread)
        Misreads.push_back(*Used);
      return !Used || !Used->IsMisread ||
             (isa<CallExpr>(Node) && !Used->Indexes.empty());
    });
    return Misreads;
  }

private:
  static constexpr unsigned MaxDepth = 64, CallDepth = 8;

  /// The check of an index goes where the pointer is made, so the use must be
  /// certain from there.
  void forgetIndexedStrays() {
    for (auto &[Pointer, Stray] : Strays)
      if (!Stray.Indexes.empty())
        Stray = Stray.adrift();
  }

  /// Such a pointer may come to point at the device's own memory, and such an
  /// index is no longer the caller's.
  void dropReassigned(Stmt *&Body) {
    forEachEvaluated(Body, [&](Stmt *&Node, const Stmt *Parent) {
      const auto *Name = dyn_cast<DeclRefExpr>(Node);
      if (Name &&
          (Name->getType()->isPointerType() ||
           Name->getType()->isIntegerType()) &&
          !isa_and_nonnull<ImplicitCastExpr>(Parent))
        Reassigned.insert(Name->getDecl()->getCanonicalDecl());
      return true;
    });
    for (const Decl *Pointer : Reassigned) {
      Roots.erase(Pointer);
      Strays.erase(Pointer);
    }
  }

  void addAlias(const VarDecl &Local, ShapePair Shapes, Stmt *&Body) {
    QualType Type = Local.getType();
    if (Type->isPointerType() ? !Reassigned.contains(&Local)
        : Type->isReferenceType()
            ? !Type->getPointeeType()->isPointerType()
            : Type->isRecordType() && !mayBeFilled(Body, Local))
      Roots[&Local] = Shapes;
  }

  void followDeclarations(DeclStmt &Declared, const Stmt *Scope, Stmt *&Body) {
    for (Decl *Given : Declared.decls())
      if (auto *Local = dyn_cast<VarDecl>(Given);
          Local && Local->hasInit() && !Local->isImplicit())
        if (auto Object = objectOf(*Local->getInitAddress()); Object) {
          if (Object->IsMisread && Local->getType()->isReferenceType() &&
              Local->getInit()->isLValue() && !isa<DecompositionDecl>(Local) &&
              !isUsedNext(*Local, Declared, Scope)) {
            Strays[Local] = *Object;
            Unread.insert(Local->getInit());
          } else if ((Object->IsMisread || Object->IsAdrift) &&
                     Local->getType()->isPointerType() &&
                     !Reassigned.contains(Local)) {
            Strays[Local] = *Object;
          } else if (Object->leadsOn()) {
            addAlias(*Local, Object->Shapes, Body);
          }
        }
  }

  std::optional<HostObject> followLoop(CXXForRangeStmt &Loop, Stmt *&Body) {
    auto &Range = *cast<VarDecl>(Loop.getRangeStmt()->getSingleDecl());
    const auto *Array = dyn_cast_or_null<ConstantArrayType>(
        Loop.getRangeInit()->getType()->getAsArrayTypeUnsafe());
    auto Object = Array ? objectOf(*Range.getInitAddress()) : std::nullopt;
    if (!Object || Object->IsMisread)
      return Object;
    ShapePair Element = elementOf(Object->Shapes);
    const VarDecl &Item = *Loop.getLoopVariable();
    if (Item.getType().getNonReferenceType()->getAsCXXRecordDecl() ==
            Array->getElementType()->getAsCXXRecordDecl() &&
        !Array->getElementType()->isPointerType())
      addAlias(Item, Element, Body);
    Object->IsMisread =
        differInSize(Element) && Array->getSize().ugt(1) && Item.isReferenced();
    Stmt *Steps = Loop.getBody();
    forEachEvaluated(Steps, [&](Stmt *&Node, const Stmt *) {
      return Object->IsMisread &= !isa<BreakStmt, ReturnStmt, GotoStmt>(Node);
    });
    return Object;
  }

  bool differInSize(ShapePair Pair) const {
    uint64_t OnHost = Host.Shapes[Pair.first].Size,
             OnDevice = Device.Shapes[Pair.second].Size;
    return OnHost && OnDevice && OnHost != OnDevice;
  }

  /// Nothing if \p Index is no constant.
  std::optional<bool> isNonZero(const Expr &Index) const {
    Expr::EvalResult Known;
    if (Index.isValueDependent() || !Index.EvaluateAsInt(Known, Context))
      return std::nullopt;
    return Known.Val.getInt() != 0;
  }

  std::optional<HostObject> memberOf(HostObject Whole, const Decl *Field) {
    auto [OnHost, OnDevice] = Check.partnersOf(Whole.Shapes, Field);
    if (!OnHost)
      return std::nullopt;
    Whole.IsMisread = OnHost->BitOffset != OnDevice->BitOffset;
    Whole.Shapes = {OnHost->Shape, OnDevice->Shape};
    if (Whole.IsMisread || Device.Shapes[OnDevice->Shape].Is != Shape::Pointer)
      return Whole;
    return std::nullopt;
  }

  std::optional<HostObject> rootOf(Stmt *&Node) {
    const Decl *Variable = variableNamedBy(*Node);
    if (auto Root = Roots.find(Variable); Root != Roots.end())
      return HostObject{Root->second, &Node};
    if (auto Stray = Strays.find(Variable); Stray != Strays.end()) {
      HostObject Object = Stray->second;
      Object.Origin = &Node;
      return Object.IsAdrift && Object.IsEnd ? std::nullopt
                                             : std::optional(Object);
    }
    if (Closure)
      for (auto [Held, Field] :
           llvm::zip(Closure->first->captures(), Closure->first->fields()))
        if (Held.capturesVariable() && Held.getCapturedVar() == Variable &&
            Held.getCaptureKind() == LCK_ByCopy)
          return memberOf({Closure->second, &Node}, Field);
    return std::nullopt;
  }

  std::optional<HostObject> objectOf(Stmt *&Node, unsigned Steps = 0) {
    if (isa<DeclRefExpr, CXXThisExpr>(Node))
      return rootOf(Node);
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Node);
    const auto *Unary = dyn_cast<UnaryOperator>(Node);
    const auto *Sum = dyn_cast<BinaryOperator>(Node);
    const auto *Copy = dyn_cast<CXXConstructExpr>(Node);
    const auto *Braces = dyn_cast<InitListExpr>(Node);
    bool LeadsOn =
        (Braces && Braces->isGLValue()) ||
        isa<ParenExpr, MemberExpr, ArraySubscriptExpr>(Node) ||
        (Sum && Sum->isAdditiveOp() && Sum->getType()->isPointerType()) ||
        (Copy && Copy->getNumArgs() == 1 &&
         Copy->getConstructor()->isTrivial()) ||
        (Unary && llvm::is_contained(std::array{UO_Deref, UO_AddrOf},
                                     Unary->getOpcode())) ||
        (Cast &&
         llvm::is_contained(
             std::array{CK_NoOp, CK_LValueToRValue, CK_DerivedToBase,
                        CK_UncheckedDerivedToBase, CK_ArrayToPointerDecay},
             Cast->getCastKind()));
    if (!LeadsOn || Steps == MaxDepth)
      return std::nullopt;
    std::optional<HostObject> Base = objectOf(*Node->child_begin(), Steps + 1);
    // A second step may take back the first.
    if (Base && Base->IsMisread && (Sum || isa<ArraySubscriptExpr>(Node)) &&
        cast<Expr>(*Node->child_begin())
            ->IgnoreParenImpCasts()
            ->getType()
            ->isPointerType())
      return Base->IsEnd ? std::nullopt : std::optional(Base->adrift());
    if (!Base || !Base->leadsOn())
      return Base;
    // At the index zero, what follows may still be misread.
    std::optional<HostObject> Next =
        stepFrom(Base->IsAdrift ? Base->adrift()
                                : HostObject{Base->Shapes, Base->Origin},
                 *Node);
    if (!Base->IsMisread || (Next && Next->IsMisread && Next->Indexes.empty()))
      return Next;
    Base->IsEnd = !Next;
    if (Next) {
      Base->Shapes = Next->Shapes;
      Base->Indexes.append(Next->Indexes);
    }
    return Base;
  }

  std::optional<HostObject> stepFrom(HostObject Base, Stmt &Node) {
    if (const auto *Access = dyn_cast<MemberExpr>(&Node))
      return memberOf(Base, Access->getMemberDecl());
    const auto *Cast = dyn_cast<ImplicitCastExpr>(&Node);
    if (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
      Base.Shapes = elementOf(Base.Shapes);
    // What a stored pointer leads to may be the device's own.
    if (Device.Shapes[Base.Shapes.second].Is == Shape::Pointer)
      return std::nullopt;
    if (!isa<BinaryOperator, ArraySubscriptExpr>(Node))
      return Base;
    if (!cast<Expr>(*Node.child_begin())->getType()->isPointerType())
      return std::nullopt;
    Stmt *&Index = *std::next(Node.child_begin());
    std::optional<bool> Fixed = isNonZero(*cast<Expr>(Index));
    Base.IsMisread =
        !Base.IsAdrift && differInSize(Base.Shapes) && Fixed.value_or(true);
    constexpr uint64_t WidestIndex = 64;
    if (Base.IsMisread && !Fixed &&
        Context.getTypeSize(cast<Expr>(Index)->getType()) <= WidestIndex)
      Base.Indexes = {&Index};
    return Base;
  }

  std::optional<HostObject> throughCall(CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    Stmt *Body = Callee ? Callee->getBody(Callee) : nullptr;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (!Body || Depth == CallDepth || Callee->isWeak() ||
        (Method && Method->isVirtual()))
      return std::nullopt;
    MisreadFinder Inner(Context, Check, Host, Device);
    Inner.Depth = Depth + 1;
    std::optional<HostObject> Passed;
    auto Pass = [&](Stmt *&Argument, const Decl *Parameter) {
      std::optional<HostObject> Object = objectOf(Argument);
      bool IsClosure = !Parameter && Method->getParent()->isLambda();
      if (Object && Object->IsMisread && !IsClosure &&
          ignores(Body, Parameter)) {
        Unread.insert(Argument);
        if (!Parameter)
          Unread.insert(Call.getCallee());
      }
      if (!Object || !Object->leadsOn() || !Check.mayDiffer(Object->Shapes))
        return;
      Passed = HostObject{Object->Shapes, Object->Origin};
      if (IsClosure)
        Inner.Closure = {Method->getParent(), Object->Shapes};
      else if (Object->IsMisread || Object->IsAdrift)
        Inner.Strays[Parameter] = Object->adrift();
      else
        Inner.Roots[Parameter] = Object->Shapes;
    };
    MutableArrayRef<Stmt *> Arguments(reinterpret_cast<Stmt **>(Call.getArgs()),
                                      Call.getNumArgs());
    if (auto *Access = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
        Access && Method) {
      Pass(*Access->child_begin(), nullptr);
    } else if (Method && isa<CXXOperatorCallExpr>(Call) &&
               Arguments.size() > Callee->getNumParams()) {
      Pass(Arguments.front(), nullptr);
      Arguments = Arguments.drop_front();
    }
    for (auto [Argument, Parameter] :
         llvm::zip(Arguments, Callee->parameters()))
      Pass(Argument, Parameter);
    if (!Passed)
      return std::nullopt;
    for (const HostObject &Used : Inner.find(Body, /*OnlyCertain=*/true)) {
      bool IsCertain = Used.Indexes.empty();
      // The callee has other callers, so only an argument can be checked.
      for (Stmt **Index : Used.Indexes)
        for (auto [Argument, Parameter] :
             llvm::zip(Arguments, Callee->parameters())) {
          if (!Inner.isValueOf(*cast<Expr>(*Index), *Parameter))
            continue;
          std::optional<bool> Fixed = isNonZero(*cast<Expr>(Argument));
          IsCertain |= Fixed.value_or(false);
          if (!Fixed)
            Passed->Indexes.push_back(&Argument);
        }
      if (IsCertain)
        return HostObject{Passed->Shapes, Passed->Origin, true};
    }
    Passed->IsMisread = !Passed->Indexes.empty();
    return Passed;
  }

  bool isValueOf(const Expr &Index, const ParmVarDecl &Parameter) const {
    if (const auto *Cast = dyn_cast<CastExpr>(Index.IgnoreParens()))
      return Context.getTypeSize(Cast->getType()) >=
                 Context.getTypeSize(Parameter.getType()) &&
             isValueOf(*Cast->getSubExpr(), Parameter);
    return variableNamedBy(*Index.IgnoreParens()) == &Parameter &&
           Parameter.getType()->isIntegerType() &&
           !Reassigned.contains(&Parameter);
  }

  const ASTContext &Context;
  LayoutCheck &Check;
  const Layouts &Host, &Device;
  llvm::DenseSet<const Decl *> Reassigned;
  /// What is only bound to a reference, or passed and never used.
  llvm::DenseSet<const Stmt *> Unread;
  /// Local pointers and references that misread once they are followed.
  llvm::DenseMap<const Decl *, HostObject> Strays;
  /// In a lambda's body, its object.
  std::optional<std::pair<const CXXRecordDecl *, ShapePair>> Closure;
  unsigned Depth = 0;
};

/// What the clauses of a function say of where variables' data comes from.
struct Provenance {
  llvm::DenseSet<const Decl *> Copied, Own;

  explicit Provenance(Stmt *Body) {
    forEachEvaluated(Body, [&](Stmt *&Node, const Stmt *) {
      if (const auto *Directive = dyn_cast<OMPExecutableDirective>(Node))
        for (const OMPClause *Clause : Directive->clauses())
          add(*Clause);
      return true;
    });
  }

  void add(const OMPClause &Clause) {
    const auto *Map = dyn_cast<OMPMapClause>(&Clause);
    if (Map ? Map->isImplicit()
            : !isa<OMPLastprivateClause, OMPIsDevicePtrClause>(Clause))
      return;
    auto &Variables = Map && Map->getMapType() != OMPC_MAP_alloc ? Copied : Own;
    for (const Stmt *Item : Clause.children()) {
      while (Item && !isa<DeclRefExpr, CXXThisExpr>(Item))
        Item = Item->children().empty() ? nullptr : *Item->child_begin();
      if (Item)
        Variables.insert(variableNamedBy(*Item));
    }
  }
};

} // namespace

const Type *elementTypeOf(const ValueDecl &Data) {
  return Data.getType()
      .getNonReferenceType()
      .getCanonicalType()
      ->getPointeeOrArrayElementType();
}

void RegionGuard::guardLayouts(const Site &Host, const ArgumentOrder &Order,
                               ArrayRef<Capture> Captures,
                               OMPExecutableDirective &Directive,
                               const FunctionDecl &Function) {
  MisreadFinder Finder(Shapes.View.Context, Check, Device.Host.Types,
                       Shapes.Types);
  std::optional<Provenance> Data;
  std::vector<const void *> Types;
  Stmt *Body = Directive.getAssociatedStmt();
  for (size_t Index = 0; Index != Order.size(); ++Index) {
    if (!Order[Index] || Captures[Index].Name == LengthCapture)
      continue;
    ShapePair Pair = {Host.Captures[*Order[Index]].Shape,
                      Captures[Index].Shape};
    if (!Check.mayDiffer(Pair))
      continue;
    if (!Data)
      Data.emplace(Function.getBody());
    const Decl *Variable = capturedVariable(Directive, Index);
    bool IsPointer = Shapes.Types.Shapes[Pair.second].Is == Shape::Pointer;
    // Another function may have allocated it on the device alone.
    const auto *Object = dyn_cast_or_null<VarDecl>(Variable);
    bool IsLocal = Object && Object->hasLocalStorage() && !IsPointer &&
                   !Object->getType()->isReferenceType();
    if (Data->Own.contains(Variable) ||
        !(Data->Copied.contains(Variable) ||
          (IsLocal && !mayBeFilled(Body, *Object))))
      continue;
    Finder.Roots[Variable] = IsPointer ? Finder.elementOf(Pair) : Pair;
    if (Object && (IsPointer || Object->getType()->isReferenceType()))
      Types.push_back(elementTypeOf(*Object));
  }
  if (Finder.Roots.empty())
    return;
  auto StopAt = [&](Stmt *&Place, Trap::Condition When) {
    trapAt(Place, When, "the host has laid out this data otherwise", Host.Name);
    Device.Traps.back().DataTypes = Types;
  };
  llvm::DenseSet<Stmt **> Checked;
  for (const HostObject &Used : Finder.find(Body, /*OnlyCertain=*/false)) {
    for (Stmt **Index : Used.Indexes)
      if (Checked.insert(Index).second)
        StopAt(*Index, Trap::UnlessZero);
    if (Used.Indexes.empty())
      StopAt(*Used.Origin, Trap::Always);
  }
}

} // namespace ompnames
