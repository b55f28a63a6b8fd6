//===- IrHash.h - Hash a region's IR, and all that it reaches -------------===//
//
// The text of a region doesn't say what it does: `x = x / 4` depends on a kind
// from a macro, a module or a flag. The host's IR does, before any pass has
// run.
//
// Positions and paths are left out, and so are the names that Flang makes up,
// which it numbers through the whole file.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_IRHASH_H
#define OMPNAMES_PLUGIN_FLANG_IRHASH_H

#include "hashing/GraphHash.h"
#include "ompnames/Hasher.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Function.h"
#include <map>

namespace ompnames {

class IrHasher {
public:
  enum Flag : unsigned {
    UsesExportedVariable = 1,
    /// A saved variable, or what another unit or a pointer supplies.
    MayDifferByLibrary = 2,
  };

  explicit IrHasher(const llvm::Triple &Host) : Library(Host) {}

  /// \p Id is null if the region has no kernel.
  HashNode hashRegion(const llvm::Function &Body, const llvm::GlobalValue *Id);

private:
  bool isOfRuntime(const llvm::GlobalValue &Global) const;
  void addLaunch(const llvm::CallBase &Launch);
  void addGlobal(const llvm::GlobalValue &Global);
  void addBody(const llvm::Function &Body);
  void addInstruction(const llvm::Instruction &Step);
  void addHiddenOperands(const llvm::Instruction &Step);
  void addValue(const llvm::Value &Operand);
  uint64_t hashOfType(const llvm::Type &Whole);

  llvm::TargetLibraryInfoImpl Library;
  std::map<const llvm::GlobalValue *, HashNode> Nodes;
  std::vector<const llvm::GlobalValue *> Waiting;
  llvm::DenseMap<const llvm::Type *, uint64_t> Types;
  /// These three are of the node that is being made.
  HashNode *Current = nullptr;
  Hasher Fields;
  llvm::DenseMap<const llvm::Value *, unsigned> Locals;
};

} // namespace ompnames

#endif
