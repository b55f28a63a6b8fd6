//===- GraphHash.h - Hash all that a node of a cyclic graph reaches -------===//
//
// Code refers to other code, and may do so in a cycle:
//
//   static int even(int n) { return n ? odd(n - 1) : YES; }
//   static int odd(int n) { return n ? even(n - 1) : 0; }
//
// Both depend on YES, and neither's hash may depend on which was asked for
// first. So each strongly connected component is hashed as a whole, once those
// below it are, and a node's hash is that and its place in the component.
// Nothing recurses, and the cost is linear.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_CODE_GRAPHHASH_H
#define OMPNAMES_CODE_GRAPHHASH_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>

namespace ompnames {

struct HashNode {
  uint64_t Hash = 0;
  unsigned Flags = 0;
  /// Their order counts.
  llvm::SmallVector<HashNode *, 2> Edges;
};

/// Folds into each node that \p Root reaches the hashes and flags of all that
/// it reaches in turn, and drops its edges. So a node is folded only once.
void foldGraph(HashNode &Root);

} // namespace ompnames

#endif
