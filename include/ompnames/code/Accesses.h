//===- Accesses.h - What unoptimised code does through a pointer ----------===//
//
// Before any pass has run, a write is seldom a store to the variable itself:
//
//   table[i] += 1;     // operator[] spills &table, loads it and returns an
//                      // address, to which the caller stores
//
// This follows such a pointer. Where it loses track, the pointer "escapes".
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_CODE_ACCESSES_H
#define OMPNAMES_CODE_ACCESSES_H

#include "ompnames/Manifest.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace ompnames {

struct Effect {
  Access Most = Access::Read;
  /// Whether the function returns the pointer, so that its callers may do more.
  bool IsReturned = false;

  void add(Effect Other) {
    Most = std::max(Most, Other.Most);
    IsReturned |= Other.IsReturned;
  }
};

class AccessFinder {
public:
  /// Of one operand.
  Effect of(const llvm::Use &Pointer);
  /// Of all its uses.
  Effect of(const llvm::Value &Pointer);

private:
  Effect ofSpill(const llvm::AllocaInst &Slot);
  Effect ofArgument(const llvm::CallBase &Call, unsigned Position);

  llvm::DenseMap<const llvm::Value *, Effect> Effects;
  unsigned Depth = 0;
};

} // namespace ompnames

#endif
