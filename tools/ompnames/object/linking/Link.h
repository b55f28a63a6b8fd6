//===- Link.h - Objects and archives, as a linker takes them --------------===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_LINK_H
#define OMPNAMES_TOOL_OBJECT_LINKING_LINK_H

#include "object/HostFile.h"

namespace ompnames::object {

class Link {
public:
  /// \p Files are in the order of the link, with or without offloading. Unless
  /// an object defines main, other code is to come, and every member counts.
  explicit Link(const HostFiles &Files, HostFiles Shared = {});

  /// Those that offload, taken or not.
  const HostFiles &offloading() const { return Offloading; }
  const HostFiles &taken() const { return Taken; }
  const HostFiles &sharedLibraries() const { return Shared; }
  bool takes(const HostFile &File) const { return !Left.count(&File); }

  /// The file whose definition of \p Name the link keeps, or null.
  const HostFile *definer(llvm::StringRef Name) const {
    return Kept.lookup(Name).File;
  }
  Linkage linkageOf(llvm::StringRef Name) const {
    return Kept.lookup(Name).Link;
  }

private:
  struct Definition {
    const HostFile *File = nullptr;
    Linkage Link = Linkage::Undefined;
  };

  void leaveUnneededMembers(const HostFiles &Files);

  HostFiles Offloading, Taken, Shared;
  llvm::DenseSet<const HostFile *> Left;
  llvm::DenseMap<llvm::StringRef, Definition> Kept;
};

} // namespace ompnames::object

#endif
