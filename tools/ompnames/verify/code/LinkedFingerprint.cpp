//===- LinkedFingerprint.cpp - Fingerprints in linked x86-64 files --------===//
//
// Relocations and the bounds of unnamed constants are gone, so references are
// known by the symbol that they land in, and a constant by how it is loaded. An
// image is closed, and all that it defines is followed. In a host's file only
// local symbols are.
//
//===----------------------------------------------------------------------===//

#include "object/format/AddressSpace.h"
#include "verify/code/CodeGraph.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace ompnames::verify {

namespace {

class LinkedGraph final : public CodeGraph {
public:
  LinkedGraph(const ElfFile &Elf, ArrayRef<Symbol> Symbols, bool IsImage,
              ReadGuard &Guard)
      : CodeGraph(Guard), Elf(Elf), Memory(Elf, {}, Guard), IsImage(IsImage) {
    for (const Symbol &Each : Symbols)
      if (Each.Section && Each.Size)
        ByEnd[Each.Address + Each.Size] = &Each;
    for (const Symbol *Named : make_second_range(ByEnd))
      if (IsImage && Named->IsFunction)
        AllFunctions.push_back(Named->Address);
    for (const ElfFile::Section &Each : Elf.sections())
      if ((Each.Header->sh_flags & ELF::SHF_ALLOC) &&
          !(Each.Header->sh_flags & ELF::SHF_TLS) && Each.Header->sh_size)
        Sections[Each.Address + Each.Header->sh_size] = &Each;
  }

private:
  template <typename T>
  static const T *around(const std::map<uint64_t, const T *> &Ranges,
                         uint64_t Address) {
    auto Found = Ranges.upper_bound(Address);
    return Found != Ranges.end() && Found->second->Address <= Address
               ? Found->second
               : nullptr;
  }

  bool isIn(uint64_t Address, StringRef Prefix) const {
    const ElfFile::Section *Home = around(Sections, Address);
    return Home && hasPrefix(Home->Name, Prefix);
  }

  /// What the slot of the PLT entry at \p Address holds.
  object::Value throughPlt(uint64_t Address) const {
    for (unsigned Count = 0; Count != 2; ++Count) {
      std::optional<x86::Instruction> Op =
          x86::decode(Memory.bytesFrom(Address));
      if (Op && Op->IsRipRelative)
        return Memory.valueAt(*relativeTarget(*Op, Address));
      Address += Op ? Op->Size : 0;
    }
    return {};
  }

  Referent referTo(object::Value Target, bool IsThroughGot = false) const {
    const Symbol *Named =
        Target.Number ? around(ByEnd, *Target.Number) : nullptr;
    if (!Named)
      return {Target.Import, Target.Number.value_or(0)};
    bool IsFollowed = IsImage || Named->Link == Linkage::Local;
    return {IsFollowed ? "" : Named->Name, Named->Address,
            *Target.Number - Named->Address, IsThroughGot && IsFollowed};
  }

  std::optional<Referent> find(const x86::Instruction &Op, uint64_t Address,
                               const Symbol &Function, CodeNode &Node) {
    std::optional<uint64_t> Target = relativeTarget(Op, Address);
    if (Elf.header().e_type == ELF::ET_EXEC && !Target)
      for (uint64_t Field : {Op.Immediate, Op.Displacement})
        if (around(Sections, Field))
          Target = Field;
    if (!Target || Function.contains(*Target))
      return std::nullopt;
    if (isIn(*Target, ".plt"))
      return referTo(throughPlt(*Target));
    if (isIn(*Target, ".got"))
      return referTo(Memory.valueAt(*Target), /*IsThroughGot=*/true);
    if (Op.Map == 1 && isIn(*Target, ".rodata") && !around(ByEnd, *Target))
      Node.addConstant(
          Memory.bytesFrom(*Target).take_front(Op.Repeat == 0xf3 ? 4 : 8));
    return referTo({Target, {}});
  }

  CodeNode describe(uint64_t Start) override {
    CodeNode Node;
    const Symbol *Named = around(ByEnd, Start);
    const ElfFile::Section *Home = around(Sections, Start);
    if (!Home || Node.addIfInstrumentation(Home->Name) || !Named ||
        Node.addIfInstrumentation(Named->Name) ||
        !Guard.charge(std::min<uint64_t>(Named->Size, Home->Contents.size())))
      return Node;
    StringRef Bytes = Elf.bytesAt(*Named).take_front(Named->Size);
    if (Named->IsFunction) {
      if (Named->Name.contains("_debug__"))
        Node.addSign("debug");
      if (Start % 16)
        Node.addSign("for size");
      if (!addX86Function(Node, Start, Bytes,
                          [&](const x86::Instruction &Op, uint64_t Address) {
                            return find(Op, Address, *Named, Node);
                          }))
        Node.addSign(utostr(Start));
    } else if (!(Home->Header->sh_flags & ELF::SHF_WRITE)) {
      if (!isLocationString(Bytes))
        Node.addConstant(Bytes);
    } else if (Home->staysWritable()) {
      Node.Variable = {Named->Name.str(),
                       Bytes.empty() ? Access::Written : Access::Read};
    }
    return Node;
  }

  const ElfFile &Elf;
  AddressSpace Memory;
  bool IsImage;
  std::map<uint64_t, const Symbol *> ByEnd;
  std::map<uint64_t, const ElfFile::Section *> Sections;
};

} // namespace

std::unique_ptr<CodeGraph> graphOfLinkedFile(const ElfFile &Elf,
                                             ArrayRef<Symbol> Symbols,
                                             bool IsImage, ReadGuard &Guard) {
  return std::make_unique<LinkedGraph>(Elf, Symbols, IsImage, Guard);
}

} // namespace ompnames::verify
