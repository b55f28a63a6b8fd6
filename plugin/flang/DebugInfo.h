//===- DebugInfo.h - Make Flang's debug information reproducible ----------===//

#ifndef OMPNAMES_PLUGIN_FLANG_DEBUGINFO_H
#define OMPNAMES_PLUGIN_FLANG_DEBUGINFO_H

#include "core/Paths.h"

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

void settleDebugInfo(llvm::Module &Code, const Paths &Files);

} // namespace ompnames

#endif
