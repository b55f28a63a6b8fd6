//===- DeviceCode.h - Device code inside a host object --------------------===//
//
// Clang 14 gives each target a section, with the target in the section's name.
// Later versions put records called offload binaries into .llvm.offloading.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_DEVICECODE_H
#define OMPNAMES_TOOL_DLINK_DEVICECODE_H

#include "dlink/ElfObject.h"
#include "dlink/Target.h"

namespace ompnames::dlink {

/// An object file or bitcode for one device.
struct DeviceCode {
  Target Device;
  llvm::StringRef Bytes;
  /// What an offload binary says of it: the kind of file, and the keys and
  /// values that steer the device link.
  uint16_t ImageKind = 1;
  uint32_t Flags = 0;
  std::map<llvm::StringRef, llvm::StringRef> Properties;
};

/// Whether \p Section is for the device link alone.
bool holdsDeviceCode(const ElfObject::Section &Section);

llvm::Expected<std::vector<DeviceCode>> readDeviceCode(const ElfObject &Host);

/// Reads the offload binary at the start of \p Bytes, and drops it from there.
llvm::Expected<DeviceCode> takeOffloadBinary(llvm::StringRef &Bytes);

/// An object like \p Host with nothing in it but \p Code, labelled as code for
/// \p Image in the way that Clang \p ClangMajor expects.
std::string packForDeviceLink(const ElfObject &Host, const DeviceCode &Code,
                              const Target &Image, llvm::StringRef HostTriple,
                              unsigned ClangMajor);

} // namespace ompnames::dlink

#endif
