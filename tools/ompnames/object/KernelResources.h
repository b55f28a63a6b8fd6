//===- KernelResources.h - Each kernel's resources in its GPU images ------===//

#ifndef OMPNAMES_TOOL_OBJECT_KERNELRESOURCES_H
#define OMPNAMES_TOOL_OBJECT_KERNELRESOURCES_H

#include "object/Catalog.h"

namespace ompnames::object {

struct ImageResources {
  /// The kernel's own file, or the member of its library that has the images.
  const HostFile *Holder;
  unsigned Image;
  Resources Used;
};

class KernelResources {
public:
  explicit KernelResources(const HostFiles &Files);

  /// One for each linked GPU image that has \p Kernel.
  std::vector<ImageResources> of(const Item &Kernel);

private:
  /// By a member of a library from dlink.
  llvm::DenseMap<const HostFile *, const HostFile *> Holders;
  std::map<const DeviceImage *, llvm::StringMap<Resources>> Read;
};

} // namespace ompnames::object

#endif
