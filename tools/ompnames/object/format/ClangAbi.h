//===- ClangAbi.h - What each major version of Clang does -----------------===//
//
// One build of the command serves every Clang, so these are facts about its
// input and not about the LLVM that it was built with. No other file of the
// command compares a version.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_CLANGABI_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_CLANGABI_H

#include "llvm/ADT/StringRef.h"

namespace ompnames::object {

/// The offsets in a __tgt_offload_entry.
struct EntryLayout {
  unsigned Stride, Address, Name, Size, Flags, Data;
  /// 0 if it has none.
  unsigned Version, OffloadKind;
};

/// Up to Clang 19: {address, name, size, flags:32, data:32}.
inline constexpr EntryLayout OldEntry = {32, 0, 8, 16, 24, 28, 0, 0};
/// {0, version:16, kind:16, flags:32, address, name, size, data, second
/// address}.
inline constexpr EntryLayout NewEntry = {56, 16, 24, 32, 12, 40, 8, 10};

enum EntryFlag : uint32_t {
  IsConstructor = 2,
  IsDestructor = 4,
  IsIndirect = 8,
  IsRequires = 0x10,
  IsVirtualTable = 0x20,
};

inline constexpr uint32_t UnifiedMemory = 8;
/// The clauses of `requires` that a runtime wants from all units or from none.
inline constexpr std::pair<uint32_t, const char *> SharedRequirementNames[] = {
    {2, "reverse_offload"},
    {4, "unified_address"},
    {UnifiedMemory, "unified_shared_memory"}};
inline constexpr uint32_t SharedRequirements = 2 | 4 | UnifiedMemory;

/// The offload kind in an entry and in an offload binary.
inline constexpr uint16_t KindOpenMP = 1;

enum class Container { Bundle, OffloadBinary };

struct ClangAbi {
  unsigned Major = 0;
  /// Around the device code in an object.
  Container Packing = Container::Bundle;
  const EntryLayout *Entries = &OldEntry;
  llvm::StringRef EntrySection;
  /// The program that the driver needs to link device code.
  llvm::StringRef LinkTool;
  /// How to give a CPU image's linker the flags that the driver leaves out.
  /// Empty if it leaves out none.
  llvm::StringRef CpuLinkerOption;
  bool CpuLinkLacksStartFiles = false;
  /// That link fails if any function lacks a symbol, even one that is unused.
  bool CpuLinkNeedsAllSymbols = false;
  /// The runtime passes each kernel an argument ahead of the region's own.
  bool KernelsTakeEnvironment = false;
  /// The runtime for CPUs pairs entries by position, and not by name.
  bool PairsByPosition = false;
  /// `-fopenmp-target-jit` leaves bitcode as the image.
  bool HasJit = false;
  /// The registered table must list every entry of the image.
  bool NeedsFixedTable = false;
  /// The runtime gets the device's own file, and not its offload binary.
  bool RegistersInnerImage = false;
  /// The device's linker runs LTO, and has to be told to.
  bool DeviceLinkerRunsLto = false;
  /// Its link registers images from the highest architecture down, and not in
  /// the order of -fopenmp-targets.
  bool SortsImages = false;
  /// Which of the images that suit a device the runtime loads. Neither is known
  /// of 20.
  bool LoadsFirstImage = false, LoadsLastImage = false;
  /// A pass plugin can be loaded into the device's LTO.
  bool LinkLoadsPlugins = false;
  /// `--version` gives the folder of the real program, and not of a link.
  bool ShowsRealFolder = false;
  /// Debian has the offload runtime in a package of its own.
  bool HasOffloadPackage = false;

  /// False if this version's runtime is known to misread such kernels.
  bool launchesKernelsOf(const ClangAbi &Compiler) const {
    return Compiler.KernelsTakeEnvironment ? KernelsTakeEnvironment
                                           : Entries == &OldEntry;
  }

  static constexpr unsigned OldestMajor = 14;
  /// A version later than any known is taken to be like the last.
  static ClangAbi forMajor(unsigned Major);
};

/// The N of "clang version N" in a version banner or a .comment section, or 0.
unsigned parseClangMajor(llvm::StringRef Banner);

} // namespace ompnames::object

#endif
