//===- LayoutCheck.h - Compare what a kernel relies on --------------------===//
//
// A type may differ between the sides without harm:
//
//   struct grid {
//     int cells;
//   #ifndef __NVPTX__
//     FILE *log;
//   #endif
//   };
//
// g->cells is in the same place on both, but g[1].cells is not. So the check
// walks the two sides' shapes in step, from a kernel's argument and through the
// members that the device's code uses, and compares sizes where it needs them.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_LAYOUTCHECK_H
#define OMPNAMES_PLUGIN_LAYOUTS_LAYOUTCHECK_H

#include "core/Shapes.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <map>
#include <optional>
#include <unordered_set>

namespace ompnames {

/// Indexes into the host's shapes and the device's.
using ShapePair = std::pair<unsigned, unsigned>;

struct FlatMember : Member {
  /// A hash of the names of the bases that lead to it.
  uint64_t Base = 0;
};

/// What some device code depends on, by the handles in the device's shapes.
struct Reliance {
  llvm::DenseSet<const void *> Members;
  /// Records whose size it takes, or through which it steps.
  llvm::DenseSet<const void *> Sizes;
  /// Records of which it may use any member.
  llvm::DenseSet<const void *> Wholes;
  /// From a pointer's target, or null for bytes, to the shapes it is cast to.
  llvm::DenseMap<const void *, llvm::SmallVector<ShapePair, 1>> Casts;
};

struct LayoutDifference {
  enum Kind {
    /// In the type or the offset of a member, which the host may lack, or else
    /// in the type of the root.
    Placement,
    /// In the size of the record. The members are the first that differ.
    RecordSize,
  };
  Kind Is;
  /// The record; or, if both members are null, the root.
  ShapePair Where;
  const Member *OnHost = nullptr;
  const Member *OnDevice = nullptr;
  /// The member whose alignment is the cause, if one is, on each side.
  std::pair<const Member *, const Member *> Aligned = {};
};

class LayoutCheck {
public:
  /// \p Device may grow between calls.
  LayoutCheck(const Layouts &Host, const Layouts &Device);

  /// Whether anything at all differs behind \p Root. Asking this first of every
  /// root takes linear time when nothing does.
  bool mayDiffer(ShapePair Root);

  /// With \p NeedsSize, the root's own size must agree as well.
  std::optional<LayoutDifference> find(ShapePair Root, const Reliance &Used,
                                       bool NeedsSize = false);

  /// The host's and the device's member for \p Handle; null if either lacks it.
  std::pair<const Member *, const Member *> partnersOf(ShapePair Records,
                                                       const void *Handle);

  /// Whether two captures of different names are one variable.
  bool isRenamed(const VariableId &OnHost, const VariableId &OnDevice);

private:
  class Walk;

  /// The members of two records.
  struct Pairing {
    std::vector<FlatMember> OnHost, OnDevice;
    /// For each of the device's, the host's or null.
    std::vector<const Member *> Partners;
  };

  const Pairing &membersOf(ShapePair Records);
  void findAlignedMember(LayoutDifference &Found);

  const Layouts &Host;
  const Layouts &Device;
  std::unordered_set<uint64_t> HostVariables;
  std::unordered_set<uint64_t> DeviceVariables;
  size_t DeviceVariablesRead = 0;
  llvm::DenseSet<ShapePair> Equal;
  llvm::DenseSet<ShapePair> Unequal;
  std::map<ShapePair, Pairing> Pairings;
};

} // namespace ompnames

#endif
