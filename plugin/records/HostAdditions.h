//===- HostAdditions.h - What the host compile adds to stock output -------===//

#ifndef OMPNAMES_PLUGIN_RECORDS_HOSTADDITIONS_H
#define OMPNAMES_PLUGIN_RECORDS_HOSTADDITIONS_H

#include "core/Compat.h"
#include "core/Job.h"

namespace ompnames {

/// Records the site of each offload entry. The module has its final names.
void addManifest(llvm::Module &Code, const HostJob &Host, std::string UnitId,
                 uint64_t UnitHash);

/// If the module has offload entries, adds a constructor that calls a function
/// which only `ompnames dlink` defines.
void addAnchor(llvm::Module &Code, uint64_t UnitHash);

} // namespace ompnames

#endif
