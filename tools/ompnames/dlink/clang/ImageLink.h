//===- ImageLink.h - Have Clang link one device image ---------------------===//
//
// Clang's driver knows the tools, the device runtime and the flags for each
// target and version, but links device code only on the way to a host binary.
// So it is given objects that hold device code and nothing else, links them
// into a shared library, and the image is taken out of that library.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_IMAGELINK_H
#define OMPNAMES_TOOL_DLINK_CLANG_IMAGELINK_H

#include "dlink/Library.h"

namespace ompnames::dlink {

struct Image {
  Target Device;
  /// As Clang embeds it: perhaps inside an offload binary.
  std::string Bytes;
  /// Where the device's own file lies in Bytes.
  size_t FileOffset = 0;
  size_t FileSize = 0;

  llvm::StringRef file() const {
    return llvm::StringRef(Bytes).substr(FileOffset, FileSize);
  }
};

/// The pieces of \p Input that go into \p Image.
std::vector<const DeviceImage *> codeFor(const Member &Input,
                                         const Target &Image);

/// Have the driver link for \p Device.
Command targetFlags(const Clang &Compiler, const Target &Device,
                    bool HasBitcode);

/// Links the code of the members whose LinkedInto has \p Device, in order.
llvm::Expected<Image> linkImage(const Clang &Compiler, const Target &Device,
                                const Contents &Inputs, const Request &Wanted);

} // namespace ompnames::dlink

#endif
