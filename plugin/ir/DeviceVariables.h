//===- DeviceVariables.h - Finish what ast/MissingVariables.h began -------===//
//
// A constant that the plugin supplies may point to what only the host has:
//
//   void count(double) { ++calls; }                 // not for the device
//   void (*const sinks[])(double) = {count};
//   ... if (trace) sinks[k](x); ...                 // trace is 0 in a kernel
//
// So the table, and each function that only the table brings, lives only as
// long as a use of the table does. Where one is left, stock Clang's link fails
// too.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_IR_DEVICEVARIABLES_H
#define OMPNAMES_PLUGIN_IR_DEVICEVARIABLES_H

#include "Job.h"

namespace ompnames {

/// For the module as code generation left it.
void settleVariables(llvm::Module &Code, DeviceJob &Device);

/// For the module as the link will get it.
void warnOfMissingVariables(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
