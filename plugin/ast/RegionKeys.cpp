//===- RegionKeys.cpp - Describe sites so that both sides agree -----------===//

#include "ast/RegionKeys.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

using namespace clang;

FunctionDecl &parentOf(FunctionDecl &Function) {
  FunctionDecl *Parent = &Function;
  for (DeclContext *Scope = Function.getParent();
       Scope && isLambdaCallOperator(Parent); Scope = Scope->getParent()) {
    if (auto *Enclosing = dyn_cast<FunctionDecl>(Scope))
      Parent = Enclosing;
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
             Class && !Class->isLambda())
      break;
  }
  return *Parent;
}

static SourceLocation startOfBody(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  return Body ? Body->getBeginLoc() : Function.getLocation();
}

SourcePath pathOfBody(const SourceView &View, const FunctionDecl &Function) {
  return {View, startOfBody(Function)};
}

decltype(MatchKeys::Function) RegionKeys::ofFunction(const FoundFunction &Found,
                                                     const SourcePath &Body) {
  const FunctionDecl &Function = *Found.Function;
  uint64_t Inclusion = SourcePath(Body).within(Body).outerIncludes();
  uint64_t Signature = Ids.ofDecl(Function);

  // One place in a file defines one function, whatever each side calls it. One
  // use of a macro may define many, and then the name has to agree.
  bool MayBeOneOfMany =
      View.IsPreprocessed || startOfBody(parentOf(*Found.Function)).isMacroID();
  unsigned Name = MayBeOneOfMany ? Identities::Names : 0;

  Hasher Uses;
  for (SourceLocation Use : Found.InstantiatedAt) {
    SourcePath Path(View, Use);
    Uses.add(Path.position(), Path.macroText());
  }
  return {
      hashOf(Signature, Inclusion),
      // Each side may have reached the header by another way.
      Signature,
      // A parameter's type or a namespace differs.
      hashOf(Inclusion,
             Ids.ofDecl(Function, Name | Identities::TemplateArguments)),
      // A template argument differs, but the same calls asked for both.
      hashOf(Inclusion, Ids.ofDecl(Function, Name), Uses.finish()),
  };
}

std::vector<MatchKeys> RegionKeys::of(const FoundFunction &Found) {
  SourcePath Body = pathOfBody(View, parentOf(*Found.Function));
  std::vector<MatchKeys> Keys(Found.Regions.size(),
                              MatchKeys{ofFunction(Found, Body), {}});
  for (size_t I = 0; I < Keys.size(); ++I) {
    const FoundRegion &Region = Found.Regions[I];
    SourcePath Path(View, Region.Origin);
    uint64_t Position = Path.within(Body).position();
    SourcePath Statement(View, Region.Directive->getRawStmt()->getBeginLoc());
    Keys[I].Place = {
        hashOf(Position, Path.macroNames(),
               Code.ofRegion(*Region.Directive, Region.Origin).Hash),
        // Each side has its own macro for the directive, or its own constants.
        hashOf(Position, Statement.position(), Statement.macroText()),
        // Each side has its own statement.
        hashOf(Position, Path.macroNames()),
    };
  }

  // Regions that are still equal are numbered. Unless their code is equal too,
  // the numbers hold only if both sides count as many.
  for (size_t Level = 0; Level < MatchKeys().Place.size(); ++Level) {
    std::unordered_map<uint64_t, SmallVector<uint64_t *, 1>> Equal;
    for (MatchKeys &Each : Keys)
      Equal[Each.Place[Level]].push_back(&Each.Place[Level]);
    for (const auto &[Key, Group] : Equal)
      for (size_t I = 0; I < Group.size(); ++I)
        *Group[I] = hashOf(Key, I, Level == 0 ? 0 : Group.size());
  }
  return Keys;
}

MatchKeys GlobalKeys::of(const SourceView &View, const DeclaratorDecl &Global) {
  // Its scope may still be open, so nothing is kept for later.
  Identities Ids(View, Identities::LocalTypes::ByPlaceAlone);
  uint64_t Name =
      Ids.ofDecl(Global, Identities::Names | Identities::TemplateArguments);
  MatchKeys Keys;
  Keys.Function.fill(Name);
  Keys.Place.fill(Counts[Name]++);
  return Keys;
}

} // namespace ompnames
