//===- Workers.h - Run tasks in copies of this process --------------------===//
//
// Threads could share neither the module nor the linker's passes. And whatever
// goes wrong in a child leaves the linker able to go on by itself.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LINK_WORKERS_H
#define OMPNAMES_PLUGIN_LINK_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstddef>

namespace ompnames::relink {

/// A task leaves its result in a file. None starts after one has failed. With
/// no \p Jobs, there is one for each processor.
void runInChildren(size_t Count, unsigned Jobs,
                   llvm::function_ref<bool(size_t)> Task);

} // namespace ompnames::relink

#endif
