//===- ElfFile.cpp - Sections, symbols and segments, checked --------------===//

#include "read/ElfFile.h"
#include "ompnames/Compat.h"

using namespace llvm;

namespace ompnames::inspect {

/// Made-up addresses leave a terabyte to each section.
static constexpr unsigned SectionShift = 40;

bool ElfFile::isElf(StringRef Bytes) { return hasPrefix(Bytes, "\177ELF"); }

bool ElfFile::isSupported(StringRef Bytes) {
  return hasPrefix(Bytes, "\177ELF\2\1");
}

ElfFile::ElfFile(StringRef Bytes, Guard &Limits)
    : Bytes(Bytes), Limits(Limits) {
  auto File = object::ELFFile<Format>::create(Bytes);
  if (!File) {
    Limits.corrupt(toString(File.takeError()));
    return;
  }
  Header = File->getHeader();
  readSections(*File);
  Segments = Limits.take(File->program_headers());
  Limits.charge(Segments.size() * sizeof(Format::Phdr));
}

void ElfFile::readSections(const object::ELFFile<Format> &File) {
  ArrayRef<Format::Shdr> Headers = Limits.take(File.sections());
  if (Headers.empty() || !Limits.charge(Headers.size() * sizeof(Section)))
    return;
  StringRef Names = Limits.take(File.getSectionStringTable(Headers));
  for (const Format::Shdr &Each : Headers) {
    // A cubin gives shared and local memory types of its own, and no contents.
    bool IsEmpty =
        Each.sh_type == ELF::SHT_NOBITS || Each.sh_type == ELF::SHT_NULL ||
        (Header.e_machine == ELF::EM_CUDA && Each.sh_type >= ELF::SHT_LOPROC &&
         (Each.sh_flags & ELF::SHF_WRITE) &&
         Limits.string(Names, Each.sh_name) != ".nv.global.init");
    Sections.push_back(
        {&Each, Names.empty() ? "" : Limits.string(Names, Each.sh_name),
         IsEmpty
             ? ""
             : Limits.slice(Bytes, Each.sh_offset, Each.sh_size, "a section"),
         hasMadeUpAddresses() ? uint64_t(Sections.size()) << SectionShift
                              : uint64_t(Each.sh_addr)});
  }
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

std::vector<Symbol> ElfFile::readSymbols() const {
  const Section *Table = findSection(ELF::SHT_SYMTAB);
  if (!Table)
    Table = findSection(ELF::SHT_DYNSYM);
  if (!Table)
    return {};
  if (Table->Header->sh_link >= Sections.size())
    Limits.corrupt("the symbols' names are missing");
  if (!Limits.charge(Table->Contents.size() * 2))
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
      Limits.corrupt("a symbol's section is missing");
      return {};
    }
    const Section &Home = Sections[Index];
    bool IsSection = Record.getType() == ELF::STT_SECTION;
    Symbols.push_back(
        {IsSection ? "" : Limits.string(Names, Record.st_name),
         Record.st_value + (hasMadeUpAddresses() ? Home.Address : 0),
         Record.st_size, Index,
         linkageOf(Record, Home.Header->sh_flags & ELF::SHF_GROUP),
         Record.getType() == ELF::STT_FUNC});
  }
  return Symbols;
}

} // namespace ompnames::inspect
