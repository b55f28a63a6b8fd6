//===- RegionKeys.h - Describe sites so that both sides agree -------------===//

#ifndef OMPNAMES_PLUGIN_AST_REGIONKEYS_H
#define OMPNAMES_PLUGIN_AST_REGIONKEYS_H

#include "Site.h"
#include "ast/SiteFinder.h"
#include "ast/code/CodeHash.h"
#include <unordered_map>

namespace ompnames {

/// The function that Clang names a region after: the nearest that is no
/// lambda. For a lambda outside any function, the outermost lambda.
clang::FunctionDecl &parentOf(clang::FunctionDecl &Function);

/// Where a function's body begins.
SourcePath pathOfBody(const SourceView &View,
                      const clang::FunctionDecl &Function);

class RegionKeys {
public:
  explicit RegionKeys(const SourceView &View)
      : View(View), Ids(View, Identities::LocalTypes::ByPosition),
        Unit(View, &Ids), Code(Unit) {}

  /// One for each of the function's regions.
  std::vector<MatchKeys> of(const FoundFunction &Found);

private:
  decltype(MatchKeys::Function) ofFunction(const FoundFunction &Found,
                                           const SourcePath &Body);

  const SourceView &View;
  Identities Ids;
  CodeContext Unit;
  CodeHasher Code;
};

/// Keys for variables and indirect functions, in the order in which they come.
class GlobalKeys {
public:
  MatchKeys of(const SourceView &View, const clang::DeclaratorDecl &Global);

private:
  std::unordered_map<uint64_t, unsigned> Counts;
};

} // namespace ompnames

#endif
