//===- Callers.cpp - The user's calls that lead to a template's kernel ----===//

#include "ast/Callers.h"
#include "ast/Identities.h"
#include "ast/Statements.h"
#include "clang/AST/ExprCXX.h"

namespace ompnames {

using namespace clang;

static const FunctionDecl *functionAround(const DeclContext *Scope) {
  while (Scope && !isa<FunctionDecl>(Scope))
    Scope = Scope->getParent();
  return cast_or_null<FunctionDecl>(Scope);
}

static ArrayRef<const Expr *> argumentsOf(const Stmt &Node) {
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    return {Call->getArgs(), Call->getNumArgs()};
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node))
    return {Construction->getArgs(), Construction->getNumArgs()};
  if (const auto *List = dyn_cast<InitListExpr>(&Node))
    return {List->getInits(), List->getNumInits()};
  return {};
}

static const Decl *calleeOf(const Stmt &Node) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Node))
    return Construction->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(&Node);
  return Call ? Call->getCalleeDecl() : nullptr;
}

void Callers::noteFirstUse(const Decl &Used, const DeclContext &User) {
  if (isOfTemplate(&Used))
    FirstUsers.try_emplace(Used.getCanonicalDecl(), &User);
}

const Expr *Callers::callIn(const FunctionDecl &User,
                            const Decl &CalleeOrClosure) {
  auto Index = [&](Stmt &Node) {
    const Decl *Callee = calleeOf(Node);
    if (!Callee)
      return;
    Calls.try_emplace({&User, Callee->getCanonicalDecl()}, cast<Expr>(&Node));
    for (const Expr *Argument : argumentsOf(Node))
      if (const auto *Class = Argument->getType()->getAsCXXRecordDecl();
          Class && Class->isLambda())
        Calls.try_emplace({&User, Class}, cast<Expr>(&Node));
  };
  if (Searched.insert(&User).second)
    forEachStatementOf(User, Index);
  return Calls.lookup({&User, CalleeOrClosure.getCanonicalDecl()});
}

const Expr *Callers::find(const FunctionDecl &Function,
                          const CXXRecordDecl &Callable) {
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  for (const FunctionDecl *Layer = &Function; Seen.insert(Layer).second;) {
    const FunctionDecl *Outer = functionAround(Layer->getParent());
    if (Outer && isInstantiatedWith(*Outer, Callable)) {
      Layer = Outer;
      continue;
    }
    const FunctionDecl *User =
        functionAround(FirstUsers.lookup(Layer->getCanonicalDecl()));
    if (!User)
      break;
    if (!isInstantiatedWith(*User, Callable))
      return callIn(*User, *Layer);
    Layer = User;
  }
  // A precompiled header keeps no users.
  const FunctionDecl *Author = functionAround(Callable.getParent());
  return Author ? callIn(*Author, Callable) : nullptr;
}

void Callers::indexCallsOf(const FunctionDecl &User) {
  std::optional<ClassSet> OfUser;
  forEachStatementOf(User, [&](Stmt &Node) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
      indexMembers(*Lambda->getLambdaClass());
    const Decl *Callee = calleeOf(Node);
    if (!isOfTemplate(Callee))
      return;
    if (!OfUser)
      OfUser = classesBehind(User);
    for (const CXXRecordDecl *Class : classesBehind(*Callee))
      if (!OfUser->count(Class))
        Handing[Class].push_back(cast<Expr>(&Node));
  });
}

void Callers::index(const Decl &Member) {
  if (View.Sources.isInSystemHeader(Member.getLocation()))
    return;
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&Member)) {
    if (Template->isCanonicalDecl())
      for (const FunctionDecl *Instance : Template->specializations())
        index(*Instance);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(&Member)) {
    if (Class->isCanonicalDecl())
      for (const DeclContext *Instance : Class->specializations())
        indexMembers(*Instance);
  } else if (const auto *Scope = dyn_cast<DeclContext>(&Member);
             Scope && !Scope->isDependentContext()) {
    if (const auto *User = dyn_cast<FunctionDecl>(Scope);
        User && User->doesThisDeclarationHaveABody())
      indexCallsOf(*User);
    indexMembers(*Scope);
  }
}

void Callers::indexMembers(const DeclContext &Scope) {
  if (Indexed.insert(&Scope).second)
    for (const Decl *Member : Scope.noload_decls())
      index(*Member);
}

/// A lambda that is written in its call has no name to be launched by again.
static bool holdsLambda(const Expr &Call, const CXXRecordDecl &Callable) {
  bool IsFound = false;
  forEachStatement(const_cast<Expr *>(&Call), [&](Stmt &Node) {
    const auto *Lambda = dyn_cast<LambdaExpr>(&Node);
    IsFound |= Lambda && Lambda->getLambdaClass() == &Callable;
  });
  return IsFound;
}

SmallVector<const Expr *, 1> Callers::findAll(const Expr &First,
                                              FunctionDecl &Function,
                                              const CXXRecordDecl &Callable) {
  SmallVector<const Expr *, 1> Found = {&First};
  if (holdsLambda(First, Callable))
    return Found;
  indexMembers(*View.Context.getTranslationUnitDecl());
  const FunctionDecl *Launcher = &parentOf(Function);
  auto IsLauncher = [&](const FunctionDecl &Callee) {
    return declaresSameEntity(&Callee, Launcher);
  };
  for (Expr *Call : Handing.lookup(Callable.getCanonicalDecl())) {
    const auto &Callee = *cast<FunctionDecl>(calleeOf(*Call));
    if (Call != &First && (IsLauncher(Callee) ||
                           Routes.find(Callee.getBody(), Callable, IsLauncher)))
      Found.push_back(Call);
  }
  return Found;
}

/// Sees through std::string, std::string_view and a wrapper like Name("x").
static const StringLiteral *literalBehind(const Expr *Value) {
  while (true) {
    const Expr *Bare = Value->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Literal = dyn_cast<StringLiteral>(Bare))
      return Literal;
    ArrayRef<const Expr *> Arguments = argumentsOf(*Bare);
    // "x"s has the length too.
    size_t Given = isa<UserDefinedLiteral>(Bare)
                       ? std::min<size_t>(Arguments.size(), 1)
                       : llvm::count_if(Arguments, [](const Expr *Each) {
                           return !isa<CXXDefaultArgExpr>(Each);
                         });
    // What getenv("x") or strlen("x") returns is not that text.
    if (Given == 1 &&
        (Bare->getType()->isRecordType() || isa<InitListExpr>(Bare)))
      Bare = Arguments.front();
    if (Bare == Value)
      return nullptr;
    Value = Bare;
  }
}

StringRef Callers::textOf(const Expr &Argument) const {
  const StringLiteral *Literal = literalBehind(&Argument);
  if (!Literal || Literal->getCharByteWidth() != 1 ||
      std::any_of(Literal->tokloc_begin(), Literal->tokloc_end(),
                  [&](SourceLocation Part) {
                    return View.isBuildDependent(Part, Literal->getString());
                  }))
    return "";
  return Literal->getString().split('\0').first;
}

StringRef Callers::titleOf(const Expr &Call,
                           const CXXRecordDecl &Callable) const {
  SmallVector<StringRef, 2> Titles;
  // A letter for each title and each callable, in their order.
  std::string Order;
  size_t Position = 0;
  for (const Expr *Argument : argumentsOf(Call)) {
    const auto *Class = Argument->getType()->getAsCXXRecordDecl();
    // The string in Print{"x"} is the functor's own business.
    if (Class && (declaresSameEntity(Class, &Callable) ||
                  isInstantiatedWith(*Class, Callable))) {
      Position = Order.size() / 2;
      Order += 'c';
    } else if (StringRef Text = textOf(*Argument); !Text.empty()) {
      Titles.push_back(Text);
      Order += 't';
    } else if (Class && callOperatorOf(*Class)) {
      Order += 'c';
    }
  }
  // As in both("pack", f, "unpack", g), where each has its own.
  bool Alternates =
      Order.size() == 2 * Titles.size() &&
      std::adjacent_find(Order.begin(), Order.end()) == Order.end();
  return Titles.empty() ? "" : Titles[Alternates ? Position : 0];
}

} // namespace ompnames
