//===- LayoutWording.h - Put a difference of layouts into words -----------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTWORDING_H
#define OMPNAMES_PLUGIN_LAYOUTWORDING_H

#include "LayoutCheck.h"

namespace ompnames {

struct Wording {
  /// A clause, such as "'grid::cells' is ... on the host and ... on the
  /// device".
  std::string Claim;
  std::vector<std::pair<SourcePoint, std::string>> Notes;
};

/// \p Root is the name of the variable at which the check began.
Wording describe(const LayoutDifference &Found, llvm::StringRef Root,
                 const Layouts &Host, const Layouts &Device);

} // namespace ompnames

#endif
