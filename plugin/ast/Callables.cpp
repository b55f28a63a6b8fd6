//===- Callables.cpp - The lambda or functor behind a template's kernel ---===//

#include "ast/Callables.h"
#include "ast/Identities.h"
#include "ast/Statements.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace ompnames {

using namespace clang;

using ClassList = SmallVector<const CXXRecordDecl *, 8>;

static void appendClass(QualType Type, ClassList &Classes) {
  while (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  // std::bind spells its callable as the result of a function type.
  if (const auto *Signature = Type->getAs<FunctionType>())
    return appendClass(Signature->getReturnType(), Classes);
  if (const auto *Class =
          Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl())
    Classes.push_back(Class);
}

static void appendClasses(ArrayRef<TemplateArgument> Arguments,
                          ClassList &Classes) {
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Type)
      appendClass(Argument.getAsType(), Classes);
    else if (Argument.getKind() == TemplateArgument::Declaration)
      appendClass(Argument.getAsDecl()->getType(), Classes);
    else if (Argument.getKind() == TemplateArgument::Pack)
      appendClasses(Argument.pack_elements(), Classes);
}

static void appendArguments(const Decl &Declaration, ClassList &Classes) {
  appendClasses(templateArgumentsOf(Declaration), Classes);
  for (const DeclContext *Scope = Declaration.getDeclContext();
       Scope && !Scope->isFileContext(); Scope = Scope->getParent())
    appendClasses(templateArgumentsOf(*cast<Decl>(Scope)), Classes);
}

static ClassSet withTheirArguments(ClassList Waiting) {
  ClassSet Classes;
  while (!Waiting.empty())
    if (const CXXRecordDecl *Next = Waiting.pop_back_val();
        Classes.insert(Next->getCanonicalDecl()).second)
      appendArguments(*Next, Waiting);
  return Classes;
}

ClassSet classesBehind(const Decl &Declaration) {
  ClassList Arguments;
  appendArguments(Declaration, Arguments);
  return withTheirArguments(std::move(Arguments));
}

static bool captures(const CXXRecordDecl &Closure, const CXXRecordDecl &Class) {
  ClassList Captured;
  for (const FieldDecl *Field : Closure.fields())
    appendClass(Field->getType(), Captured);
  return withTheirArguments(std::move(Captured))
      .count(Class.getCanonicalDecl());
}

static const FunctionDecl *ownCallOperator(const CXXRecordDecl &Class) {
  auto Found = Class.lookup(
      Class.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
  const FunctionDecl *First = nullptr;
  for (const NamedDecl *Each : Found)
    if (const FunctionDecl *Operator = Each->getAsFunction();
        Operator && (!First || Operator->getLocation() < First->getLocation()))
      First = Operator;
  return First;
}

const FunctionDecl *callOperatorOf(const CXXRecordDecl &Class) {
  if (!Class.hasDefinition())
    return nullptr;
  const FunctionDecl *Found = ownCallOperator(Class);
  if (!Found)
    Class.forallBases([&](const CXXRecordDecl *Base) {
      Found = ownCallOperator(*Base);
      return !Found;
    });
  return Found;
}

static const FunctionDecl *functionNamedBy(const Stmt &Node) {
  const Decl *Named = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
    Named = Name->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    Named = Member->getMemberDecl();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node))
    Named = Construction->getConstructor();
  return dyn_cast_or_null<FunctionDecl>(Named);
}

const Reach::Functions &Reach::calleesOf(const FunctionDecl &Caller) {
  auto [Slot, IsNew] = Callees.try_emplace(&Caller);
  Functions &Found = Slot->second;
  if (const FunctionDecl *Definition = IsNew ? Caller.getDefinition() : nullptr)
    forEachStatementOf(*Definition, [&](Stmt &Node) {
      if (const FunctionDecl *Callee = functionNamedBy(Node))
        Found.push_back(Callee);
    });
  return Found;
}

const FunctionDecl *Reach::find(Stmt *Start, const CXXRecordDecl &Class,
                                Test IsWanted) {
  llvm::SmallSetVector<const FunctionDecl *, 16> Met;
  forEachStatement(Start, [&](Stmt &Node) {
    if (const FunctionDecl *Callee = functionNamedBy(Node))
      Met.insert(Callee);
  });
  for (size_t Next = 0; Next != Met.size(); ++Next) {
    const FunctionDecl &Function = *Met[Next];
    if (IsWanted(Function))
      return &Function;
    if (isInstantiatedWith(Function, Class))
      for (const FunctionDecl *Callee : calleesOf(Function))
        Met.insert(Callee);
  }
  return nullptr;
}

Callables::Home Callables::homeOf(const Decl &Declaration) const {
  SourceLocation At = Sources.getExpansionLoc(Declaration.getLocation());
  return Sources.isInSystemHeader(At) ? Home::SystemHeader
         : Sources.isInMainFile(At)   ? Home::MainFile
                                      : Home::Header;
}

Callables::Candidate Callables::asCandidate(const CXXRecordDecl &Class) {
  const FunctionDecl *Operator = callOperatorOf(Class);
  if (Operator && Region)
    Operator = Calls.find(Region, Class, [&](const FunctionDecl &Callee) {
      const auto *Owner = dyn_cast<CXXRecordDecl>(Callee.getDeclContext());
      return Callee.getOverloadedOperator() == OO_Call &&
             (declaresSameEntity(Owner, &Class) || Class.isDerivedFrom(Owner));
    });
  if (!Operator)
    return {};
  if (Class.isLambda())
    return {&Class, Form::Lambda, homeOf(Class)};
  QualType Result = Operator->getReturnType();
  if (Result->isVoidType())
    return {&Class, Form::Procedure, homeOf(*Operator)};
  // A view of an array, or the standard library's `plus`.
  if (Result->isReferenceType() || homeOf(*Operator) == Home::SystemHeader)
    return {};
  return {&Class, Form::Computation, homeOf(*Operator)};
}

bool Callables::wraps(const Candidate &Outer, const Candidate &Inner) {
  // As in Fused<First, Second>, which is neither of the two.
  if (Outer.Is == Form::Procedure && Inner.HasRival)
    return false;
  if (Outer.Is != Form::Lambda)
    return Inner.Is == Form::Lambda || Inner.In < Outer.In ||
           (Inner.In == Outer.In && Inner.Is <= Outer.Is);
  if (Inner.In < Outer.In)
    return true;
  return (Inner.Is == Form::Lambda ||
          (Inner.Is == Form::Procedure && Inner.In == Outer.In)) &&
         captures(*Outer.Class, *Inner.Class);
}

static bool isOneCall(const CXXRecordDecl &Closure) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(
      Closure.getLambdaCallOperator()->getBody());
  if (!Body || Body->size() != 1)
    return false;
  const Stmt *Only = Body->body_front();
  const auto *Return = dyn_cast<ReturnStmt>(Only);
  const Expr *Value = Return ? Return->getRetValue() : dyn_cast<Expr>(Only);
  const auto *Call =
      Value ? dyn_cast<CallExpr>(Value->IgnoreImplicit()) : nullptr;
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Call);
  return Call && (!Operator || Operator->getOperator() == OO_Call);
}

Callables::Candidate Callables::within(const CXXRecordDecl &Class,
                                       unsigned Depth) {
  // Clang's own default limit for nested instantiations.
  constexpr unsigned MaxDepth = 1024;
  auto [Slot, IsNew] = Candidates.try_emplace(&Class);
  if (!IsNew || Depth > MaxDepth)
    return Slot->second;
  Candidate Own = asCandidate(Class);
  Candidate Inner = amongArguments(Class, Depth + 1);
  if (!Inner.Class || (Own.Class && !wraps(Own, Inner)))
    return Candidates[&Class] = Own;
  if (!Inner.User && Own.Is == Form::Lambda && Own.In == Inner.In &&
      !isOneCall(Class))
    Inner.User = &Class;
  return Candidates[&Class] = Inner;
}

Callables::Candidate Callables::amongArguments(const Decl &Declaration,
                                               unsigned Depth) {
  ClassList Arguments;
  appendArguments(Declaration, Arguments);
  auto Rank = [](const Candidate &Each) {
    return std::make_tuple(Each.In == Home::SystemHeader, Each.Is, Each.In);
  };
  Candidate Best;
  for (const CXXRecordDecl *Each : Arguments)
    if (Candidate Next = within(*Each, Depth); Rank(Next) < Rank(Best))
      Best = Next;
    else if (Rank(Next) == Rank(Best) && Next.Class != Best.Class)
      Best.HasRival = Region;
  return Best;
}

Callables::Choices Callables::behind(const FunctionDecl &Function, Stmt *Body) {
  if (std::exchange(Region, Body) != Body)
    Candidates.clear();
  Candidate Best = amongArguments(Function, 0);
  // The user's own region may take an operator from a library.
  if (Best.Is == Form::Computation && Best.In > homeOf(Function))
    return {};
  return {Best.Class, Best.User};
}

} // namespace ompnames
