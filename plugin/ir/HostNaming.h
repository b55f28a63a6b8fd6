//===- HostNaming.h - Give the host's module its final names --------------===//

#ifndef OMPNAMES_PLUGIN_IR_HOSTNAMING_H
#define OMPNAMES_PLUGIN_IR_HOSTNAMING_H

#include "Job.h"

namespace ompnames {

void nameHostModule(llvm::Module &Code, HostJob &Host);

} // namespace ompnames

#endif
