//===- NameInputGatherer.h - Gather what goes into a site's name ----------===//

#ifndef OMPNAMES_PLUGIN_NAMING_NAMEINPUTGATHERER_H
#define OMPNAMES_PLUGIN_NAMING_NAMEINPUTGATHERER_H

#include "ast/Identities.h"
#include "ast/SiteFinder.h"
#include "core/Site.h"
#include "hashing/CodeHash.h"
#include <map>

namespace ompnames {

/// For use at the end of the unit, when linkage is settled.
class NameInputGatherer {
public:
  NameInputGatherer(const SourceView &View, bool HasSharedMemory)
      : View(View), Ids(View, Identities::Style::ByNumber),
        Code(View, Purpose::Naming, HasSharedMemory) {}

  /// Regions must come in source order.
  NameInputs ofRegion(clang::FunctionDecl &Function, const FoundRegion &Region,
                      const Site &Described);
  NameInputs ofGlobal(const clang::DeclaratorDecl &Global);

  const std::vector<std::string> &otherState() const {
    return Code.otherState();
  }
  std::string symbolOf(const clang::Decl &Declaration) {
    return Code.symbolOf(Declaration);
  }

private:
  const SourceView &View;
  Identities Ids;
  CodeHasher Code;
  std::map<std::pair<const clang::Decl *, uint64_t>, unsigned> Ordinals;
};

} // namespace ompnames

#endif
