//===- RegionKeys.h - Describe sites so that both sides agree -------------===//

#ifndef OMPNAMES_PLUGIN_AST_REGIONKEYS_H
#define OMPNAMES_PLUGIN_AST_REGIONKEYS_H

#include "MatchKeys.h"
#include "ast/Identities.h"
#include "ast/SiteFinder.h"
#include "ast/author/Callables.h"
#include "ast/code/CodeHash.h"

namespace ompnames {

/// The function that Clang names a region after: the nearest that is no
/// lambda. For a lambda outside any function, the outermost lambda.
clang::FunctionDecl &parentOf(clang::FunctionDecl &Function);

/// Where a function's body begins.
SourceRoute routeToBody(const SourceView &View,
                        const clang::FunctionDecl &Function);

class RegionKeys {
public:
  RegionKeys(const SourceView &View, Callers &Calls);

  /// One for each of the function's regions.
  std::vector<MatchKeys> of(const FoundFunction &Found);
  MatchKeys ofGlobal(const clang::DeclaratorDecl &Global);

  /// The user's call that made \p Function from a template and a lambda.
  clang::SourceLocation callBehind(const clang::FunctionDecl &Function);

  /// Whether the keys involve code, which may reach templates that Sema
  /// instantiates only at the end of the unit.
  bool anyNeedsCode(const FoundFunction &Found) const;

private:
  bool needsCode(const FoundFunction &Found, const FoundRegion &Region) const;
  decltype(MatchKeys::Function) ofFunction(const FoundFunction &Found,
                                           const SourceRoute &Body);

  const SourceView &View;
  Identities Exact, ByGist, ByPosition;
  Callers &Calls;
  Callables Bodies;
  CodeHasher Code;
};

} // namespace ompnames

#endif
