//===- Groups.h - Part a library into images that share no state ----------===//
//
// Members that anything ties form a set. Each image costs time to link and to
// load, so small sets share one. They are parted by the bits of a hash of their
// names, until a group is small:
//
//   all ─┬─ 0 ─┬─ 00   a.o {b.o c.o}
//        │     └─ 01   d.o
//        └─ 1          e.o f.o
//
// An edit keeps the names, and a new member splits at most its own group.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_GROUPS_H
#define OMPNAMES_TOOL_DLINK_CLANG_GROUPS_H

#include "dlink/Library.h"

namespace ompnames::dlink {

struct Group {
  /// Indexes of members, in their order.
  std::vector<size_t> Members;
  /// It has those that came out of a joined library.
  bool HasJoined = false;
  /// Its image must be the last to be loaded.
  bool NeedsHeap = false;
};

/// Every member is in one group. \p Explain is told what ties members.
std::vector<Group> makeGroups(const Contents &Inputs, const TargetSet &Images,
                              const Clang &Compiler, WarningHandler Explain);

} // namespace ompnames::dlink

#endif
