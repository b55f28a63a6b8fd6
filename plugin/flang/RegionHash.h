//===- RegionHash.h - Hash a region's IR, and all that it reaches ---------===//
//
// The text of a region doesn't say what it does: `x = x / 4` depends on a kind
// from a macro, a module or a flag. The host's IR does, before any pass has
// run.
//
// Positions and paths are left out, and so are the names that Flang makes up,
// which it numbers through the whole file.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_REGIONHASH_H
#define OMPNAMES_PLUGIN_FLANG_REGIONHASH_H

#include "ompnames/code/IrHash.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace ompnames {

class RegionHasher : ReachHasher {
public:
  enum Flag : unsigned {
    UsesExportedVariable = 1,
    /// A saved variable, or what another unit or a pointer supplies.
    MayDifferByLibrary = 2,
  };

  explicit RegionHasher(const llvm::Triple &Host) : Library(Host) {}

  /// \p Id is null if the region has no kernel.
  HashNode hashRegion(const llvm::Function &Body, const llvm::GlobalValue *Id);

private:
  bool isOfRuntime(const llvm::GlobalValue &Global) const;
  void addLaunch(const llvm::CallBase &Launch);
  void addGlobal(const llvm::GlobalValue &Global) override;
  void addOperands(const llvm::Instruction &Step) override;

  llvm::TargetLibraryInfoImpl Library;
};

} // namespace ompnames

#endif
