//===- Resources.h - What each kernel of a GPU image takes ----------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_RESOURCES_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_RESOURCES_H

#include "object/format/DeviceImage.h"
#include "ompnames/Resources.h"
#include "llvm/ADT/StringMap.h"

namespace ompnames::object {

/// By kernel. Empty unless \p Image is ELF, for AMD or NVIDIA, and intact.
llvm::StringMap<Resources> readResources(const DeviceImage &Image);

} // namespace ompnames::object

#endif
