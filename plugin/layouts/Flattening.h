//===- Flattening.h - A record without its nesting ------------------------===//
//
// The sides may spell the same bytes differently:
//
//   double _Complex z;                      // on the host
//   struct { double re, im; } z;            // on the device
//
// Flattening is done only where the sides differ, as a chain of bases would
// make it quadratic.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_FLATTENING_H
#define OMPNAMES_PLUGIN_LAYOUTS_FLATTENING_H

#include "core/Shapes.h"
#include <optional>

namespace ompnames {

struct FlatMember : Member {
  /// A hash of the names of the bases that lead to it.
  uint64_t Base = 0;
};

/// With those of its bases and anonymous structs, at their offsets in \p
/// Record.
std::vector<FlatMember> flatMembersOf(const Layouts &Side, unsigned Record);

/// A number or a pointer within an object.
struct Leaf {
  uint64_t BitOffset;
  unsigned BitWidth;
  unsigned Shape;
};

/// In the order of their offsets. Nothing, if \p Object has too many parts.
std::optional<std::vector<Leaf>> leavesOf(const Layouts &Side, unsigned Object);

} // namespace ompnames

#endif
