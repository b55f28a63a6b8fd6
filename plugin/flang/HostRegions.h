//===- HostRegions.h - Name the regions of the host's module --------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_HOSTREGIONS_H
#define OMPNAMES_PLUGIN_FLANG_HOSTREGIONS_H

#include "flang/FlangJob.h"
#include "flang/Renaming.h"

namespace ompnames {

/// A manifest is written as assembly, and Flang sets up no parser for that.
/// Returns false if it has none to set up.
bool enableAssembly(const llvm::Module &Code);

/// Chooses the names, hides the region IDs and adds the manifest. The module
/// keeps Flang's names until the result is applied.
Renaming nameRegions(llvm::Module &Code, const FlangJob &Job,
                     const Paths &Files);

} // namespace ompnames

#endif
