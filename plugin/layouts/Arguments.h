//===- Arguments.h - Compare a kernel's arguments with the host's ---------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_ARGUMENTS_H
#define OMPNAMES_PLUGIN_LAYOUTS_ARGUMENTS_H

#include "core/Job.h"
#include "layouts/LayoutCheck.h"

namespace ompnames {

/// Whether a kernel takes the variables that the host passes, in their order
/// and in the same way. Reports it if not.
bool checkArguments(DeviceJob &Device, const Site &Host,
                    llvm::ArrayRef<Capture> Captures, LayoutCheck &Check);

void noteCaptures(Diagnostics &Report, const Capture &OnHost,
                  const Capture &OnDevice);

} // namespace ompnames

#endif
