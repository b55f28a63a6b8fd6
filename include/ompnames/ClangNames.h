//===- ClangNames.h - How Clang spells offloading in its output -----------===//
//
// The plugin and the command both take their spellings from here. Which Clang
// uses which is in tools/ompnames/object/format/ClangAbi.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_CLANGNAMES_H
#define OMPNAMES_CLANGNAMES_H

#include "llvm/ADT/StringRef.h"

namespace ompnames {

inline constexpr llvm::StringLiteral KernelPrefix = "__omp_offloading_";

/// A launch refers to the kernel K by the address of the host's .K.region_id.
inline constexpr llvm::StringLiteral RegionIdSuffix = ".region_id";
/// The pointer through which a device reaches a `link` variable.
inline constexpr llvm::StringLiteral ReferencePointerSuffix =
    "_decl_tgt_ref_ptr";
/// The kernels that construct and destroy a device variable.
inline constexpr llvm::StringLiteral ConstructorSuffix = "_ctor";
inline constexpr llvm::StringLiteral DestructorSuffix = "_dtor";
/// The function around a kernel's teams or parallel region, from Clang 17 on.
inline constexpr llvm::StringLiteral OutlinedSuffix = ".omp_outlined";
/// What a GPU's runtime reads before it launches the kernel.
inline constexpr llvm::StringLiteral KernelEnvironmentSuffix =
    "_kernel_environment";
inline constexpr llvm::StringLiteral ExecutionModeSuffix = "_exec_mode";
/// The pointer to the virtual table of a mapped object.
inline constexpr llvm::StringLiteral VirtualTableSuffix = "addr";

inline constexpr llvm::StringLiteral OldEntrySection = "omp_offloading_entries";
inline constexpr llvm::StringLiteral NewEntrySection = "llvm_offload_entries";
/// An entry's symbol is one of these, and then the entry's name.
inline constexpr llvm::StringLiteral OldEntryPrefix = ".omp_offloading.entry.";
inline constexpr llvm::StringLiteral NewEntryPrefix = ".offloading.entry.";
inline constexpr llvm::StringLiteral OldEntryNameSymbol =
    ".omp_offloading.entry_name";

/// The metadata in which the host lists its entries for the device.
inline constexpr llvm::StringLiteral OffloadInfoName = "omp_offload.info";

inline constexpr llvm::StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr llvm::StringLiteral OffloadBinarySection = ".llvm.offloading";
inline constexpr llvm::StringLiteral FatLtoSection = ".llvm.lto";
inline constexpr llvm::StringLiteral LinkedImageSymbol =
    ".omp_offloading.device_image";

inline constexpr llvm::StringLiteral RuntimePrefix = "__tgt_";
inline constexpr llvm::StringLiteral ClangRegister = "__tgt_register_lib";
inline constexpr llvm::StringLiteral ClangRegisterRequires =
    "__tgt_register_requires";
inline constexpr llvm::StringLiteral RequiresConstructor =
    ".omp_offloading.requires_reg";
/// The offload runtime calls this function of libomp at every launch.
inline constexpr llvm::StringLiteral HostRuntimeFunction =
    "omp_get_default_device";
/// Only libomp defines this one, and libgomp doesn't.
inline constexpr llvm::StringLiteral HostRuntimeFork = "__kmpc_fork_call";
inline constexpr llvm::StringLiteral ClangLaunches[] = {
    "__tgt_target_kernel", "__tgt_target_mapper", "__tgt_target_nowait_mapper",
    "__tgt_target_teams_mapper", "__tgt_target_teams_nowait_mapper"};

/// The kernel whose region ID is \p Symbol, or nothing. A suffix, such as those
/// that dlink and LTO add, makes no difference.
inline llvm::StringRef kernelOfRegionId(llvm::StringRef Symbol) {
  if (!Symbol.consume_front(".") ||
      Symbol.take_front(KernelPrefix.size()) != KernelPrefix)
    return {};
  size_t End = Symbol.rfind(RegionIdSuffix);
  return End == llvm::StringRef::npos ? "" : Symbol.take_front(End);
}

/// Whether a function named as a kernel, and then \p Suffix, holds its code.
inline bool isSuffixOfRegionCode(llvm::StringRef Suffix) {
  return Suffix.empty() || Suffix.consume_front("_debug__") ||
         Suffix.consume_front(".omp_") || Suffix.consume_front("_omp_");
}

/// Whether a directive whose text begins with \p Words, as in "omp target
/// teams", makes a kernel.
inline bool beginsRegion(llvm::StringRef Words) {
  auto Takes = [&](llvm::StringRef Word) {
    for (size_t Before = 0; Before != Words.size();) {
      Before = Words.size();
      Words = Words.ltrim(" \t");
      if (Words.consume_front("/*"))
        Words = Words.split("*/").second;
      else if (!Words.consume_front("\\\n"))
        Words.consume_front("\\\r\n");
    }
    return Words.consume_front_insensitive(Word);
  };
  return Takes("omp") && Takes("target") && !Takes("data") && !Takes("_") &&
         !Takes("enter") && !Takes("exit") && !Takes("update");
}

/// \p Name without the suffix of a constructor or a destructor.
inline llvm::StringRef withoutLifetimeSuffix(llvm::StringRef Name) {
  if (!Name.consume_back(ConstructorSuffix))
    Name.consume_back(DestructorSuffix);
  return Name;
}

} // namespace ompnames

#endif
