//===- ElfFile.cpp - Sections, symbols and segments, checked --------------===//

#include "object/format/ElfFile.h"
#include "object/format/Compat.h"

using namespace llvm;

namespace ompnames::object {

/// Made-up addresses leave a terabyte to each section.
static constexpr unsigned SectionShift = 40;

bool ElfFile::Section::staysWritable() const {
  return (Header->sh_flags & ELF::SHF_WRITE) &&
         !hasPrefix(Name, ".data.rel.ro");
}

bool ElfFile::isElf(StringRef Bytes) { return hasPrefix(Bytes, "\177ELF"); }

bool ElfFile::isSupported(StringRef Bytes) {
  return hasPrefix(Bytes, "\177ELF\2\1");
}

ElfFile::ElfFile(StringRef Bytes, ReadGuard &Guard) : Bytes(Bytes) {
  if (!isSupported(Bytes)) {
    Guard.fail("is not a 64-bit little-endian ELF file");
    return;
  }
  auto File = llvm::object::ELFFile<Format>::create(Bytes);
  if (!File) {
    Guard.corrupt(toString(File.takeError()));
    return;
  }
  Header = File->getHeader();
  readSections(*File, Guard);
  Segments = Guard.take(File->program_headers());
  Guard.charge(Segments.size() * sizeof(Format::Phdr));
}

void ElfFile::readSections(const llvm::object::ELFFile<Format> &File,
                           ReadGuard &Guard) {
  ArrayRef<Format::Shdr> Headers = Guard.take(File.sections());
  if (Headers.empty() || !Guard.charge(Headers.size() * sizeof(Section)))
    return;
  StringRef Names = Guard.take(File.getSectionStringTable(Headers));
  for (const Format::Shdr &Record : Headers) {
    // A cubin gives shared and local memory types of its own, and no contents.
    bool IsEmpty = Record.sh_type == ELF::SHT_NOBITS ||
                   Record.sh_type == ELF::SHT_NULL ||
                   (Header.e_machine == ELF::EM_CUDA &&
                    Record.sh_type >= ELF::SHT_LOPROC &&
                    (Record.sh_flags & ELF::SHF_WRITE) &&
                    Guard.string(Names, Record.sh_name) != ".nv.global.init");
    Sections.push_back(
        {&Record, Names.empty() ? "" : Guard.string(Names, Record.sh_name),
         IsEmpty ? ""
                 : Guard.slice(Bytes, Record.sh_offset, Record.sh_size,
                               "a section"),
         hasMadeUpAddresses() ? uint64_t(Sections.size()) << SectionShift
                              : uint64_t(Record.sh_addr)});
  }
  for (const Section &Candidate : Sections)
    if (uint32_t Type = Candidate.Header->sh_type;
        isObject() && Candidate.Header->sh_info < Sections.size() &&
        (Type == ELF::SHT_RELA || Type == ELF::SHT_REL ||
         Type == compat::CompactRelocationSectionType))
      Sections[Candidate.Header->sh_info].Relocations.push_back(
          indexOf(Candidate));
}

const ElfFile::Section *ElfFile::findSection(StringRef Name) const {
  for (const Section &Each : Sections)
    if (Each.Name == Name)
      return &Each;
  return nullptr;
}

const ElfFile::Section *ElfFile::findSection(unsigned Type) const {
  for (const Section &Each : Sections)
    if (Each.Header->sh_type == Type)
      return &Each;
  return nullptr;
}

static Linkage linkageOf(const ElfFile::Format::Sym &Record, bool IsInGroup) {
  if (Record.isUndefined())
    return Linkage::Undefined;
  if (Record.getBinding() == ELF::STB_LOCAL)
    return Linkage::Local;
  if (IsInGroup)
    return Linkage::Shared;
  return Record.getBinding() == ELF::STB_WEAK ? Linkage::Weak : Linkage::Strong;
}

/// mold names a symbol's slots in the GOT and the PLT after it, as in `f$got`.
static bool isSlotOfLinker(const ElfFile::Format::Sym &Record, StringRef Name) {
  if (Record.getBinding() != ELF::STB_LOCAL || Record.st_size != 0)
    return false;
  StringRef Kind = Name.rsplit('$').second;
  return Kind == "got" || Kind == "plt" || Kind == "pltgot";
}

std::vector<Symbol> ElfFile::readSymbols(ReadGuard &Guard) const {
  const Section *Table = findSection(ELF::SHT_SYMTAB);
  return readSymbols(Table ? Table : findSection(ELF::SHT_DYNSYM), Guard);
}

std::vector<Symbol> ElfFile::readSymbols(const Section *Table,
                                         ReadGuard &Guard) const {
  if (!Table)
    return {};
  if (Table->Header->sh_link >= Sections.size())
    Guard.corrupt("the symbols' names are missing");
  if (!Guard.charge(Table->Contents.size() * 2))
    return {};
  StringRef Names = Sections[Table->Header->sh_link].Contents;
  const Section *LargeIndices = findSection(ELF::SHT_SYMTAB_SHNDX);

  ArrayRef<Format::Sym> Records = records<Format::Sym>(Table->Contents);
  std::vector<Symbol> Symbols;
  Symbols.reserve(Records.size());
  for (const Format::Sym &Record : Records) {
    uint32_t Index = Record.st_shndx;
    if (Index == ELF::SHN_XINDEX && LargeIndices)
      Index = numberAt<uint32_t>(LargeIndices->Contents, Symbols.size() * 4);
    else if (Index >= ELF::SHN_LORESERVE)
      Index = 0;
    if (Index >= Sections.size()) {
      Guard.corrupt("a symbol's section is missing");
      return {};
    }
    const Section &Home = Sections[Index];
    bool IsSection = Record.getType() == ELF::STT_SECTION;
    StringRef Name = IsSection ? "" : Guard.string(Names, Record.st_name);
    Symbols.push_back(
        {isSlotOfLinker(Record, Name) ? "" : Name,
         Record.st_value + (hasMadeUpAddresses() ? Home.Address : 0),
         Record.st_size, Index,
         linkageOf(Record, Home.Header->sh_flags & ELF::SHF_GROUP),
         Record.getType() == ELF::STT_FUNC,
         Record.getVisibility() == ELF::STV_HIDDEN,
         Record.getBinding() == ELF::STB_WEAK});
  }
  return Symbols;
}

StringRef ElfFile::bytesAt(const Symbol &Start) const {
  const Section &Home = Sections[Start.Section];
  return Home.Contents.substr(Start.Address - Home.Address);
}

std::vector<Relocation> ElfFile::relocationsOf(const Section &Relocated,
                                               ReadGuard &Guard) const {
  std::vector<Relocation> Fixups;
  for (uint32_t Index : Relocated.Relocations)
    append_range(Fixups,
                 decodeRelocations(Sections[Index].Contents,
                                   Sections[Index].Header->sh_type, Guard));
  return Fixups;
}

std::vector<Relocation>
ElfFile::decodeRelocations(StringRef Bytes, unsigned Type, ReadGuard &Guard) {
  bool IsCompact = Type == compat::CompactRelocationSectionType;
  if (!Guard.charge(Bytes.size() * (IsCompact ? sizeof(Relocation) : 1)))
    return {};
  if (IsCompact)
    return Guard.take(compat::decodeCompactRelocations(Bytes));

  std::vector<Relocation> Decoded;
  auto Add = [&](const Format::Rel &Record, int64_t Addend) {
    Decoded.push_back({Record.r_offset, uint64_t(Addend),
                       Record.getSymbol(/*isMips64EL=*/false),
                       Record.getType(/*isMips64EL=*/false)});
  };
  if (Type == ELF::SHT_REL)
    for (const Format::Rel &Each : records<Format::Rel>(Bytes))
      Add(Each, 0);
  else
    for (const Format::Rela &Each : records<Format::Rela>(Bytes))
      Add(Each, Each.r_addend);
  return Decoded;
}

} // namespace ompnames::object
