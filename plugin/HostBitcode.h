//===- HostBitcode.h - The host's IR file, as the device compile sees it --===//
//
// Before it parses anything, a device compile loads the host's IR to learn the
// keys of the regions. We take only the handoff from that file, and give Clang
// a tiny one that holds the keys in their transient form.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_HOSTBITCODE_H
#define OMPNAMES_PLUGIN_HOSTBITCODE_H

#include "core/Job.h"
#include "llvm/Support/FileSystem.h"

namespace ompnames {

void attachHandoff(llvm::Module &HostCode, const Handoff &Host);

/// Fills in what \p Device knows of the host. Returns false if the host was
/// compiled without the plugin.
llvm::Expected<bool> readHostBitcode(llvm::StringRef Path, DeviceJob &Device);

llvm::Expected<llvm::sys::fs::TempFile>
writeTransientKeys(const DeviceJob &Device);

} // namespace ompnames

#endif
