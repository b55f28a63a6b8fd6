//===- NameInputs.h - Gather what goes into a site's name -----------------===//

#ifndef OMPNAMES_PLUGIN_AST_NAMEINPUTS_H
#define OMPNAMES_PLUGIN_AST_NAMEINPUTS_H

#include "Site.h"
#include "ast/CodeHash.h"
#include "ast/SiteFinder.h"
#include "clang/AST/Mangle.h"
#include <map>

namespace ompnames {

/// For use at the end of the unit, when linkage is settled.
class NameInputGatherer {
public:
  explicit NameInputGatherer(const SourceView &View)
      : View(View), Ids(View, Identities::LocalTypes::ByNumber),
        Code(View, Ids, CodeHasher::Reach::LocalDefinitions) {}

  /// Regions must come in source order.
  NameInputs ofRegion(clang::FunctionDecl &Function, const FoundRegion &Region,
                      const Site &Described);
  NameInputs ofGlobal(const clang::DeclaratorDecl &Global);

  std::string symbolOf(const clang::Decl &Declaration);

private:
  const SourceView &View;
  Identities Ids;
  CodeHasher Code;
  std::optional<clang::ASTNameGenerator> Mangler;
  std::map<std::pair<const clang::Decl *, uint64_t>, unsigned> Ordinals;
};

} // namespace ompnames

#endif
