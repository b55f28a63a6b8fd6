//===- Positions.h - What the runtime says of a launch --------------------===//
//
// A launch's first argument leads to ";file;function;line;column;;". The
// runtime's profile calls the kernel "function;line", which is the same for all
// the kernels of a library's `forall`.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AUTHORS_POSITIONS_H
#define OMPNAMES_PLUGIN_AUTHORS_POSITIONS_H

#include "ompnames/Manifest.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace ompnames {

/// Has each launch of \p RegionId report the title and the line of \p Kernel.
void showAsWritten(llvm::GlobalVariable &RegionId, const KernelDetails &Kernel,
                   const SourcePoint &Site);

} // namespace ompnames

#endif
