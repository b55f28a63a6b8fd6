//===- SharedLaunch.h - One kernel for a variable that libraries share ----===//
//
// A program and its libraries each have an image, with a copy of a header's
// device variable. The copies stay one only if all launch the same image's
// kernel. An exported region ID sees to that while the names agree, but:
//
//   inline int next() {
//   #pragma omp target
//     { assert(count >= 0); ++count; }     // the library has -DNDEBUG
//   }
//
// So such a launch also looks up a symbol that doesn't depend on the code. If
// the loader finds that in another file, it launches that file's kernel, as
// with stock Clang. Within one file, each unit launches its own.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_SHAREDLAUNCH_H
#define OMPNAMES_PLUGIN_NAMING_SHAREDLAUNCH_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace ompnames {

/// \p Identities has one for each kind of device, or none.
void shareLaunches(llvm::GlobalVariable &RegionId,
                   llvm::ArrayRef<uint64_t> Identities);

} // namespace ompnames

#endif
