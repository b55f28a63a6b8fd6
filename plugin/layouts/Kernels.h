//===- Kernels.h - Finish in the IR what this folder began in the AST -----===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_KERNELS_H
#define OMPNAMES_PLUGIN_LAYOUTS_KERNELS_H

#include "core/Compat.h"
#include "core/Job.h"

namespace ompnames {

/// On the host: the functions' static variables that its own code may change.
std::vector<std::pair<std::string, Access>>
findChangedStatics(const llvm::Module &Code);

/// For the module as code generation left it, with the final names.
void settleKernels(llvm::Module &Code, DeviceJob &Device);
void settleVariables(llvm::Module &Code, DeviceJob &Device);

/// For the module as the link will get it.
void markMisreads(llvm::Module &Code, const DeviceJob &Device);
void warnOfMissingVariables(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
