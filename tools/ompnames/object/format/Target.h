//===- Target.h - Devices, and which code suits which ---------------------===//
//
// A target says more or less about a device, and code fits wherever at least as
// much is said:
//
//   amdgcn-amd-amdhsa  ->  ...:gfx90a  ->  ...:gfx90a:xnack+
//
// Of the triple only the machine counts: GCC and Clang spell the rest in
// different ways, and a bare ELF image does not record it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_TARGET_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_TARGET_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <set>
#include <string>

namespace ompnames::object {

struct Target {
  /// Empty if it is not known.
  std::string Triple;
  /// Empty if generic. An AMD processor may have features: gfx90a:xnack+.
  std::string Arch;

  static Target make(llvm::StringRef Triple, llvm::StringRef Arch);
  /// From TRIPLE[:ARCH]; for a GPU also from TRIPLE-ARCH, or from ARCH alone.
  static Target parse(llvm::StringRef Text);
  std::string str() const;

  llvm::StringRef machine() const;
  /// Arch without its features.
  llvm::StringRef processor() const {
    return llvm::StringRef(Arch).split(':').first;
  }
  bool isGpu() const;

  /// The most general target that code for this one and for \p Other both fit
  /// into. There is none if they contradict each other.
  std::optional<Target> meet(const Target &Other) const;
  /// Whether code for this target can go into an image for \p Image.
  bool fitsInto(const Target &Image) const;
  /// Whether the runtime loads an image for this target on \p Device.
  bool runsOn(const Target &Device) const;

  bool operator<(const Target &Other) const;
  bool operator==(const Target &Other) const {
    return Arch == Other.Arch && machine() == Other.machine();
  }
};

using TargetSet = std::set<Target>;

std::string describe(const TargetSet &Targets);

/// The most specific of \p Offered that fits into \p Image, or null.
const Target *bestFit(const TargetSet &Offered, const Target &Image);

} // namespace ompnames::object

#endif
