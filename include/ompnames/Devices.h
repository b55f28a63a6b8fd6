//===- Devices.h - The kinds of device that code is offloaded to ----------===//
//
// A new GPU or a new spelling of a triple is a row here, for the plugin and the
// command alike. A machine that has no row is taken for a CPU.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_DEVICES_H
#define OMPNAMES_DEVICES_H

#include "ompnames/Compat.h"
#include "llvm/BinaryFormat/ELF.h"

namespace ompnames {

enum class DeviceKind { Cpu, Nvidia, Amd, Spirv };

struct DeviceFamily {
  DeviceKind Kind;
  /// As Clang spells it.
  llvm::StringLiteral Triple;
  /// How the triple's other spellings begin.
  llvm::StringLiteral Alias;
  /// How the names of its processors begin, if they have that in common.
  llvm::StringLiteral ProcessorPrefix;
  uint16_t ElfMachine;

  llvm::StringRef machine() const { return Triple.split('-').first; }
};

inline constexpr DeviceFamily DeviceFamilies[] = {
    {DeviceKind::Cpu, "x86_64-pc-linux-gnu", "amd64", "", llvm::ELF::EM_X86_64},
    {DeviceKind::Cpu, "aarch64-unknown-linux-gnu", "arm64", "",
     llvm::ELF::EM_AARCH64},
    {DeviceKind::Cpu, "powerpc64le-ibm-linux-gnu", "ppc64le", "",
     llvm::ELF::EM_PPC64},
    {DeviceKind::Nvidia, "nvptx64-nvidia-cuda", "nvptx", "sm_",
     llvm::ELF::EM_CUDA},
    {DeviceKind::Amd, "amdgcn-amd-amdhsa", "amdgpu", "gfx",
     llvm::ELF::EM_AMDGPU},
    {DeviceKind::Spirv, "spirv64-intel", "spirv", "", 205}};

inline const DeviceFamily *familyOf(llvm::StringRef Triple) {
  for (const DeviceFamily &Each : DeviceFamilies)
    if (Triple.split('-').first == Each.machine() ||
        hasPrefix(Triple, Each.Alias))
      return &Each;
  return nullptr;
}

inline DeviceKind deviceKindOf(llvm::StringRef Triple) {
  const DeviceFamily *Family = familyOf(Triple);
  return Family ? Family->Kind : DeviceKind::Cpu;
}

} // namespace ompnames

#endif
