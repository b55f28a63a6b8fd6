//===- HostEdits.cpp - Tie members to their library's registration --------===//

#include "dlink/HostEdits.h"
#include "CommandLine.h"
#include "dlink/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

static bool isAnchor(const ElfObject::Symbol &Symbol) {
  StringRef Digits = Symbol.Name;
  return Symbol.Record.isUndefined() && Digits.consume_front(AnchorPrefix) &&
         Digits.size() == 16 && all_of(Digits, isHexDigit);
}

std::set<std::string> collectAnchors(ArrayRef<Member> Members) {
  std::set<std::string> Anchors;
  for (const Member &Input : Members)
    if (!Input.LinkedInto.empty())
      for (const ElfObject::Symbol &Symbol : Input.Object.symbols())
        if (isAnchor(Symbol))
          Anchors.insert(Symbol.Name.str());
  return Anchors;
}

/// Otherwise a later link by Clang would link the device code again, or make
/// fresh host code, without these edits, from a fat LTO object's bitcode.
static void discardUnlinkedCode(ElfObject &Object) {
  for (unsigned Index = 0; Index != Object.sections().size(); ++Index) {
    const ElfObject::Section &Section = Object.sections()[Index];
    if (holdsDeviceCode(Section) || Section.Name == ".llvm.lto")
      Object.discardSection(Index);
  }
}

/// The runtime finds a kernel by the address of its region ID, and a `link`
/// variable by that of its reference pointer, in the first image that lists it.
/// Both are weak: shared with the rest of the program, they would send this
/// library's launches to other code's image, and the reverse.
static void makeHandlesPrivate(ElfObject &Object, const LibraryNames &Names) {
  for (unsigned Index = 0; Index != Object.symbols().size(); ++Index) {
    const ElfObject::Symbol &Symbol = Object.symbols()[Index];
    if (Symbol.SectionIndex && Symbol.Record.isExternal() &&
        (hasSuffix(Symbol.Name, ".region_id") ||
         hasSuffix(Symbol.Name, "_decl_tgt_ref_ptr")))
      Object.renameAndHideSymbol(Index, (Symbol.Name + "." + Names.Id).str());
  }
}

/// Points an entry at a symbol that nothing defines. A bare reference would not
/// do: lld and mold overlook one that no relocation uses.
static Error makeUnlinkable(Member &Input) {
  unsigned Missing = Input.Object.addHiddenSymbol("__ompnames_no_device_code",
                                                  ELF::STB_GLOBAL);
  for (unsigned Section : Input.EntrySections) {
    auto Relocations = Input.Object.relocations(Section);
    if (!Relocations)
      return Relocations.takeError();
    if (Relocations->empty())
      continue;
    Relocations->front().setSymbol(Missing, /*IsMips64EL=*/false);
    Input.Object.replaceRelocations(Section, *Relocations);
  }
  return Error::success();
}

Error editMembers(MutableArrayRef<Member> Members, ArrayRef<TableRow> Rows,
                  const LibraryNames &Names) {
  for (Member &Input : Members) {
    if (!Input.offloads())
      continue;
    ElfObject &Object = Input.Object;
    discardUnlinkedCode(Object);
    makeHandlesPrivate(Object, Names);
    for (unsigned Section : Input.EntrySections) {
      Object.renameSection(Section, Names.EntrySection);
      Object.retainSection(Section);
    }
    // Even with an anchor: another library with this unit defines that too.
    Object.addHiddenSymbol(Names.registrar(), ELF::STB_GLOBAL);
    if (Input.LinkedInto.empty() && !Input.EntrySections.empty())
      if (Error Failure = makeUnlinkable(Input))
        return makeError(Input.Origin + ": " + toString(std::move(Failure)));
  }

  std::set<std::pair<size_t, size_t>> Defined;
  for (const TableRow &Row : Rows)
    if (Defined.emplace(Row.MemberIndex, Row.Identity).second)
      Members[Row.MemberIndex].Object.addHiddenSymbol(
          Names.entry(Row.Identity), ELF::STB_WEAK, Row.SectionIndex,
          Row.Offset);
  return Error::success();
}

} // namespace ompnames::dlink
