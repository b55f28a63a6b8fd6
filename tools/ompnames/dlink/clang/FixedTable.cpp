//===- FixedTable.cpp - The entry table for Clang 14 to 17 ----------------===//
//
// A program takes only the members that it uses, but the image has them all.
// From Clang 18 on, registering the entries of the members taken is enough.
// Before that the table must list every entry of the image, in its order:
//
//  - the runtime for CPUs may pair host and device entries by position, so
//    a gap would launch the wrong kernel;
//  - device variables are constructed through entries, and device code may use
//    a variable whose member the host has no use for.
//
// So the table is fixed here, and at start-up each row gets its address from
// the entry in the member, or a placeholder if the program lacks that member.
//
//===----------------------------------------------------------------------===//

#include "dlink/clang/Steps.h"
#include "ompnames/ClangNames.h"

using namespace llvm;

namespace ompnames::dlink {

std::vector<TableRow> makeFixedTable(ArrayRef<Member> Members) {
  std::vector<TableRow> Rows;
  std::map<StringRef, size_t> Shared;
  for (size_t Index = 0; Index != Members.size(); ++Index) {
    const Member &Input = Members[Index];
    for (const Table &Owner : Input.File.Tables)
      for (const Entry &Row : Owner.Entries) {
        if (Input.LinkedInto.empty() ||
            !std::binary_search(Input.EntrySections.begin(),
                                Input.EntrySections.end(), Row.Section))
          continue;
        // Static variables of two members may share a name and nothing else.
        size_t Identity =
            Row.IsShared ? Shared.emplace(Row.Name, Rows.size()).first->second
                         : Rows.size();
        Rows.push_back({&Row, Index, Identity});
      }
  }
  return Rows;
}

/// Whether the table in \p Image has the length of \p Rows, and each entry
/// that has a symbol is where \p Rows has that name.
static bool agrees(ArrayRef<TableRow> Rows, StringRef Image) {
  ReadGuard Guard(Image.size());
  ElfFile Device(Image, Guard);
  const ElfFile::Section *Table = Device.findSection(OldEntrySection);
  if (!Table)
    return Rows.empty();
  return Table->Contents.size() == Rows.size() * OldEntry.Stride &&
         all_of(Device.readSymbols(Guard), [&](const Symbol &Each) {
           StringRef Name = Each.Name;
           uint64_t Row = (Each.Address - Table->Address) / OldEntry.Stride;
           return !Name.consume_front(OldEntryPrefix) ||
                  (Row < Rows.size() && Rows[Row].InMember->Name == Name);
         });
}

Error checkPositions(ArrayRef<TableRow> Rows, const Image &Linked,
                     const ClangAbi &Abi) {
  if (!Abi.PairsByPosition || Linked.Device.isGpu() ||
      agrees(Rows, Linked.file()))
    return Error::success();
  return makeError(
      "the image for " + Linked.Device.str() +
      " lists other offload entries than the host code, and Clang " +
      Twine(Abi.Major) +
      "'s runtime pairs them by position, so it would launch the wrong "
      "kernels; use a later Clang, or do without `declare target link`, "
      "-foffload-lto and entries that one side alone sees");
}

} // namespace ompnames::dlink
