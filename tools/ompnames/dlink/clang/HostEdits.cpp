//===- HostEdits.cpp - Tie members to their library's registration --------===//

#include "dlink/ElfEditor.h"
#include "dlink/clang/Steps.h"
#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

bool isAnchor(const Symbol &Needed) {
  StringRef Digits = Needed.Name;
  return !Needed.isDefined() && Digits.consume_front(AnchorPrefix) &&
         Digits.size() == 16 && all_of(Digits, isHexDigit);
}

/// Otherwise a later link by Clang would link the device code again, or make
/// fresh host code, without these edits, from a fat LTO object's bitcode.
static void discardUnlinkedCode(const ElfFile &Elf, ElfEditor &Object) {
  for (const ElfFile::Section &Each : Elf.sections())
    if (holdsUnlinkedCode(Each) || Each.Name == FatLtoSection)
      Object.discardSection(Elf.indexOf(Each));
}

/// The runtime finds a kernel by the address of its region ID, and a `link`
/// variable by that of its reference pointer, in the first image that lists it.
/// Both are weak: shared with the rest of the program, they would send this
/// library's launches to other code's image, and the reverse.
static void makeHandlesPrivate(ArrayRef<Symbol> Symbols, ElfEditor &Object,
                               const LibraryNames &Names) {
  for (const Symbol &Named : Symbols)
    if (Named.Section && Named.Link != Linkage::Local &&
        (hasSuffix(Named.Name, RegionIdSuffix) ||
         hasSuffix(Named.Name, ReferencePointerSuffix)))
      Object.renameAndHideSymbol(&Named - Symbols.data(),
                                 (Named.Name + "." + Names.Id).str());
}

/// Points an entry at a symbol that nothing defines. A bare reference would not
/// do: lld and mold overlook one that no relocation uses.
static void makeUnlinkable(const Member &Input, ElfEditor &Object) {
  const ElfFile &Elf = Input.File.Elf;
  unsigned Missing =
      Object.addHiddenSymbol("__ompnames_no_device_code", ELF::STB_GLOBAL);
  ReadGuard Guard(Elf.bytes().size());
  for (unsigned Index : Input.EntrySections) {
    const ElfFile::Section &Entries = Elf.sections()[Index];
    std::vector<Relocation> Pointers = Elf.relocationsOf(Entries, Guard);
    if (Pointers.empty())
      continue;
    Pointers.front().SymbolIndex = Missing;
    Object.replaceRelocations(Entries.Relocations.front(), Pointers);
  }
}

static void keepLinkedCode(const Member &Input, ElfEditor &Object) {
  SetVector<const DeviceImage *> Pieces;
  for (const Target &Image : Input.LinkedInto)
    Pieces.set_union(codeFor(Input, Image));
  std::string Binaries;
  for (const DeviceImage *Each : Pieces)
    Binaries += packOffloadBinary(*Each);
  Object.addSection(KeptCodeSection, ELF::SHT_PROGBITS, ELF::SHF_EXCLUDE,
                    Binaries);
}

/// An anchor would not do: it is named after the unit, so a second library with
/// the same unit could satisfy it, and leave this one unregistered.
static void referToRegistrar(ElfEditor &Object, const LibraryNames &Names) {
  unsigned Registrar =
      Object.addHiddenSymbol(Names.registrar(), ELF::STB_GLOBAL);
  // strip drops a symbol that no relocation uses. Type 0 changes no byte, on
  // any machine.
  unsigned Section = Object.addSection(TieSection, ELF::SHT_PROGBITS,
                                       ELF::SHF_ALLOC, StringRef("", 1));
  Object.addRelocations(Section, Relocation{0, 0, Registrar, 0});
}

static Expected<std::string> editMember(const Member &Input,
                                        ArrayRef<TableRow> Rows,
                                        const LibraryNames &Names,
                                        bool IsClosed) {
  if (!Input.offloads())
    return Input.File.Bytes.str();
  Expected<ElfEditor> Object = ElfEditor::copyOf(Input.File.Elf);
  if (!Object)
    return errorIn(Input.File.Name, Object.takeError());
  discardUnlinkedCode(Input.File.Elf, *Object);
  makeHandlesPrivate(Input.File.Symbols, *Object, Names);
  for (unsigned Section : Input.EntrySections) {
    Object->renameSection(Section, Names.EntrySection);
    Object->retainSection(Section);
  }
  if (!Input.LinkedInto.empty())
    referToRegistrar(*Object, Names);
  else if (!Input.EntrySections.empty())
    makeUnlinkable(Input, *Object);
  if (!Input.LinkedInto.empty() && !IsClosed)
    keepLinkedCode(Input, *Object);
  else if (!Input.LinkedInto.empty() && !Input.Share.MayHaveMore)
    Object->addSection(RolesSection, ELF::SHT_PROGBITS, ELF::SHF_EXCLUDE,
                       encodeRoles(Input.Share));

  std::set<size_t> Defined;
  for (const TableRow &Row : Rows)
    if (Defined.insert(Row.Identity).second)
      Object->addHiddenSymbol(Names.entry(Row.Identity), ELF::STB_WEAK,
                              Row.InMember->Section, Row.InMember->Offset);
  return std::move(*Object).write();
}

NewMembers editMembers(ArrayRef<Member> Members, ArrayRef<TableRow> Rows,
                       const LibraryNames &Names, bool IsClosed) {
  std::vector<NewMember> Output;
  for (const Member &Input : Members) {
    ArrayRef<TableRow> Own = Rows.take_while(
        [&](const TableRow &Row) { return Row.MemberIndex == Output.size(); });
    Rows = Rows.drop_front(Own.size());
    Expected<std::string> Bytes = editMember(Input, Own, Names, IsClosed);
    if (!Bytes)
      return Bytes.takeError();
    Output.push_back({Input.Name, std::move(*Bytes)});
  }
  return Output;
}

std::optional<std::string> undoEdits(const HostFile &Edited, StringRef Id,
                                     const ClangAbi &Abi) {
  const ElfFile &Elf = Edited.Elf;
  const ElfFile::Section *Kept = Elf.findSection(KeptCodeSection);
  ReadGuard Guard(Edited.Bytes.size());
  ElfEditor Object;
  if (!Kept || errorToBool(ElfEditor::copyOf(Elf).moveInto(Object)))
    return std::nullopt;

  std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
  for (unsigned Index = 0; Index != Symbols.size(); ++Index) {
    StringRef Name = Symbols[Index].Name;
    if (hasPrefix(Name, RegistrarPrefix) && !hasSuffix(Name, Id))
      return std::nullopt;
    // A symbol can't be removed, but it can be made to mean nothing.
    if (hasPrefix(Name, RegistrarPrefix) || hasPrefix(Name, EntryPrefix)) {
      Object.renameAndHideSymbol(Index, ("__ompnames_was" + Name).str());
      Object.makeWeak(Index);
    } else if (Name.consume_back(Id) && Name.consume_back(".")) {
      Object.renameAndHideSymbol(Index, Name);
    }
  }
  for (const ElfFile::Section &Sec : Elf.sections()) {
    if (StringRef Name = Sec.Name;
        isClaimedEntrySection(Name) && Name.consume_back(Id))
      Object.renameSection(Elf.indexOf(Sec), Name.drop_back());
    if (Sec.Name == TieSection)
      for (unsigned Index : Sec.Relocations)
        Object.replaceRelocations(Index, {});
  }

  Object.discardSection(Elf.indexOf(*Kept));
  if (Abi.Packing == Container::OffloadBinary)
    Object.addOffloadBinaries(Kept->Contents);
  else
    for (const PackedCode &Each : unpackOffloadBinaries(Kept->Contents, Guard))
      Object.addBundle(deviceBundleId(Each.Device), Each.Bytes);
  return std::move(Object).write();
}

} // namespace ompnames::dlink
