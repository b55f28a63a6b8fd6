//===- HostNaming.h - Give the host's module its final names --------------===//

#ifndef OMPNAMES_PLUGIN_HOSTNAMING_H
#define OMPNAMES_PLUGIN_HOSTNAMING_H

#include "core/Job.h"

namespace ompnames {

void nameHostModule(llvm::Module &Code, HostJob &Host);

} // namespace ompnames

#endif
