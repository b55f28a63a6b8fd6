//===- FixedTable.cpp - The entry table for Clang 14 to 17 ----------------===//

#include "dlink/FixedTable.h"
#include "CommandLine.h"

using namespace llvm;

namespace ompnames::dlink {

namespace {

// struct __tgt_offload_entry up to Clang 19.
constexpr uint64_t EntrySize = 32;
constexpr uint64_t AddressField = 0, NameField = 8, SizeField = 16,
                   FlagsField = 24;

class TableReader {
public:
  Error addSection(const ElfObject &Object, size_t MemberIndex,
                   unsigned SectionIndex) {
    auto Relocations = Object.relocations(SectionIndex);
    if (!Relocations)
      return Relocations.takeError();
    std::map<uint64_t, ElfObject::Format::Rela> Pointers;
    for (const ElfObject::Format::Rela &Relocation : *Relocations)
      Pointers[Relocation.r_offset] = Relocation;
    auto SymbolOf = [&](const ElfObject::Format::Rela &Pointer) {
      return Object.symbols()[Pointer.getSymbol(/*isMips64EL=*/false)];
    };

    StringRef Entries = Object.sections()[SectionIndex].Contents;
    for (uint64_t At = 0; At < Entries.size(); At += EntrySize) {
      auto Address = Pointers.find(At + AddressField);
      auto Name = Pointers.find(At + NameField);
      if (Entries.size() - At < EntrySize || Address == Pointers.end() ||
          Name == Pointers.end())
        return makeError("its offload entries are damaged");

      TableRow Row;
      Row.Name = Object.bytesAt(SymbolOf(Name->second), Name->second.r_addend)
                     .split('\0')
                     .first;
      Row.Size = support::endian::read64le(Entries.data() + At + SizeField);
      Row.Flags = support::endian::read32le(Entries.data() + At + FlagsField);
      Row.MemberIndex = MemberIndex;
      Row.SectionIndex = SectionIndex;
      Row.Offset = At;
      // Static variables of two members may share a name and nothing else.
      Row.Identity = Rows.size();
      if (SymbolOf(Address->second).Record.isExternal())
        Row.Identity = Shared.emplace(Row.Name, Rows.size()).first->second;
      Rows.push_back(Row);
    }
    return Error::success();
  }

  std::vector<TableRow> takeRows() { return std::move(Rows); }

private:
  std::vector<TableRow> Rows;
  std::map<StringRef, size_t> Shared;
};

/// Whether the table in \p Device has the length of \p Rows, and each entry
/// that has a symbol is where \p Rows has that name.
bool agrees(ArrayRef<TableRow> Rows, const ElfObject &Device) {
  const auto *Table =
      find_if(Device.sections(), [](const ElfObject::Section &Section) {
        return Section.Name == entrySectionName(14);
      });
  if (Table == Device.sections().end())
    return Rows.empty();
  if (Table->Contents.size() != Rows.size() * EntrySize)
    return false;
  return all_of(Device.symbols(), [&](const ElfObject::Symbol &Symbol) {
    StringRef Name = Symbol.Name;
    uint64_t Row = (Symbol.Record.st_value - Table->Header.sh_addr) / EntrySize;
    return !Name.consume_front(".omp_offloading.entry.") ||
           (Row < Rows.size() && Rows[Row].Name == Name);
  });
}

} // namespace

Expected<std::vector<TableRow>> readFixedTable(ArrayRef<Member> Members) {
  TableReader Reader;
  for (size_t Index = 0; Index != Members.size(); ++Index) {
    const Member &Input = Members[Index];
    if (Input.LinkedInto.empty())
      continue;
    for (unsigned Section : Input.EntrySections)
      if (Error Failure = Reader.addSection(Input.Object, Index, Section))
        return makeError(Input.Origin + ": " + toString(std::move(Failure)));
  }
  return Reader.takeRows();
}

Error checkPositions(ArrayRef<TableRow> Rows, const Image &Linked,
                     unsigned ClangMajor) {
  if (ClangMajor > 15 || Linked.Device.isGpu())
    return Error::success();
  std::string Aligned = Linked.file().str();
  Expected<ElfObject> Device = ElfObject::parse(Aligned);
  if (!Device)
    return Device.takeError();
  if (agrees(Rows, *Device))
    return Error::success();
  return makeError(
      "the image for " + Linked.Device.str() +
      " lists other offload entries than the host code, and Clang " +
      Twine(ClangMajor) +
      "'s runtime pairs them by position, so it would launch the wrong "
      "kernels; use a later Clang, or do without `declare target link`, "
      "-foffload-lto and entries that one side alone sees");
}

} // namespace ompnames::dlink
