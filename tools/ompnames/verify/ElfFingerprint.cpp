//===- ElfFingerprint.cpp - Fingerprints of x86-64 objects and cubins -----===//
//
// In a cubin every reference has a relocation. On x86-64 the assembler resolves
// references within a section, so there the instructions are decoded.
//
//===----------------------------------------------------------------------===//

#include "object/ElfFile.h"
#include "object/startup/X86Decoder.h"
#include "ompnames/Compat.h"
#include "verify/Fingerprint.h"
#include <map>

using namespace llvm;

namespace ompnames::verify {

namespace {

class ElfGraph final : public CodeGraph {
public:
  ElfGraph(const ElfFile &Elf, ArrayRef<Symbol> Symbols,
           const StringSet<> &HostStatics, ReadGuard &Guard)
      : CodeGraph(HostStatics, Guard), Elf(Elf), Symbols(Symbols),
        IsX86(Elf.machine() == ELF::EM_X86_64) {
    for (const ElfFile::Section &Each : Elf.sections())
      readSection(Each);
    findPieces();
  }

private:
  struct Reference {
    uint32_t Type;
    const Symbol *Target;
    uint64_t Addend;
  };

  void readSection(const ElfFile::Section &Section) {
    ArrayRef<ElfFile::Section> Sections = Elf.sections();
    if (!Guard.charge(Section.Contents.size()))
      return;
    if (hasPrefix(Section.Name, ".nv.constant") &&
        Section.Header->sh_info < Sections.size())
      ConstantBanks.emplace(Sections[Section.Header->sh_info].Address,
                            Section.Contents);
    if ((Section.Header->sh_flags & ELF::SHF_ALLOC) &&
        Section.Name != ".eh_frame")
      for (const Relocation &Each : Elf.relocationsOf(Section, Guard))
        if (Each.SymbolIndex < Symbols.size())
          Relocations[Section.Address + Each.Offset] = {
              Each.Type, &Symbols[Each.SymbolIndex], Each.Addend};
  }

  /// Constants often have no symbol; each reference to one starts a piece.
  void findPieces() {
    for (const Symbol &Each : Symbols) {
      if (!Each.Section || !Each.Size || Each.Name.empty())
        continue;
      const Symbol *&Slot = Pieces[Each.Address];
      if (!Slot || Each.Link != Linkage::Local)
        Slot = &Each;
    }
    for (const auto &[At, Each] : Relocations) {
      if (Each.Target->Link != Linkage::Local)
        continue;
      uint64_t Address = Each.Target->Address + Each.Addend +
                         (IsX86 && isCode(At) ? sizeof(uint32_t) : 0);
      if (!symbolAround(Address))
        Pieces.emplace(Address, nullptr);
    }
  }

  const ElfFile::Section &sectionAt(uint64_t Address) const {
    return partition_point(Elf.sections(), [&](const ElfFile::Section &Each) {
      return Each.Address <= Address;
    })[-1];
  }

  bool isCode(uint64_t Address) const {
    return sectionAt(Address).Header->sh_flags & ELF::SHF_EXECINSTR;
  }

  StringRef bytesFrom(uint64_t Address) const {
    const ElfFile::Section &Home = sectionAt(Address);
    return Home.Contents.substr(Address - Home.Address);
  }

  const Symbol *symbolAround(uint64_t Address) const {
    auto After = Pieces.upper_bound(Address);
    const Symbol *Before =
        After == Pieces.begin() ? nullptr : std::prev(After)->second;
    return Before && Before->contains(Address) ? Before : nullptr;
  }

  StringRef unnamedPiece(uint64_t Start) const {
    const ElfFile::Format::Shdr &Home = *sectionAt(Start).Header;
    StringRef Rest = bytesFrom(Start);
    if ((Home.sh_flags & ELF::SHF_STRINGS) && Home.sh_entsize == 1)
      return Rest.split('\0').first;
    if ((Home.sh_flags & (ELF::SHF_MERGE | ELF::SHF_STRINGS)) == ELF::SHF_MERGE)
      return Rest.take_front(Home.sh_entsize);
    auto Next = Pieces.upper_bound(Start);
    return Next == Pieces.end() ? Rest : Rest.take_front(Next->first - Start);
  }

  void addReference(CodeNode &Node, uint64_t Address) const {
    const Symbol *Around = symbolAround(Address);
    uint64_t Start = Around ? Around->Address : Address;
    Node.add(Address - Start);
    if (Around && Around->Link != Linkage::Local)
      Node.add(Around->Name);
    else
      Node.References.push_back(Start);
  }

  /// \p Origin is the distance from the relocation to what it is relative to.
  void addReference(CodeNode &Node, const Reference &Each,
                    uint64_t Origin) const {
    if (Each.Target->Link == Linkage::Local)
      return addReference(Node, Each.Target->Address + Each.Addend + Origin);
    Guard.charge(Each.Target->Name.size());
    Node.add(Each.Addend + Origin);
    Node.add(Each.Target->Name);
  }

  auto relocationsIn(uint64_t Start, uint64_t Size) const {
    return make_range(Relocations.lower_bound(Start),
                      Relocations.lower_bound(Start + Size));
  }

  void addInstructions(CodeNode &Node, uint64_t Start, StringRef Code) {
    for (size_t Offset = 0; Offset != Code.size();) {
      std::optional<x86::Instruction> Op = x86::decode(Code.substr(Offset));
      if (!Op)
        return Guard.fail("an instruction is not known");
      StringRef Bytes = Code.substr(Offset, Op->Size);
      uint64_t Here = Start + Offset;
      uint64_t End = Here + Op->Size;
      Offset += Op->Size;

      auto Relocated = relocationsIn(Here, Op->Size);
      uint64_t Target =
          End + (Op->IsRelativeBranch ? Op->Immediate : Op->Displacement);
      bool IsRelative = Op->IsRelativeBranch || Op->IsRipRelative;
      if (Relocated.empty() && (!IsRelative || Target - Start <= Code.size())) {
        Node.add(Bytes);
        continue;
      }
      // A tail call is short or long according to the distance.
      if (Op->IsRelativeBranch)
        Node.add(Op->Opcode == 0xe8  ? 0
                 : Op->Opcode > 0xe8 ? 1
                                     : 2 + Op->Opcode % 16);
      else
        Node.add(Bytes.take_front(IsRelative ? Op->DisplacementAt : Op->Size),
                 Op->Immediate);
      if (Relocated.empty())
        addReference(Node, Target);
      for (const auto &[At, Each] : Relocated)
        addReference(Node, Each, IsRelative ? End - At : 0);
    }
  }

  void addData(CodeNode &Node, uint64_t Start, StringRef Bytes) {
    // The zeros at the end of a piece may be padding.
    Node.add(Bytes.rtrim('\0'));
    for (const auto &[At, Each] : relocationsIn(Start, Bytes.size())) {
      if (!isCode(Start) &&
          isLocationString(bytesFrom(Each.Target->Address + Each.Addend))) {
        Node = {};
        return;
      }
      Node.add(At - Start, Each.Type);
      // The items of a jump table are relative to its start.
      bool IsRelative = IsX86 && Each.Type == ELF::R_X86_64_PC32;
      addReference(Node, Each, IsRelative ? Start - At : 0);
    }
  }

  CodeNode describe(uint64_t Start) override {
    CodeNode Node;
    const Symbol *Named = symbolAround(Start);
    StringRef Bytes =
        Named ? bytesFrom(Start).take_front(Named->Size) : unnamedPiece(Start);
    if (!Guard.charge(Bytes.size()) || isLocationString(Bytes))
      return Node;
    if (IsX86 && isCode(Start))
      addInstructions(Node, Start, Bytes);
    else
      addData(Node, Start, Bytes);

    // A cubin's code reaches its literals through a bank, with no relocation.
    if (isCode(Start))
      for (auto [Code, Bank] :
           make_range(ConstantBanks.equal_range(sectionAt(Start).Address)))
        if (Guard.charge(Bank.size() + 1))
          Node.add(Bank);
    if (Named && Named->Link == Linkage::Local && Bytes.empty()) {
      Node.add(Named->Size);
      Node.ZeroedVariable = Named->Name;
    }
    return Node;
  }

  const ElfFile &Elf;
  ArrayRef<Symbol> Symbols;
  bool IsX86;
  std::map<uint64_t, Reference> Relocations;
  /// By first address; null for a piece that has no symbol.
  std::map<uint64_t, const Symbol *> Pieces;
  std::multimap<uint64_t, StringRef> ConstantBanks;
};

} // namespace

/// The functions of an x86-64 object that set up a frame pointer, as all do at
/// -O0. The host's copy of a region speaks for a cubin, which gives no sign.
static StringSet<> findUnoptimised(StringRef Object) {
  StringSet<> Names;
  ReadGuard Guard(Object.size());
  ElfFile Elf(Object, Guard);
  for (const Symbol &Each : Elf.readSymbols(Guard)) {
    StringRef Code = Elf.bytesAt(Each);
    Code.consume_front("\xf3\x0f\x1e\xfa"); // endbr64
    if (Each.IsFunction && hasPrefix(Code, "\x55\x48\x89\xe5"))
      Names.insert(Each.Name);
  }
  return Names;
}

Fingerprints fingerprintElf(const HostFile &File, const DeviceImage &Image,
                            ArrayRef<StringRef> Names,
                            const StringSet<> &HostStatics) {
  ReadGuard Guard(Image.Bytes.size());
  ElfFile Elf(Image.Bytes, Guard);
  bool IsX86 = Elf.machine() == ELF::EM_X86_64;
  std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
  if (!Elf.isObject() || Symbols.empty() ||
      (!IsX86 && Elf.machine() != ELF::EM_CUDA))
    return {};

  DenseMap<StringRef, uint64_t> Addresses;
  for (const Symbol &Each : Symbols)
    if (Each.Section)
      Addresses[Each.Name] = Each.Address;
  StringSet<> Unoptimised = findUnoptimised(IsX86 ? Image.Bytes : File.Bytes);
  bool HasDebugInfo = Elf.findSection(".debug_line");

  ElfGraph Graph(Elf, Symbols, HostStatics, Guard);
  Fingerprints Taken;
  for (StringRef Name : Names)
    if (auto &Each =
            Taken.emplace_back(Graph.fingerprint(Addresses.lookup(Name)))) {
      Each->IsUnoptimised = Unoptimised.count(Name);
      Each->HasDebugInfo = HasDebugInfo;
    }
  return Taken;
}

} // namespace ompnames::verify
