//===- TableEdits.cpp - Hide a joined object's tables from later links ----===//

#include "dlink/gcc/TableEdits.h"
#include "dlink/ElfEditor.h"
#include "dlink/LibraryNames.h"
#include "object/format/GccBytecode.h"
#include "ompnames/Compat.h"

using namespace llvm;

namespace ompnames::dlink {

static bool isTableBound(const Symbol &Each) {
  return Each.IsHidden && Each.isDefined() &&
         hasPrefix(Each.Name, "__offload_");
}

/// GCC compiles the pointers to the bounds as constants, which a position-
/// independent file can't have.
static void moveToRelocatableData(const ElfFile &Elf, ArrayRef<Symbol> Symbols,
                                  const Symbol &Table, ElfEditor &Object,
                                  ReadGuard &Guard) {
  const ElfFile::Section &Home = Elf.sections()[Table.Section];
  std::vector<Relocation> Moved, Left;
  for (Relocation Each : Elf.relocationsOf(Home, Guard)) {
    bool IsPointer = Each.SymbolIndex < Symbols.size() &&
                     isTableBound(Symbols[Each.SymbolIndex]);
    Each.Offset -= IsPointer ? Table.Address - Home.Address : 0;
    (IsPointer ? Moved : Left).push_back(Each);
  }
  if (Moved.empty())
    return;
  Object.replaceRelocations(Home.Relocations.front(), Left);
  unsigned Section = Object.addSection(
      ".data.rel.ro.ompnames", ELF::SHT_PROGBITS,
      ELF::SHF_ALLOC | ELF::SHF_WRITE, std::string(Moved.size() * 8, '\0'));
  Object.addRelocations(Section, Moved);
  Object.moveSymbol(&Table - Symbols.data(), Section);
}

Expected<std::string> makeTablesPrivate(StringRef Joined, StringRef Id,
                                        StringRef Kept,
                                        ArrayRef<std::string> Guards) {
  ReadGuard Guard(Joined.size());
  ElfFile Elf(Joined, Guard);
  std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
  Expected<ElfEditor> Object =
      Guard.failed() ? Guard.error() : ElfEditor::copyOf(Elf);
  if (!Object)
    return Object.takeError();

  for (const ElfFile::Section &Each : Elf.sections()) {
    StringRef Name = Each.Name;
    if (hasPrefix(Name, GccDeviceBytecode))
      Object->discardSection(Elf.indexOf(Each));
    else if (Name.consume_front(".gnu.offload_"))
      Object->renameSection(Elf.indexOf(Each),
                            (".data.rel.ro.ompnames." + Name + "." + Id).str());
  }
  for (const Symbol &Each : Symbols) {
    bool IsTable = Each.Name == "__OFFLOAD_TABLE__" && Each.Section;
    if (IsTable)
      moveToRelocatableData(Elf, Symbols, Each, *Object, Guard);
    if (IsTable || isTableBound(Each))
      Object->renameAndHideSymbol(&Each - Symbols.data(),
                                  (Each.Name + "." + Id).str());
  }
  unsigned Home = Object->addSection(".rodata.ompnames", ELF::SHT_PROGBITS,
                                     ELF::SHF_ALLOC, StringRef("", 1));
  for (const std::string &Name : Guards)
    Object->addHiddenSymbol(Name, ELF::STB_GLOBAL, Home);
  if (!Kept.empty())
    Object->addSection(KeptObjectsSection, ELF::SHT_PROGBITS, ELF::SHF_EXCLUDE,
                       Kept);
  return std::move(*Object).write();
}

} // namespace ompnames::dlink
