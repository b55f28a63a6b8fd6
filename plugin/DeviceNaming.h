//===- DeviceNaming.h - Give a device's module the host's names -----------===//

#ifndef OMPNAMES_PLUGIN_DEVICENAMING_H
#define OMPNAMES_PLUGIN_DEVICENAMING_H

#include "core/Job.h"

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

void nameDeviceModule(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
