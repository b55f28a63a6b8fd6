//===- Disagreements.h - Where the host and the device differ -------------===//

#ifndef OMPNAMES_PLUGIN_PAIRING_DISAGREEMENTS_H
#define OMPNAMES_PLUGIN_PAIRING_DISAGREEMENTS_H

#include "core/Compat.h"
#include "core/Job.h"
#include "pairing/Matching.h"

namespace ompnames {

/// Warns of each site without a partner, or with a doubtful one, and explains
/// all pairs if asked to. \p RegionAt describes a region that \p Pairing got.
void reportPairing(DeviceJob &Device, const Matcher &Pairing,
                   llvm::function_ref<Site(size_t)> RegionAt);

/// For the regions that the device never saw. The module has its final names.
void addStubs(llvm::Module &Code, DeviceJob &Device);

} // namespace ompnames

#endif
