//===- ElfEditor.cpp - Edit a relocatable ELF file ------------------------===//

#include "dlink/ElfEditor.h"
#include "object/format/Compat.h"
#include "ompnames/ClangNames.h"

using namespace llvm;
using namespace llvm::ELF;

namespace ompnames::dlink {

Expected<ElfEditor> ElfEditor::copyOf(const ElfFile &File) {
  const ElfFile::Section *Table = File.findSection(SHT_SYMTAB);
  if (!Table || Table->Header->sh_link >= File.sections().size())
    return makeError("has no symbol table");
  ElfEditor Copy;
  Copy.Header = File.header();
  Copy.SymbolTable = File.indexOf(*Table);
  Copy.Symbols = ElfFile::records<Format::Sym>(Table->Contents);
  if (const ElfFile::Section *Extended = File.findSection(SHT_SYMTAB_SHNDX))
    Copy.ExtendedIndexTable = File.indexOf(*Extended);
  Copy.SectionNameTable = Copy.Header.e_shstrndx == SHN_XINDEX
                              ? File.sections().front().Header->sh_link
                              : uint32_t(Copy.Header.e_shstrndx);
  uint64_t TotalSize = 0;
  for (const ElfFile::Section &Each : File.sections()) {
    Copy.Sections.push_back({*Each.Header, Each.Contents});
    TotalSize += Each.Contents.size();
  }
  if (TotalSize > File.bytes().size())
    return makeError("truncated or corrupt: sections overlap");
  return Copy;
}

ElfEditor ElfEditor::emptyLike(const ElfFile &File) {
  ElfEditor Empty;
  Empty.Header = File.header();
  Empty.Header.e_shstrndx = Empty.SectionNameTable = 1;
  Empty.Sections.resize(2);
  Empty.Sections[1].Header.sh_type = SHT_STRTAB;
  Empty.addString(1, "");
  Empty.renameSection(1, ".shstrtab");
  // Without this note a linker would ask for an executable stack.
  Empty.addSection(".note.GNU-stack", SHT_PROGBITS, 0, "");
  Empty.SymbolTable = Empty.addSection(".symtab", SHT_SYMTAB, 0, "");
  Format::Shdr &Table = Empty.Sections.back().Header;
  Table.sh_link = Empty.SectionNameTable;
  Table.sh_info = 1;
  Table.sh_entsize = sizeof(Format::Sym);
  Empty.Symbols.resize(1);
  return Empty;
}

std::string &ElfEditor::edit(unsigned Index) {
  auto [Edited, IsNew] = EditedContents.try_emplace(Index);
  if (IsNew)
    Edited->second = Sections[Index].Contents.str();
  return Edited->second;
}

unsigned ElfEditor::addString(unsigned Table, StringRef Text) {
  std::string &Strings = edit(Table);
  unsigned Offset = Strings.size();
  Strings += Text;
  Strings += '\0';
  return Offset;
}

unsigned ElfEditor::addSection(StringRef Name, unsigned Type, uint64_t Flags,
                               StringRef Contents) {
  Section Added = {};
  Added.Header.sh_name = addString(SectionNameTable, Name);
  Added.Header.sh_type = Type;
  Added.Header.sh_flags = Flags;
  Added.Header.sh_addralign = 8;
  EditedContents[Sections.size()] = Contents.str();
  Sections.push_back(Added);
  return Sections.size() - 1;
}

void ElfEditor::addOffloadBinaries(StringRef Binaries) {
  addSection(OffloadBinarySection, object::compat::OffloadingSectionType,
             SHF_EXCLUDE, Binaries);
}

void ElfEditor::addBundle(StringRef Id, StringRef Code) {
  addSection((BundleMagic + Id).str(), SHT_PROGBITS, SHF_EXCLUDE, Code);
}

void ElfEditor::renameSection(unsigned Index, StringRef Name) {
  Sections[Index].Header.sh_name = addString(SectionNameTable, Name);
}

void ElfEditor::retainSection(unsigned Index) {
  Sections[Index].Header.sh_flags |= SHF_GNU_RETAIN;
  // GNU ld reads that flag only in a file that says it uses GNU extensions.
  if (Header.e_ident[EI_OSABI] == ELFOSABI_NONE)
    Header.e_ident[EI_OSABI] = ELFOSABI_GNU;
}

void ElfEditor::discardSection(unsigned Index) {
  renameSection(Index, ".discarded");
  Sections[Index].Header.sh_type = SHT_PROGBITS;
  Sections[Index].Header.sh_flags = SHF_EXCLUDE;
  EditedContents[Index].clear();
}

void ElfEditor::replaceRelocations(unsigned Index, ArrayRef<Relocation> With) {
  Sections[Index].Header.sh_type = SHT_RELA;
  Sections[Index].Header.sh_entsize = sizeof(Format::Rela);
  std::string &Table = EditedContents[Index];
  Table.clear();
  for (const Relocation &Fixup : With) {
    Format::Rela Record = {};
    Record.r_offset = Fixup.Offset;
    Record.r_addend = Fixup.Addend;
    Record.setSymbolAndType(Fixup.SymbolIndex, Fixup.Type,
                            /*IsMips64EL=*/false);
    Table += bytesOf(Record);
  }
}

void ElfEditor::addRelocations(unsigned Relocated, ArrayRef<Relocation> Added) {
  unsigned Index = addSection(".rela.ompnames", SHT_RELA, SHF_INFO_LINK, "");
  Sections[Index].Header.sh_link = SymbolTable;
  Sections[Index].Header.sh_info = Relocated;
  replaceRelocations(Index, Added);
}

unsigned ElfEditor::addHiddenSymbol(StringRef Name, unsigned Binding,
                                    unsigned SectionIndex, uint64_t Offset) {
  Format::Sym &Record = Symbols.emplace_back(Format::Sym{});
  Record.setBindingAndType(Binding, SectionIndex ? STT_OBJECT : STT_NOTYPE);
  renameAndHideSymbol(Symbols.size() - 1, Name);
  moveSymbol(Symbols.size() - 1, SectionIndex, Offset);
  return Symbols.size() - 1;
}

void ElfEditor::moveSymbol(unsigned Index, unsigned SectionIndex,
                           uint64_t Offset) {
  bool IsExtended = SectionIndex >= SHN_LORESERVE;
  Symbols[Index].st_shndx = IsExtended ? unsigned(SHN_XINDEX) : SectionIndex;
  Symbols[Index].st_value = Offset;
  if (!ExtendedIndexTable)
    return;
  std::string &Table = edit(ExtendedIndexTable);
  Table.resize(Symbols.size() * sizeof(Format::Word));
  support::endian::write32le(&Table[Index * sizeof(Format::Word)],
                             IsExtended ? SectionIndex : 0);
}

void ElfEditor::renameSymbol(unsigned Index, StringRef Name) {
  Symbols[Index].st_name =
      addString(Sections[SymbolTable].Header.sh_link, Name);
}

void ElfEditor::renameAndHideSymbol(unsigned Index, StringRef Name) {
  renameSymbol(Index, Name);
  Symbols[Index].setVisibility(STV_HIDDEN);
}

std::string ElfEditor::write() && {
  bool HasManySections = Sections.size() >= SHN_LORESERVE;
  Header.e_shnum = HasManySections ? 0 : Sections.size();
  Sections.front().Header.sh_size = HasManySections ? Sections.size() : 0;
  EditedContents[SymbolTable].assign(
      reinterpret_cast<const char *>(Symbols.data()),
      Symbols.size() * sizeof(Format::Sym));
  // In a relocatable file only the tables need alignment, and 8 suits them all.
  std::string File(sizeof(Header), '\0');
  auto Align = [&] { File.resize(alignTo(File.size(), 8)); };

  std::string Headers = bytesOf(Sections.front().Header).str();
  for (unsigned Index = 1; Index != Sections.size(); ++Index) {
    Format::Shdr Shdr = Sections[Index].Header;
    auto Edited = EditedContents.find(Index);
    StringRef Contents = Edited == EditedContents.end()
                             ? Sections[Index].Contents
                             : StringRef(Edited->second);
    Align();
    Shdr.sh_offset = File.size();
    if (Shdr.sh_type != SHT_NOBITS)
      Shdr.sh_size = Contents.size();
    File += Contents;
    Headers += bytesOf(Shdr);
  }

  Align();
  Header.e_shoff = File.size();
  File.replace(0, sizeof(Header), bytesOf(Header).str()) += Headers;
  return File;
}

} // namespace ompnames::dlink
