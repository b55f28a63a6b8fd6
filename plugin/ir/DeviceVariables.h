//===- DeviceVariables.h - Finish what ast/MissingVariables.h began -------===//

#ifndef OMPNAMES_PLUGIN_IR_DEVICEVARIABLES_H
#define OMPNAMES_PLUGIN_IR_DEVICEVARIABLES_H

#include "Job.h"

namespace ompnames {

/// Only the IR knows which uses are left once constants are folded.
void settleVariables(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
