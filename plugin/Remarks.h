//===- Remarks.h - What the option `remarks` prints -----------------------===//

#ifndef OMPNAMES_PLUGIN_REMARKS_H
#define OMPNAMES_PLUGIN_REMARKS_H

#include "core/Job.h"
#include "naming/Scheme.h"
#include "pairing/Matching.h"

namespace ompnames {

/// Prints a region's name and what went into it.
void remarkOnName(HostJob &Host, size_t SiteIndex, const KernelName &Name,
                  const Scheme &Names, llvm::StringRef StrongUser);

void remarkOnPairing(DeviceJob &Device, const SourceTrace &Region,
                     const Pair *Found);

} // namespace ompnames

#endif
