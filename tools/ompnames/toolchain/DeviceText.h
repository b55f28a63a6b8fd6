//===- DeviceText.h - Hash what a compile's devices will see --------------===//
//
// A compiler cache keys an object by what `clang -E` prints, which is the
// host's text alone. After an edit under `#ifdef __NVPTX__` it gives the old
// object.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_DEVICETEXT_H
#define OMPNAMES_TOOL_TOOLCHAIN_DEVICETEXT_H

#include "toolchain/CompileCommand.h"

namespace ompnames {

/// Runs each device's preprocessor. Empty if the command has no device compile.
llvm::Expected<std::string> hashDeviceText(const CompileCommand &Compile);

} // namespace ompnames

#endif
