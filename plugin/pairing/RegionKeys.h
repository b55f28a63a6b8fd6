//===- RegionKeys.h - Describe sites so that both sides agree -------------===//

#ifndef OMPNAMES_PLUGIN_PAIRING_REGIONKEYS_H
#define OMPNAMES_PLUGIN_PAIRING_REGIONKEYS_H

#include "ast/Identities.h"
#include "ast/SiteFinder.h"
#include "hashing/CodeHash.h"

namespace ompnames {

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
