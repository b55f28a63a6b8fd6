//===- LayoutWording.h - Put a difference of layouts into words -----------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_LAYOUTWORDING_H
#define OMPNAMES_PLUGIN_LAYOUTS_LAYOUTWORDING_H

#include "layouts/LayoutCheck.h"

namespace ompnames {

struct Wording {
  /// A clause, such as "'grid::cells' is ... on the host and ... on the
  /// device".
  std::string Claim;
  using Note = std::pair<SourcePoint, std::string>;
  std::vector<Note> Notes;
};

/// One for each side, or one for both if they read the same line.
std::vector<Wording::Note> noteDeclarations(const SourcePoint &HostAt,
                                            const std::string &HostName,
                                            const SourcePoint &DeviceAt,
                                            const std::string &DeviceName);

/// \p Root is the name of the variable at which the check began.
Wording describe(const LayoutDifference &Found, llvm::StringRef Root,
                 const Layouts &Host, const Layouts &Device);

} // namespace ompnames

#endif
