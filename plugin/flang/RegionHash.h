//===- RegionHash.h - Hash a region's IR, and all that it reaches ---------===//
//
// The text of a region doesn't say what it does: `x = x / 4` depends on a kind
// from a macro, a module or a flag. The host's IR does, before any pass has
// run. Its version of the region lacks the clauses, which variables it is
// given, and the bounds of a combined construct's loop. Those are in the code
// that computes the launch's arguments.
//
// Positions and paths are left out, and so are the names that Flang makes up,
// which it numbers through the whole file.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_REGIONHASH_H
#define OMPNAMES_PLUGIN_FLANG_REGIONHASH_H

#include "ompnames/code/IrHash.h"

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace ompnames {

struct RegionFacts {
  uint64_t Code = 0;
  /// Of the sizes and the kinds of its maps, which -O doesn't change.
  uint64_t Maps = 0;
  /// Where its local variables stand among the procedure's. The IR has names
  /// only for those in a `map` clause.
  uint64_t Places = 0;
  bool CallsPointer = false;
};

class RegionHasher : ReachHasher {
public:
  /// Only a call through a pointer reaches a type's bound procedures.
  explicit RegionHasher(bool FollowsBindings)
      : FollowsBindings(FollowsBindings) {}

  /// \p Id is null if the region has no kernel.
  RegionFacts hashRegion(const llvm::Function &Body,
                         const llvm::GlobalValue *Id);

private:
  void addLaunch(const llvm::Instruction &Launch);
  void addSteps();
  void addWritesTo(const llvm::Value &Memory);
  void addPlaces();
  void follow(const llvm::Value &Operand);
  void addGlobal(const llvm::GlobalValue &Global) override;
  bool counts(const llvm::Instruction &Step) const override;
  void addOperands(const llvm::Instruction &Step) override;

  bool FollowsBindings;
  llvm::DenseMap<const llvm::Value *, unsigned> Places;
  /// These three are of the region that is being hashed.
  RegionFacts Facts;
  std::vector<const llvm::Value *> Steps;
  std::vector<const llvm::AllocaInst *> Variables;
};

} // namespace ompnames

#endif
