//===- IrHash.h - Tell whether two pieces of IR are the same --------------===//
//
// Two bodies hash alike if they do the same, step for step. The names of values
// and types don't count, nor do hints to the optimiser: attributes, alignment
// and metadata. What a reference to a global stands for depends on the
// question, and so is left to a subclass.
//
// Flang's names rest on the order of the fields. A field is left out where it
// has its usual value, so that one more renames nothing.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_CODE_IRHASH_H
#define OMPNAMES_CODE_IRHASH_H

#include "ompnames/Hasher.h"
#include "ompnames/code/GraphHash.h"
#include "llvm/IR/Function.h"
#include <map>

namespace ompnames {

class IrHasher {
public:
  virtual ~IrHasher() = default;

protected:
  virtual void addReference(const llvm::GlobalValue &Global) = 0;
  /// By default, all but what -g adds.
  virtual bool counts(const llvm::Instruction &Step) const;
  virtual void addInstruction(const llvm::Instruction &Step);
  virtual void addOperands(const llvm::Instruction &Step);
  virtual void addData(llvm::StringRef Bytes) { Fields.add(Bytes); }

  void addBody(const llvm::Function &Body);
  void addValue(const llvm::Value &Operand);
  uint64_t hashOfType(const llvm::Type &Whole);
  /// Gives the hash of what was added, and starts anew.
  uint64_t takeHash() { return std::exchange(Fields, {}).finish(); }

  Hasher Fields;
  /// The places of the last body's arguments, blocks and instructions.
  llvm::DenseMap<const llvm::Value *, unsigned> Locals;

private:
  void addHiddenOperands(const llvm::Instruction &Step);
  void addConstant(const llvm::Constant &Fixed);

  llvm::DenseMap<const llvm::Type *, uint64_t> Types;
};

/// Hashes code with all that it reaches, and each global once.
class ReachHasher : protected IrHasher {
protected:
  /// Adds what \p Global stands for: its name, its definition, or nothing.
  virtual void addGlobal(const llvm::GlobalValue &Global) = 0;
  void addDefinition(const llvm::GlobalValue &Global);
  /// Of what \p AddRoots adds, with the flags of all that this reaches.
  HashNode hashReach(llvm::function_ref<void()> AddRoots);

  HashNode *Current = nullptr;

private:
  void addReference(const llvm::GlobalValue &Global) final;

  std::map<const llvm::GlobalValue *, HashNode> Nodes;
  llvm::SmallVector<const llvm::GlobalValue *> Waiting;
};

/// Whether all \p Bodies do the same, as do the local functions that they use.
/// Variables don't count: each has its own positions and counters.
bool areSameCode(llvm::ArrayRef<const llvm::Function *> Bodies);

} // namespace ompnames

#endif
