//===- DeviceImage.h - The code for one device ----------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_DEVICEIMAGE_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_DEVICEIMAGE_H

#include "object/format/Containers.h"
#include "object/format/Symbol.h"
#include "ompnames/Resources.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace ompnames::object {

enum class ImageFormat { Elf, Bitcode, Ptx, Unknown };

/// GCC pairs host and device by position, so an image comes with lists.
struct PositionalTables {
  /// Address is 0 in PTX.
  std::vector<Symbol> Kernels;
  /// Empty for gcn, which has just the count.
  std::vector<llvm::StringRef> VariableNames;
  uint64_t VariableCount = 0;
  uint64_t IndirectFunctionCount = 0;
};

struct DeviceImage : PackedCode {
  ImageFormat Format = ImageFormat::Unknown;
  /// False for code that is still to go through a device link.
  bool IsLinked = false;
  /// The defined ones. Where ELF sections have no addresses of their own, as
  /// in an object or a cubin, Address is an offset in Bytes.
  std::vector<Symbol> Symbols;
  /// The symbols that it needs from elsewhere, and those that it can do
  /// without.
  std::vector<llvm::StringRef> Undefined, Optional;
  /// Indices into Symbols. Static variables of two units may share a name.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<unsigned, 1>> ByName;
  /// Whether local symbols are gone.
  bool IsStripped = false;
  std::optional<PositionalTables> Positions;

  const Symbol *find(llvm::StringRef Name) const;
  std::string target() const { return Device.str(); }
};

/// Takes the target from the code itself where \p Code does not name it.
DeviceImage readDeviceImage(const PackedCode &Code, ReadGuard &Guard);

/// By kernel. Empty unless \p Image is ELF, for AMD or NVIDIA, and intact.
llvm::StringMap<Resources> readResources(const DeviceImage &Image);

} // namespace ompnames::object

#endif
