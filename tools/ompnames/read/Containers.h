//===- Containers.h - The wrappers around Clang's device code -------------===//
//
// Clang 14 uses bundles: a section for each target in an ELF object, or a file
// with a directory for LTO. Later versions use offload binaries. LLVM 14 has no
// reader for those, and the later ones trust their offsets.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_READ_CONTAINERS_H
#define OMPNAMES_TOOL_READ_CONTAINERS_H

#include "read/ClangNames.h"
#include "read/Guard.h"
#include <optional>
#include <vector>

namespace ompnames::inspect {

struct PackedCode {
  /// Empty where the wrapper does not say.
  llvm::StringRef Triple;
  llvm::StringRef Arch;
  llvm::StringRef Bytes;
};

bool isOffloadBinary(llvm::StringRef Bytes);

/// The OpenMP code in a run of offload binaries, such as a whole section.
std::vector<PackedCode> unpackOffloadBinaries(llvm::StringRef Bytes,
                                              Guard &Limits);

/// From Clang 18 on, a registered \p Image is the inside of an offload binary.
/// Finds that binary, which names the target, in \p File.
std::optional<PackedCode> findEnclosingBinary(llvm::StringRef File,
                                              llvm::StringRef Image);

/// The target of a bundle with an ID like openmp-nvptx64-nvidia-cuda-sm_80.
std::optional<PackedCode> unpackBundle(llvm::StringRef Id,
                                       llvm::StringRef Bytes);

struct BundleFile {
  llvm::StringRef Host;
  std::vector<PackedCode> Devices;
};

BundleFile unpackBundleFile(llvm::StringRef Bytes, Guard &Limits);

} // namespace ompnames::inspect

#endif
