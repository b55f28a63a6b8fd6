//===- Containers.h - The wrappers around Clang's device code -------------===//
//
// Clang 14 uses bundles: a section for each target in an ELF object, or a file
// with a directory for LTO. Later versions use offload binaries. LLVM 14 has no
// reader for those, the later ones trust their offsets, and each writes only
// its own version.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_CONTAINERS_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_CONTAINERS_H

#include "object/format/ClangAbi.h"
#include "object/format/ReadGuard.h"
#include "object/format/Target.h"
#include <map>
#include <vector>

namespace ompnames::object {

/// An object file, a linked file or bitcode for one device.
struct PackedCode {
  /// Empty where the wrapper does not say.
  Target Device;
  llvm::StringRef Bytes;
  /// False for CUDA, HIP and SYCL.
  bool IsOpenMP = true;
  /// What an offload binary says of it: the kind of file, and the keys and
  /// values that steer the device link.
  uint16_t ImageKind = 1;
  uint32_t Flags = 0;
  std::map<llvm::StringRef, llvm::StringRef> Properties = {};
};

/// Marks a piece of a library from release 0.2 that is no device code.
inline constexpr llvm::StringLiteral TripwireProperty = "ompnames-tripwire";

/// Defined by a library that a program can't have twice, and by each that it is
/// joined into. A link that takes two of those fails, and shows this name.
inline constexpr llvm::StringLiteral GuardPrefix =
    "__ompnames_give_one_dlink_all_libraries_that_hold_";
/// With the name of a device symbol that a program can't have in two images.
inline constexpr llvm::StringLiteral SymbolGuardPrefix =
    "__ompnames_give_one_dlink_all_libraries_that_hold_the_symbol_";

// Stored libraries are recognised by these, so their spellings stay.

/// With a library's ID, the function that registers its images. Each member
/// that has code in them refers to it.
inline constexpr llvm::StringLiteral RegistrarPrefix = "__ompnames_library_";
/// In the member that defines it: one byte, if the library's calls of the
/// OpenMP runtime can't reach GCC's.
inline constexpr llvm::StringLiteral BoundSection = ".ompnames.bound";
/// In a member, unless the library is closed: its unlinked device code.
inline constexpr llvm::StringLiteral KeptCodeSection = ".ompnames.code";
/// In a closed library's member, in place of that: what the code has of symbols
/// that other objects may have too.
inline constexpr llvm::StringLiteral RolesSection = ".ompnames.roles";

bool isOffloadBinary(llvm::StringRef Bytes);

/// The code in a run of offload binaries, such as a whole section.
std::vector<PackedCode> unpackOffloadBinaries(llvm::StringRef Bytes,
                                              ReadGuard &Guard);

/// If \p Image is the inside of an offload binary in \p File, finds that
/// binary, which names the target.
std::optional<PackedCode> findEnclosingBinary(llvm::StringRef File,
                                              llvm::StringRef Image);

std::string packOffloadBinary(const PackedCode &Code);

/// \p Id is like openmp-nvptx64-nvidia-cuda-sm_80. Nothing for the host's part.
std::optional<PackedCode> unpackBundle(llvm::StringRef Id,
                                       llvm::StringRef Bytes);
std::string deviceBundleId(const Target &Device);
std::string hostBundleId(llvm::StringRef Triple);

struct BundleFile {
  llvm::StringRef Host;
  std::vector<PackedCode> Devices;
};

BundleFile unpackBundleFile(llvm::StringRef Bytes, ReadGuard &Guard);

} // namespace ompnames::object

#endif
