//===- SameCode.h - Compare the emissions of one directive ----------------===//
//
// Clang emits a region once for each variant of a constructor, and for each of
// a function's target_clones. Those can share a kernel. But a vendor's Clang
// may make two different kernels of one directive, as ROCm's does for a scan.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_SAMECODE_H
#define OMPNAMES_PLUGIN_NAMING_SAMECODE_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace ompnames {

/// Whether all \p Bodies have the same instructions, as do the local functions
/// that they use. Attributes, metadata and names of local symbols don't count.
bool areSameCode(llvm::ArrayRef<const llvm::Function *> Bodies);

} // namespace ompnames

#endif
