//===- DeviceUses.h - What kernels use, as their manifests say ------------===//
//
// Each unit's manifest has a graph of its device code, which ends at the
// symbols of other units. This joins the graphs as a link does. It reads no
// machine code, so it serves every device alike.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_DEVICEUSES_H
#define OMPNAMES_TOOL_OBJECT_LINKING_DEVICEUSES_H

#include "object/Catalog.h"
#include "llvm/ADT/MapVector.h"

namespace ompnames::object {

/// Variables and functions, each with the most that is done to it.
using Reached = llvm::MapVector<llvm::StringRef, Access>;

/// Whether the plugin has recorded what the file's device code uses.
bool hasFacts(const HostFile &File);

class DeviceUses {
public:
  /// \p Files are one linked file, or the objects of one link.
  explicit DeviceUses(HostFiles Files);

  /// Whether a manifest describes the definition of the kernel or symbol.
  bool describes(llvm::StringRef Name) const;
  /// Whether all those definitions are weak.
  bool isOnlyWeak(llvm::StringRef Name) const;
  /// Whether any unit says this of it.
  bool has(llvm::StringRef Name, CodeSymbol::Flag Flag) const {
    return ByName.lookup(Name).Flags & Flag;
  }

  /// What the manifests show the code of \p Roots to use.
  Reached reachedFrom(llvm::ArrayRef<llvm::StringRef> Roots) const;
  /// The same, but nothing if that leads to code which no manifest describes.
  std::optional<Reached>
  allReachedFrom(llvm::ArrayRef<const Item *> Entries) const;

private:
  using Place = std::pair<const UnitFacts *, const CodeSymbol *>;
  struct Named {
    unsigned Flags = 0;
    /// The one that a link is likeliest to keep.
    Place Definition = {};
  };

  HostFiles Files;
  llvm::DenseMap<llvm::StringRef, Named> ByName;
};

/// A manifest has the host's version of the code, and an image may have lost
/// track of a pointer. So a write is sure only if neither shows mere reading.
Access reconcile(const Reached &Recorded, llvm::StringRef Variable,
                 Access InImage);

/// The name under which a manifest describes the code behind \p Entry.
llvm::StringRef rootOf(const Item &Entry);

} // namespace ompnames::object

#endif
