//===- DeviceVariables.h - Finish what layouts/MissingVariables.h began
//-------===//
//
// A constant that the plugin supplies may point to what only the host has:
//
//   int *const counters[] = {&calls};
//   ... if (trace) ++*counters[k]; ...          // trace is 0 in a kernel
//
// So such a table lives only as long as a use of it does. Where one is left,
// stock Clang's link fails too.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_DEVICEVARIABLES_H
#define OMPNAMES_PLUGIN_LAYOUTS_DEVICEVARIABLES_H

#include "core/Job.h"

namespace ompnames {

/// For the module as code generation left it.
void settleVariables(llvm::Module &Code, DeviceJob &Device);

/// For the module as the link will get it.
void warnOfMissingVariables(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
