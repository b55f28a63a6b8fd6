//===- DeviceNaming.h - Give a device's module the host's names -----------===//

#ifndef OMPNAMES_PLUGIN_IR_DEVICENAMING_H
#define OMPNAMES_PLUGIN_IR_DEVICENAMING_H

#include "Job.h"

namespace ompnames {

void nameDeviceModule(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
