//===- DeviceState.h - Which objects must share one image -----------------===//
//
// An image is closed: its kernels can't call into another, or share a variable
// with it. The host has one of each symbol all the same, so two objects that
// have one in common behave as their source says only in one image:
//
//   inline int next() { static int count; return ++count; }   // in a.o and b.o
//
// This is the one model of such ties. `dlink` joins libraries by it, and
// `verify` reports the ties that cross from one image to another.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_DEVICESTATE_H
#define OMPNAMES_TOOL_OBJECT_LINKING_DEVICESTATE_H

#include "object/HostFile.h"
#include "llvm/ADT/MapVector.h"

namespace ompnames::object {

/// What an object's device code has to do with a symbol.
enum class Role {
  Needs,
  /// It refers to it weakly.
  MayUse,
  /// Of inline code or a constant, of which any copy will do.
  Copies,
  /// Its definition is weak in the device code alone, as PTX has inline code.
  MayYield,
  /// It has a weak definition.
  Yields,
  Defines,
  /// It defines a variable, or a function that leads to its static variables.
  Owns,
  /// It has a copy of an inline or template variable, or of a local static.
  SharesVariable,
  /// It has the pointer to a `link` or unified-memory variable.
  Points,
};

struct DeviceShare {
  /// Stands for its device-linked library; empty for a link's own image.
  llvm::StringRef Library;
  llvm::MapVector<llvm::StringRef, Role> Roles;
  /// PTX is not read for functions, and a closed library's member from before
  /// release 0.3 has no roles.
  bool MayHaveMore = false;

  bool mayHave(llvm::StringRef Name) const {
    auto Found = Roles.find(Name);
    return MayHaveMore ||
           (Found != Roles.end() && Found->second != Role::Needs);
  }
};

/// The registrar of the library that \p File belongs to. One that registers
/// itself, as GCC's library and an object from `clang -r` do, goes by its name.
llvm::StringRef libraryOf(const HostFile &File);

/// Of an object, or of a member of any library. It refers to the file's bytes.
DeviceShare readDeviceShare(const HostFile &File, ReadGuard &Guard);

/// The contents of RolesSection.
std::string encodeRoles(const DeviceShare &Share);

inline bool isDefinition(Role Part) {
  return Part != Role::Needs && Part != Role::MayUse;
}

enum class Reason {
  /// One object needs what another defines. Any one definition will do.
  Use,
  /// The host keeps one of several definitions, and so must the device.
  Override,
  Variable,
  Pointer,
};

struct SharedSymbol {
  llvm::StringRef Name;
  Reason Why = Reason::Use;
  /// Indexes of the objects, in their order.
  llvm::SmallVector<std::pair<size_t, Role>, 2> Holders = {};
};

/// The symbols by which \p Objects depend on being in one image.
std::vector<SharedSymbol>
findSharedSymbols(llvm::ArrayRef<const DeviceShare *> Objects);

/// Whether the code of \p Image mentions \p Variable. That shows only in an ELF
/// object and in a linked image for x86-64.
std::optional<bool> isMentioned(const DeviceImage &Image,
                                const Symbol &Variable);

} // namespace ompnames::object

#endif
