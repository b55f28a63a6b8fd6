//===- Target.h - Devices, and which code suits which ---------------------===//

#ifndef OMPNAMES_TOOL_DLINK_TARGET_H
#define OMPNAMES_TOOL_DLINK_TARGET_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace ompnames::dlink {

struct Target {
  std::string Triple;
  /// Empty if generic. An AMD processor may have features: gfx90a:xnack+.
  std::string Arch;

  static Target make(llvm::StringRef Triple, llvm::StringRef Arch);
  /// From TRIPLE[:ARCH].
  static Target parse(llvm::StringRef Text);
  std::string str() const;

  bool isGpu() const;

  /// Whether code for this target can go into an image for \p Image: it is the
  /// same target, or says less about the device.
  bool fitsInto(const Target &Image) const;

  bool operator<(const Target &Other) const {
    return std::tie(Triple, Arch) < std::tie(Other.Triple, Other.Arch);
  }
  bool operator==(const Target &Other) const {
    return Triple == Other.Triple && Arch == Other.Arch;
  }
};

using TargetSet = std::set<Target>;

std::string describe(const TargetSet &Targets);

/// The most specific of \p Offered that fits into \p Image, or null.
const Target *bestFit(const TargetSet &Offered, const Target &Image);

/// Picks the images to link, given the targets that each member has code for.
/// A generic request stands for the specific targets that the members have, and
/// no request stands for all of them.
llvm::Expected<TargetSet> chooseImages(llvm::ArrayRef<TargetSet> Members,
                                       const TargetSet &Requested);

} // namespace ompnames::dlink

#endif
