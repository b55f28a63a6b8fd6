//===- LayoutReporter.h - Report data that a kernel would misread ---------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_LAYOUTREPORTER_H
#define OMPNAMES_PLUGIN_LAYOUTS_LAYOUTREPORTER_H

#include "layouts/RegionGuard.h"
#include "layouts/Uses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <unordered_map>

namespace ompnames {

/// The index among the host's sites of each variable and indirect function.
using PairedGlobals = llvm::MapVector<const clang::DeclaratorDecl *, size_t>;

class LayoutReporter {
public:
  LayoutReporter(DeviceJob &Device, RegionGuard &Sides, UseFinder &Finder,
                 const PairedGlobals &Globals,
                 llvm::ArrayRef<const Uses *> AllCode);

  /// Reports at most one difference. \p Own is what the region itself uses.
  void checkRegion(const Site &Host,
                   const clang::OMPExecutableDirective &Directive,
                   const Uses &Own);

  /// For what only other units' regions may reach.
  void checkGlobals();

private:
  /// Where device code first depends on each member and record, and how.
  struct Dependence {
    Reliance On;
    llvm::SetVector<const clang::VarDecl *> Variables;
    llvm::DenseMap<const void *, clang::SourceLocation> FirstUse;
  };
  struct Suspect {
    const Site *Host;
    ShapePair Shapes;
    /// Whether a region that uses it has `allow(layout)`.
    bool IsAllowed = false;
  };

  ShapePair castTarget(clang::QualType Type);
  /// Whether any device code depends on a difference behind \p Root. Only then
  /// is it worth finding out what each region depends on.
  bool matters(ShapePair Root, bool NeedsSize);
  Dependence dependenceOf(llvm::ArrayRef<const Uses *> Code);
  bool checkGlobal(const clang::DeclaratorDecl &Global, const Dependence &Used,
                   const Site *Region);
  bool report(const Site &At, llvm::StringRef Root,
              const LayoutDifference &Found, const Dependence &Used);

  DeviceJob &Device;
  UseFinder &Finder;
  RegionGuard &Sides;
  ShapeBuilder &Shapes = Sides.Shapes;
  LayoutCheck &Check = Sides.Check;
  /// The globals in which anything differs, until they are reported.
  llvm::MapVector<const clang::DeclaratorDecl *, Suspect> Suspects;
  bool MayBeBehindCast = false;
  std::unordered_map<uint64_t, unsigned> CastTargetsOnHost;
  llvm::ArrayRef<const Uses *> AllCode;
  std::optional<Dependence> OfAllCode;
  std::array<llvm::DenseMap<ShapePair, bool>, 2> Matters;
};

} // namespace ompnames

#endif
