//===- ElfObject.cpp - Edit a relocatable ELF file ------------------------===//

#include "dlink/ElfObject.h"
#include "CommandLine.h"
#include "dlink/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include <cstring>

using namespace llvm;
using namespace llvm::ELF;

namespace ompnames::dlink {

template <class T> static StringRef bytesOf(const T &Record) {
  return {reinterpret_cast<const char *>(&Record), sizeof(T)};
}

Expected<ElfObject> ElfObject::parse(StringRef Bytes) {
  if (!hasPrefix(Bytes, "\177ELF\2\1"))
    return makeError("not a 64-bit little-endian ELF file");
  auto File = object::ELFFile<Format>::create(Bytes);
  if (!File)
    return File.takeError();
  auto Headers = File->sections();
  if (!Headers)
    return Headers.takeError();
  auto Names = File->getSectionStringTable(*Headers);
  if (!Names)
    return Names.takeError();
  if (Names->empty())
    return makeError("the file has no section names");

  ElfObject Object;
  Object.Header = File->getHeader();
  Object.SectionNameTable = Object.Header.e_shstrndx == SHN_XINDEX
                                ? Headers->front().sh_link
                                : uint32_t(Object.Header.e_shstrndx);
  Object.RelocationSections.resize(Headers->size());
  uint64_t TotalSize = 0;
  for (const Format::Shdr &Shdr : *Headers) {
    Expected<StringRef> Name = File->getSectionName(Shdr, *Names);
    if (!Name)
      return Name.takeError();
    StringRef Contents;
    if (Shdr.sh_type != SHT_NOBITS && Shdr.sh_type != SHT_NULL) {
      auto Data = File->getSectionContents(Shdr);
      if (!Data)
        return Data.takeError();
      Contents = toStringRef(*Data);
    }
    TotalSize += Contents.size();
    if (TotalSize > Bytes.size())
      return makeError("sections overlap");

    unsigned Index = Object.Sections.size();
    if (Shdr.sh_type == SHT_SYMTAB)
      Object.SymbolTable = Index;
    if (Shdr.sh_type == SHT_SYMTAB_SHNDX)
      Object.ExtendedIndexTable = Index;
    // Any other kind of relocations is refused when it is asked for.
    bool Relocates = Shdr.sh_type == SHT_RELA || hasPrefix(*Name, ".crel");
    if (Relocates && Shdr.sh_info < Headers->size())
      Object.RelocationSections[Shdr.sh_info] = Index;
    Object.Sections.push_back({Shdr, *Name, Contents});
  }
  if (Error Failure = Object.parseSymbols(*File))
    return Failure;
  return Object;
}

Error ElfObject::parseSymbols(const object::ELFFile<Format> &File) {
  if (!SymbolTable)
    return Error::success();
  const Format::Shdr *Table = cantFail(File.getSection(SymbolTable));
  auto Records = File.symbols(Table);
  if (!Records)
    return Records.takeError();
  auto Names = File.getStringTableForSymtab(*Table);
  if (!Names)
    return Names.takeError();
  ArrayRef<Format::Word> Extended;
  if (ExtendedIndexTable)
    if (Error Failure =
            File.getSHNDXTable(*cantFail(File.getSection(ExtendedIndexTable)))
                .moveInto(Extended))
      return Failure;

  for (const Format::Sym &Record : *Records) {
    Expected<StringRef> Name = Record.getName(*Names);
    if (!Name)
      return Name.takeError();
    auto Index = File.getSectionIndex(Record, *Records, Extended);
    if (!Index)
      return Index.takeError();
    if (*Index >= Sections.size())
      return makeError("symbol '" + *Name + "' is in no section of the file");
    Symbols.push_back({Record, *Name, *Index});
  }
  return Error::success();
}

ElfObject ElfObject::emptyCopy() const {
  ElfObject Empty;
  Empty.Header = Header;
  Empty.Header.e_shstrndx = Empty.SectionNameTable = 1;
  Empty.Sections.resize(2);
  Empty.Sections[1].Header.sh_type = SHT_STRTAB;
  Empty.addString(1, "");
  Empty.renameSection(1, ".shstrtab");
  // Without this note a linker would ask for an executable stack.
  Empty.addSection(".note.GNU-stack", SHT_PROGBITS, 0, "");
  return Empty;
}

Expected<std::vector<ElfObject::Format::Rela>>
ElfObject::relocations(unsigned Index) const {
  std::vector<Format::Rela> Found;
  if (!RelocationSections[Index])
    return Found;
  const Section &Table = Sections[RelocationSections[Index]];
  if (Table.Header.sh_type != SHT_RELA)
    return makeError("compact relocations are not supported; compile without "
                     "-Wa,--crel");
  Found.resize(Table.Contents.size() / sizeof(Format::Rela));
  llvm::copy(Table.Contents.take_front(Found.size() * sizeof(Format::Rela)),
             reinterpret_cast<char *>(Found.data()));
  for (const Format::Rela &Relocation : Found)
    if (Relocation.getSymbol(/*isMips64EL=*/false) >= Symbols.size())
      return makeError("a relocation in " + Table.Name + " has no symbol");
  return Found;
}

StringRef ElfObject::bytesAt(const Symbol &Start, uint64_t Offset) const {
  const Section &Home = Sections[Start.SectionIndex];
  return Home.Contents.substr(Start.Record.st_value - Home.Header.sh_addr +
                              Offset);
}

std::string &ElfObject::edit(unsigned Index) {
  auto [Edited, IsNew] = EditedContents.try_emplace(Index);
  if (IsNew)
    Edited->second = Sections[Index].Contents.str();
  return Edited->second;
}

unsigned ElfObject::addString(unsigned Table, StringRef Text) {
  std::string &Strings = edit(Table);
  unsigned Offset = Strings.size();
  Strings += Text;
  Strings += '\0';
  return Offset;
}

void ElfObject::addSection(StringRef Name, unsigned Type, uint64_t Flags,
                           StringRef Contents) {
  Section Added = {};
  Added.Header.sh_name = addString(SectionNameTable, Name);
  Added.Header.sh_type = Type;
  Added.Header.sh_flags = Flags;
  Added.Header.sh_addralign = 8;
  Added.Contents = Contents;
  Sections.push_back(Added);
  Header.e_shnum = Sections.size();
}

void ElfObject::renameSection(unsigned Index, StringRef Name) {
  Sections[Index].Header.sh_name = addString(SectionNameTable, Name);
}

void ElfObject::retainSection(unsigned Index) {
  Sections[Index].Header.sh_flags |= SHF_GNU_RETAIN;
  // GNU ld reads that flag only in a file that says it uses GNU extensions.
  if (Header.e_ident[EI_OSABI] == ELFOSABI_NONE)
    Header.e_ident[EI_OSABI] = ELFOSABI_GNU;
}

void ElfObject::discardSection(unsigned Index) {
  renameSection(Index, ".discarded");
  Sections[Index].Header.sh_type = SHT_PROGBITS;
  Sections[Index].Header.sh_flags = SHF_EXCLUDE;
  EditedContents[Index].clear();
}

void ElfObject::replaceRelocations(unsigned Index,
                                   ArrayRef<Format::Rela> With) {
  std::string &Table = EditedContents[RelocationSections[Index]];
  Table.clear();
  for (const Format::Rela &Relocation : With)
    Table += bytesOf(Relocation);
}

unsigned ElfObject::addHiddenSymbol(StringRef Name, unsigned Binding,
                                    unsigned SectionIndex, uint64_t Offset) {
  bool IsExtended = SectionIndex >= SHN_LORESERVE;
  Format::Sym Record = {};
  Record.st_name = addString(Sections[SymbolTable].Header.sh_link, Name);
  Record.setBindingAndType(Binding, SectionIndex ? STT_OBJECT : STT_NOTYPE);
  Record.setVisibility(STV_HIDDEN);
  Record.st_shndx = IsExtended ? unsigned(SHN_XINDEX) : SectionIndex;
  Record.st_value = Offset;
  if (ExtendedIndexTable)
    edit(ExtendedIndexTable) +=
        bytesOf(Format::Word(IsExtended ? SectionIndex : 0));
  std::string &Table = edit(SymbolTable);
  Table += bytesOf(Record);
  return Table.size() / sizeof(Record) - 1;
}

void ElfObject::renameAndHideSymbol(unsigned Index, StringRef Name) {
  Format::Sym Record = Symbols[Index].Record;
  Record.st_name = addString(Sections[SymbolTable].Header.sh_link, Name);
  Record.setVisibility(STV_HIDDEN);
  std::memcpy(&edit(SymbolTable)[Index * sizeof(Record)], &Record,
              sizeof(Record));
}

std::string ElfObject::write() const {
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
  Format::Ehdr Ehdr = Header;
  Ehdr.e_shoff = File.size();
  std::memcpy(File.data(), &Ehdr, sizeof(Ehdr));
  return File += Headers;
}

} // namespace ompnames::dlink
