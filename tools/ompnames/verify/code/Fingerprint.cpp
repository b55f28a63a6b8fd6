//===- Fingerprint.cpp - Tell whether two kernels are the same code -------===//

#include "object/format/Bitcode.h"
#include "verify/code/CodeGraph.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace ompnames::verify {

void takeFingerprints(ArrayRef<CodeRequest *> Requests) {
  MapVector<const char *, std::vector<CodeRequest *>> ByPlace;
  for (CodeRequest *Each : Requests)
    ByPlace[Each->Bytes.data()].push_back(Each);
  MapVector<StringRef, std::vector<CodeRequest *>> ByContents;
  for (const auto &[Place, Own] : ByPlace)
    append_range(ByContents[Own.front()->Bytes], Own);

  std::vector<ArrayRef<CodeRequest *>> Modules;
  for (const auto &[Bytes, Own] : ByContents) {
    if (isBitcode(Bytes)) {
      Modules.emplace_back(Own);
      continue;
    }
    // Each kernel may reach most of its file.
    constexpr size_t MaxRereads = 16;
    ReadGuard Guard(Bytes.size() * std::min(Own.size(), MaxRereads));
    ElfFile Elf(Bytes, Guard);
    bool IsX86 = Elf.machine() == ELF::EM_X86_64;
    if (Elf.isObject() && (IsX86 || Elf.machine() == ELF::EM_CUDA))
      fingerprintObject(Elf, Own, Guard);
    else if (IsX86)
      fingerprintLinked(Elf, Own, Guard);
  }
  fingerprintBitcode(Modules);
}

} // namespace ompnames::verify
