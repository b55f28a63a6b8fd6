//===- Stubs.h - Kernels for regions that the device never saw ------------===//
//
// The runtime refuses a whole image that lacks one of the host's kernels, or
// pairs the rest wrongly. A stub keeps the other regions working, and stops the
// program if it is launched itself.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_PAIRING_STUBS_H
#define OMPNAMES_PLUGIN_PAIRING_STUBS_H

#include "core/Job.h"

namespace ompnames {

/// The module has its final names.
void addStubs(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
