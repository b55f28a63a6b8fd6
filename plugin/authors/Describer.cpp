//===- Describer.cpp - Describe a kernel as its author knows it -----------===//

#include "authors/Describer.h"
#include "ast/Statements.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace clang;

/// Clang ends a directive, and a statement whose last part is one, with the
/// line of its pragma.
static SourceLocation lastTokenOf(const Stmt &Whole) {
  const Stmt *Last = &Whole;
  for (;;) {
    const auto *Directive = dyn_cast<OMPExecutableDirective>(Last);
    const Stmt *Part = nullptr;
    if (Directive && Directive->hasAssociatedStmt())
      Part = Directive->getRawStmt();
    else if (!Directive && !isa<Expr, CompoundStmt, DoStmt>(Last))
      for (const Stmt *Child : Last->children())
        Part = Child ? Child : Part;
    if (!Part)
      return Last->getEndLoc();
    Last = Part;
  }
}

KernelDescriber::KernelDescriber(const SourceView &View, Callers &Calls,
                                 const Labels &Labelled, StringRef MainFile)
    : View(View), Calls(Calls), Labelled(Labelled),
      MainFile(llvm::sys::path::filename(MainFile)), Bodies(View.Sources),
      Ids(View, Identities::Style::ByScope), Code(View, Purpose::Comparing),
      Movable(View, Purpose::Following) {}

/// For a lambda outside any function, the variable that it initialises.
static const NamedDecl &authorOf(FunctionDecl &Function) {
  const FunctionDecl &Parent = parentOf(Function);
  if (isLambdaCallOperator(&Parent))
    if (const auto *Initialised = dyn_cast_or_null<NamedDecl>(
            cast<CXXMethodDecl>(Parent).getParent()->getLambdaContextDecl()))
      return *Initialised;
  return Parent;
}

/// Has no template arguments, which can run to thousands of characters.
const std::string &KernelDescriber::nameOf(const NamedDecl &Owner) {
  auto [Slot, IsNew] = Names.try_emplace(&Owner);
  if (!IsNew)
    return Slot->second;
  const auto *Function = dyn_cast<FunctionDecl>(&Owner);
  SmallVector<std::string, 4> Parts;
  if (Function && isLambdaCallOperator(Function))
    Parts.emplace_back("lambda");
  else if (isa<CXXConstructorDecl, CXXDestructorDecl>(Owner))
    Parts.push_back((isa<CXXDestructorDecl>(Owner) ? "~" : "") +
                    cast<CXXMethodDecl>(Owner).getParent()->getNameAsString());
  else
    Parts.push_back(Owner.getDeclName().isEmpty() ? "functor"
                                                  : Owner.getNameAsString());
  for (const DeclContext *Scope = Owner.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier() && !Scope->isInlineNamespace())
      Parts.push_back(Named->getName().str());
  return Slot->second = llvm::join(llvm::reverse(Parts), "::");
}

/// The name at the root of `y[i].z`, `*y` or `y(i)`.
static const ValueDecl *variableBehind(const Expr *Place) {
  while (Place) {
    Place = Place->IgnoreParenCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(Place))
      return Name->getDecl();
    if (const auto *Member = dyn_cast<MemberExpr>(Place);
        Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenCasts()))
      return Member->getMemberDecl();
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Place))
      Place = Operator->getArg(0);
    else
      Place = Place->children().empty()
                  ? nullptr
                  : dyn_cast_or_null<Expr>(*Place->child_begin());
  }
  return nullptr;
}

/// The first variable from outside that \p Body assigns to. That tells most
/// neighbours apart, and few edits change it.
static StringRef outputOf(Stmt *Body) {
  llvm::SmallPtrSet<const Decl *, 8> Locals;
  StringRef Output;
  forEachStatement(Body, [&](Stmt &Node) {
    if (!Output.empty())
      return;
    if (const auto *Group = dyn_cast<DeclStmt>(&Node))
      Locals.insert(Group->decl_begin(), Group->decl_end());
    const auto *Binary = dyn_cast<BinaryOperator>(&Node);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Node);
    const ValueDecl *Target = variableBehind(
        Binary && Binary->isAssignmentOp()       ? Binary->getLHS()
        : Operator && Operator->isAssignmentOp() ? Operator->getArg(0)
                                                 : nullptr);
    if (Target && Target->getIdentifier() && !Locals.contains(Target))
      Output = Target->getName();
  });
  return Output;
}

/// The user's label at the call goes before a library's at the directive.
Marks KernelDescriber::marksOf(const FunctionDecl &Function,
                               const FoundRegion &Region,
                               const CXXRecordDecl *Callable,
                               const Expr *Call) const {
  Marks Marked;
  if (isLambdaCallOperator(&Function))
    Marked = Labelled.of(*cast<CXXMethodDecl>(Function).getParent());
  Marked.add(Labelled.at(Region.Origin));
  if (Callable)
    Marked.add(Labelled.of(*Callable));
  if (Call)
    Marked.add(Labelled.of(*Call));
  return Marked;
}

/// In `solve(op)` that has `forall("predict", [=] { x = op(x); })`, the body is
/// the lambda to which the user gave a name.
const CXXRecordDecl *KernelDescriber::bodyOf(const FunctionDecl &Function,
                                             Stmt *Region) {
  auto HasName = [&](const CXXRecordDecl &Class) {
    const Expr *Call = Calls.find(Function, Class);
    return !Labelled.of(Class).Label.empty() ||
           (Call && !(Labelled.of(*Call).Label.empty() &&
                      Calls.titleOf(*Call, Class).empty()));
  };
  auto [Innermost, User] = Bodies.behind(Function, Region);
  return User && !HasName(*Innermost) && HasName(*User) ? User : Innermost;
}

/// Gives each place once, though a template's instances may repeat it.
std::vector<KernelCall>
KernelDescriber::callsOf(const Expr &First, FunctionDecl &Function,
                         const CXXRecordDecl &Callable) {
  std::vector<KernelCall> Found;
  llvm::DenseSet<SourceLocation> Places;
  for (const Expr *Call : Calls.findAll(First, Function, Callable)) {
    StringRef Label = Labelled.of(*Call).Label;
    if (Places.insert(Call->getExprLoc()).second)
      Found.push_back(
          {View.pointAt(View.Sources.getFileLoc(Call->getExprLoc())),
           (Label.empty() ? Calls.titleOf(*Call, Callable) : Label).str()});
  }
  return Found;
}

/// The hash of code numbers variables by their first use, so to it `a - b` is
/// `b - a`. Only their names tell which are passed.
static std::vector<std::string>
capturedNames(const OMPExecutableDirective &Directive,
              const CXXRecordDecl *Callable) {
  std::vector<std::string> Names;
  llvm::SmallSetVector<const CXXRecordDecl *, 4> Closures;
  auto AddClosure = [&](const CXXRecordDecl *Class) {
    if (Class && Class->isLambda())
      Closures.insert(Class);
  };
  auto AddAll = [&](auto Captures, auto IsVariable) {
    for (const auto &Each : Captures)
      if (IsVariable(Each) && Each.getCapturedVar()->getIdentifier()) {
        const ValueDecl *Variable = Each.getCapturedVar();
        Names.emplace_back(Variable->getName());
        AddClosure(
            Variable->getType().getNonReferenceType()->getAsCXXRecordDecl());
      }
  };
  AddClosure(Callable);
  AddAll(Directive.getCapturedStmt(llvm::omp::OMPD_target)->captures(),
         [](const CapturedStmt::Capture &Each) {
           return Each.capturesVariable() || Each.capturesVariableByCopy();
         });
  for (size_t Index = 0; Index != Closures.size(); ++Index)
    AddAll(Closures[Index]->captures(),
           [](const LambdaCapture &Each) { return Each.capturesVariable(); });
  return Names;
}

std::pair<KernelDetails, WarningSet>
KernelDescriber::describe(FunctionDecl &Function, const FoundRegion &Region,
                          const CodeFacts &Named) {
  KernelDetails Kernel;
  const CXXRecordDecl *Callable = bodyOf(Function, Region.Directive);
  const Expr *Call = Callable ? Calls.find(Function, *Callable) : nullptr;
  const NamedDecl *Author = &authorOf(Function);
  Stmt *Body = Region.Directive->getRawStmt();
  if (Callable) {
    bool IsLambda = Callable->isLambda();
    Author =
        IsLambda ? &authorOf(*Callable->getLambdaCallOperator()) : Callable;
    // A functor has one kernel, and its name tells it from the others.
    Body = IsLambda ? Callable->getLambdaCallOperator()->getBody() : nullptr;
    Kernel.Source =
        View.pointAt(View.Sources.getFileLoc(Callable->getLocation()));
  }
  Kernel.LastLine =
      View.pointAt(View.Sources
                       .getExpansionRange(Body ? lastTokenOf(*Body)
                                               : Callable->getEndLoc())
                       .getEnd())
          .Line;
  if (Call) {
    Kernel.Call = View.pointAt(View.Sources.getFileLoc(Call->getExprLoc()));
    Kernel.Title = Calls.titleOf(*Call, *Callable).str();
  }
  Marks Marked = marksOf(Function, Region, Callable, Call);
  if (Call)
    Kernel.Calls = callsOf(*Call, Function, *Callable);
  // The title of one call would be wrong for the launches of another.
  if (llvm::any_of(Kernel.Calls, [&](const KernelCall &Other) {
        return Other.Title != Kernel.Calls.front().Title;
      })) {
    Kernel.Title.clear();
    Marked.Label = marksOf(Function, Region, Callable, nullptr).Label;
  }
  if (Kernel.Calls.size() == 1)
    Kernel.Calls.clear();
  Kernel.Label = Marked.Label.str();
  Kernel.Function = nameOf(*Author);

  StringRef Given = Kernel.Label.empty() ? Kernel.Title : Kernel.Label;
  Kernel.Identity =
      hashOf(Ids.ofDecl(Function), Given, Given.empty() ? outputOf(Body) : "",
             Author->isExternallyVisible() ? "" : MainFile);
  Kernel.Ordinal = Ordinals[Kernel.Identity]++;
  Kernel.Captures = capturedNames(*Region.Directive, Callable);
  Hasher Captures;
  for (const std::string &Name : Kernel.Captures)
    Captures.add(Name);
  // Without these the two hashes cover the same, so one will do.
  CodeFacts Text = Named.Reaches & (CodeFacts::FileName | CodeFacts::Definition)
                       ? Code.ofRegion(*Region.Directive, Region.Origin)
                       : Named;
  Kernel.Code = hashOf(Text.Hash, Captures.finish());
  Kernel.MovableCode =
      Callable ? hashOf(Movable.ofRegion(*Region.Directive, Region.Origin).Hash,
                        Captures.finish())
               : Kernel.Code;
  return {std::move(Kernel), Marked.Allowed};
}

std::string shortNameOf(const KernelDetails &Kernel) {
  constexpr size_t MaxTitle = 64;
  if (!Kernel.Label.empty())
    return Kernel.Label;
  if (StringRef Title = StringRef(Kernel.Title).take_front(MaxTitle);
      llvm::any_of(Title, llvm::isAlnum))
    return ((llvm::isDigit(Title.front()) ? "_" : "") + Title).str();
  auto [Scope, Own] = StringRef(Kernel.Function).rsplit("::");
  if (Own == "operator()")
    std::tie(Scope, Own) = Scope.rsplit("::");
  return (Own.empty() ? Scope : Own).str();
}

} // namespace ompnames
