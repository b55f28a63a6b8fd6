//===- RegionKeys.cpp - Describe sites so that both sides agree -----------===//
//
// The sides share no pointer, no count and perhaps not even a mangled name:
//
//   #ifndef __NVPTX__
//     auto log = [](int) {};     // makes the next lambda $_1 on the host
//   #endif
//     forall([](int) {});        // and $_0 on the device
//
// So a site is described by hashes of what its source says, in two series: one
// for the function and one for the place in it. Each hash leaves out more than
// the one before. core/Site.h names them, and docs/internals/sides.md has the
// table of what each lets differ.
//
//===----------------------------------------------------------------------===//

#include "pairing/RegionKeys.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"

namespace ompnames {

using namespace clang;

/// A lambda of an ordinary function is mangled as "3$_0", with a number that
/// depends on what the compile has mangled before.
static uint64_t hashWithoutLambdaNumbers(StringRef Symbol) {
  Hasher Hash;
  while (!Symbol.empty()) {
    auto [Before, After] = Symbol.split("$_");
    Hash.add(After.empty() ? Before : Before.rtrim("0123456789"));
    Symbol = After.drop_while(llvm::isDigit);
  }
  return Hash.finish();
}

RegionKeys::RegionKeys(const SourceView &View, Callers &Calls)
    : View(View), Exact(View, Identities::Style::Exact),
      ByGist(View, Identities::Style::ByGist),
      ByPosition(View, Identities::Style::ByPosition), Calls(Calls),
      Bodies(View.Sources), Code(View, Purpose::Pairing) {}

SourceLocation RegionKeys::callBehind(const FunctionDecl &Function) {
  const CXXRecordDecl *Callable = Bodies.behind(Function).Innermost;
  const Expr *Call = Callable ? Calls.find(Function, *Callable) : nullptr;
  return Call ? Call->getExprLoc() : SourceLocation();
}

decltype(MatchKeys::Function) RegionKeys::ofFunction(const FoundFunction &Found,
                                                     const SourceRoute &Body) {
  const FunctionDecl &Function = *Found.Function;
  uint64_t Inclusion = SourceRoute(Body).within(Body).outerIncludes();

  // One place in a file defines one function, whatever each side calls it. One
  // use of a macro may define many, and then the name has to agree.
  bool MayBeOneOfMany =
      View.IsPreprocessed || startOfBody(parentOf(*Found.Function)).isMacroID();
  unsigned Name = MayBeOneOfMany ? Identities::Names : 0;
  unsigned Arguments = Name | Identities::TemplateArguments;

  decltype(MatchKeys::Function) Keys;
  Keys[MatchKeys::Declaration] = hashOf(Exact.ofDecl(Function), Inclusion);
  Keys[MatchKeys::Signature] = ByGist.ofDecl(Function);
  Keys[MatchKeys::Definition] =
      hashOf(ByGist.ofDecl(Function, Arguments), Inclusion);
  Keys[MatchKeys::Template] = ByPosition.ofDecl(Function, Name);
  Keys[MatchKeys::Symbol] =
      hashWithoutLambdaNumbers(Code.symbolOf(parentOf(*Found.Function)));
  return Keys;
}

/// Only a template, a macro or a #line puts several regions in one position.
bool RegionKeys::needsCode(const FoundFunction &Found,
                           const FoundRegion &Region) const {
  return isInInstantiation(Found.Function) || Region.Origin.isMacroID() ||
         View.Sources.getSLocEntry(View.Sources.getFileID(Region.Origin))
             .getFile()
             .hasLineDirectives();
}

bool RegionKeys::anyNeedsCode(const FoundFunction &Found) const {
  return llvm::any_of(Found.Regions, [&](const FoundRegion &Region) {
    return needsCode(Found, Region);
  });
}

std::vector<MatchKeys> RegionKeys::of(const FoundFunction &Found) {
  SourceRoute Body(View, startOfBody(parentOf(*Found.Function)));
  std::vector<MatchKeys> All(Found.Regions.size(),
                             MatchKeys{ofFunction(Found, Body), {}});
  uint64_t CallPosition = 0, CallMacros = 0, CallUses = 0;
  if (SourceLocation At = callBehind(*Found.Function); At.isValid()) {
    SourceRoute Call(View, At);
    CallMacros = Call.route();
    CallUses = Call.macroUses();
    CallPosition = Call.within(Call).position();
  }
  for (auto [Region, Keys] : llvm::zip(Found.Regions, All)) {
    SourceRoute Route(View, Region.Origin);
    uint64_t Position = Route.within(Body).position();
    if (Route.isIncluded() && !View.IsPreprocessed)
      Keys.Fragment =
          hashOf(Code.ofFileAround(Region.Origin),
                 View.Sources.getExpansionLineNumber(Region.Origin));
    Keys.Place[MatchKeys::Text] =
        hashOf(Position, Route.origin(), Keys.Fragment);
    // A macro that makes only the directive may be tuned for each side.
    uint64_t Uses = Route.macroUsesAround(
        {View, Region.Directive->getRawStmt()->getBeginLoc()});
    Keys.Place[MatchKeys::Macros] = hashOf(Position, Uses);
    Keys.Place[MatchKeys::Position] = Position;
    Keys.Place[MatchKeys::Use] = hashOf(Route.use(), CallPosition);
    Keys.Place[MatchKeys::Line] =
        View.hashOfLine(View.Sources.getPresumedLoc(Region.Origin));
    Keys.MacroNames = Route.route() + CallMacros;
    Keys.MacroUses = Uses + CallUses;
    if (needsCode(Found, Region))
      Keys.Code = Code.ofRegion(*Region.Directive, Region.Origin).Hash;
  }
  return All;
}

MatchKeys RegionKeys::ofGlobal(const DeclaratorDecl &Global) {
  SourceRoute Route(View, Global.getLocation());
  uint64_t Place = hashOf(Route.within(Route).position(), Route.macroUses());
  MatchKeys Keys;
  Keys.Function[MatchKeys::Declaration] = Exact.ofDecl(Global);
  Keys.Function[MatchKeys::Signature] = ByGist.ofDecl(Global);
  Keys.Function[MatchKeys::Definition] = hashOf(
      Place, Route.outerIncludes(),
      ByGist.ofDecl(Global, Identities::Names | Identities::TemplateArguments));
  // Two blocks of one function may each have a static variable of one name.
  if (Global.getParentFunctionOrMethod())
    Keys.Place.fill(Place);
  return Keys;
}

} // namespace ompnames
