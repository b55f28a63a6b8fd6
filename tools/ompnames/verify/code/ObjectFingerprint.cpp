//===- ObjectFingerprint.cpp - Fingerprints of x86-64 objects and cubins --===//
//
// In a cubin every reference has a relocation. On x86-64 the assembler resolves
// references within a section, so there the instructions are decoded.
//
//===----------------------------------------------------------------------===//

#include "verify/code/CodeGraph.h"
#include <map>

using namespace llvm;

namespace ompnames::verify {

namespace {

class ObjectGraph final : public CodeGraph {
public:
  ObjectGraph(const ElfFile &Elf, ArrayRef<Symbol> Symbols, ReadGuard &Guard)
      : CodeGraph(Guard), Elf(Elf), Symbols(Symbols),
        IsX86(Elf.machine() == ELF::EM_X86_64) {
    for (const ElfFile::Section &Each : Elf.sections())
      readSection(Each);
    findPieces();
    for (auto [Start, Named] : Pieces)
      if (Named && Named->IsFunction)
        AllFunctions.push_back(Start);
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
    for (const Symbol &Named : Symbols) {
      if (!Named.Section || !Named.Size || Named.Name.empty())
        continue;
      const Symbol *&Slot = Pieces[Named.Address];
      if (!Slot || Named.Link != Linkage::Local)
        Slot = &Named;
    }
    for (const auto &[At, Fixup] : Relocations) {
      if (Fixup.Target->Link != Linkage::Local)
        continue;
      uint64_t Address = Fixup.Target->Address + Fixup.Addend +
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

  Referent referTo(uint64_t Address) const {
    const Symbol *Around = symbolAround(Address);
    uint64_t Start = Around ? Around->Address : Address;
    return {Around && Around->Link != Linkage::Local ? Around->Name : "", Start,
            Address - Start};
  }

  /// \p Origin is the distance from the relocation to what it is relative to.
  Referent referTo(const Reference &Fixup, uint64_t Origin) const {
    Guard.charge(Fixup.Target->Name.size());
    Referent To = Fixup.Target->Link == Linkage::Local
                      ? referTo(Fixup.Target->Address + Fixup.Addend + Origin)
                      : Referent{Fixup.Target->Name, 0, Fixup.Addend + Origin};
    To.IsThroughGot = IsX86 && x86::isGotRelative(Fixup.Type);
    return To;
  }

  auto relocationsIn(uint64_t Start, uint64_t Size) const {
    return make_range(Relocations.lower_bound(Start),
                      Relocations.lower_bound(Start + Size));
  }

  void addInstructions(CodeNode &Node, uint64_t Start, StringRef Bytes) {
    auto Find = [&](const x86::Instruction &Op,
                    uint64_t Here) -> std::optional<Referent> {
      std::optional<uint64_t> Target = relativeTarget(Op, Here);
      if (auto Own = relocationsIn(Here, Op.Size); !Own.empty())
        return referTo(Own.begin()->second,
                       Target ? Here + Op.Size - Own.begin()->first : 0);
      // A branch to unreachable code may go to the function's end.
      bool IsBranch =
          Op.IsRelativeBranch && !x86::isCall(Op) && !x86::isJmp(Op);
      if (!Target || *Target - Start < Bytes.size() + IsBranch)
        return std::nullopt;
      return referTo(*Target);
    };
    if (sectionAt(Start).Header->sh_addralign < 16)
      Node.addSign("for size");
    if (!addX86Function(Node, Start, Bytes, Find))
      Guard.fail("an instruction is not known");
  }

  void addData(CodeNode &Node, uint64_t Start, StringRef Bytes) {
    Node.addConstant(Bytes);
    for (const auto &[At, Fixup] : relocationsIn(Start, Bytes.size())) {
      if (!isCode(Start) &&
          isLocationString(bytesFrom(Fixup.Target->Address + Fixup.Addend))) {
        Node = {};
        return;
      }
      Node.add(At - Start, Fixup.Type);
      // The items of a jump table are relative to its start.
      bool IsRelative = IsX86 && Fixup.Type == ELF::R_X86_64_PC32;
      Referent To = referTo(Fixup, IsRelative ? Start - At : 0);
      Node.addReference(To);
      Node.Accesses.emplace_back(To.Key, Access::Escapes);
    }
  }

  /// Its instructions are not decoded, so its size stands for its flow.
  void addCubinFunction(CodeNode &Node, uint64_t Start, StringRef Bytes) {
    addData(Node, Start, Bytes);
    Node.addFlow(Bytes.size());
    // It reaches its literals through a bank, with no relocation.
    for (auto [Owner, Bank] :
         make_range(ConstantBanks.equal_range(sectionAt(Start).Address)))
      if (Guard.charge(Bank.size() + 1))
        Node.addConstant(Bank);
    if (PtxasFlags)
      Node.addSign(PtxasFlags->Contents);
  }

  CodeNode describe(uint64_t Start) override {
    CodeNode Node;
    const Symbol *Named = symbolAround(Start);
    const ElfFile::Section &Home = sectionAt(Start);
    StringRef Bytes =
        Named ? bytesFrom(Start).take_front(Named->Size) : unnamedPiece(Start);
    if (!Guard.charge(Bytes.size()) || isLocationString(Bytes) ||
        Node.addIfInstrumentation(Home.Name) ||
        (Named && Node.addIfInstrumentation(Named->Name)))
      return Node;
    if (HasDebugInfo)
      Node.addSign("debug");
    if (!isCode(Start))
      addData(Node, Start, Bytes);
    else if (IsX86)
      addInstructions(Node, Start, Bytes);
    else
      addCubinFunction(Node, Start, Bytes);

    if (Named && !isCode(Start) && Home.staysWritable()) {
      Node.add(Named->Size);
      Node.Variable = {Named->Name.str(),
                       Bytes.empty() ? Access::Written : Access::Read};
    }
    return Node;
  }

  const ElfFile &Elf;
  ArrayRef<Symbol> Symbols;
  bool IsX86;
  bool HasDebugInfo = Elf.findSection(".debug_line");
  /// From CUDA 12.8 on.
  const ElfFile::Section *PtxasFlags = Elf.findSection(".note.nv.tkinfo");
  std::map<uint64_t, Reference> Relocations;
  /// By first address; null for a piece that has no symbol.
  std::map<uint64_t, const Symbol *> Pieces;
  std::multimap<uint64_t, StringRef> ConstantBanks;
};

} // namespace

std::unique_ptr<CodeGraph>
graphOfObject(const ElfFile &Elf, ArrayRef<Symbol> Symbols, ReadGuard &Guard) {
  return std::make_unique<ObjectGraph>(Elf, Symbols, Guard);
}

} // namespace ompnames::verify
