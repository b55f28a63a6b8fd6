//===- ClangTables.cpp - Clang's descriptors and offload entries ----------===//
//
// A descriptor is {count, images, entries, entries' end}, and an image is
// {start, end, entries, entries' end}. An entry is
//
//   up to Clang 19:  {address, name, size, flags:32, data:32}
//   from Clang 20:   {0, version:16, kind:16, flags:32, address, name, size,
//                     data, second address}
//
// The section's name does not tell which, since it may have been changed.
//
//===----------------------------------------------------------------------===//

#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "read/Bitcode.h"
#include "read/ClangNames.h"
#include "read/Tables.h"
#include <unordered_set>

using namespace llvm;

namespace ompnames::inspect {

namespace {

struct EntryLayout {
  unsigned Stride, Address, Name, Size, Flags;
};
constexpr EntryLayout OldLayout = {32, 0, 8, 16, 24};
constexpr EntryLayout NewLayout = {56, 16, 24, 32, 12};
constexpr unsigned VersionField = 8;
constexpr unsigned KindField = 10;
constexpr unsigned ImageRecordSize = 32;

enum EntryFlag : uint32_t {
  Constructor = 2,
  Destructor = 4,
  Indirect = 8,
  Requires = 0x10,
};

} // namespace

static bool isEntrySection(StringRef Name) {
  // `clang -r` and dlink give each library's section a suffix.
  return hasPrefix(Name, OldEntrySection) || hasPrefix(Name, NewEntrySection);
}

bool isClangSection(const ElfFile::Section &Section) {
  return isEntrySection(Section.Name) ||
         hasPrefix(Section.Name, ".llvm.offloading") ||
         hasPrefix(Section.Name, BundleMagic);
}

bool isDescriptor(const AddressSpace &Memory, uint64_t Address) {
  auto Follow = [&](uint64_t At) {
    return Memory.valueAt(At).Number.value_or(0);
  };
  uint32_t Count = numberAt<uint32_t>(Memory.bytesFrom(Address), 0);
  uint64_t Images = Follow(Address + 8);
  StringRef First = Memory.bytesFrom(Follow(Images));
  return Count && Memory.bytesFrom(Images).size() / ImageRecordSize >= Count &&
         Follow(Images + 8) > Follow(Images) &&
         (ElfFile::isElf(First) || isOffloadBinary(First) || isBitcode(First));
}

static EntryKind kindOf(uint64_t Size, uint32_t Flags) {
  // A variable's flags share bits with those of the others.
  if (Size)
    return Flags & Indirect ? EntryKind::IndirectFunction : EntryKind::Variable;
  if (Flags & Constructor)
    return EntryKind::Constructor;
  return Flags & Destructor ? EntryKind::Destructor : EntryKind::Kernel;
}

/// The only old entry that starts with zero is the one for `requires`.
static bool hasNewLayout(const AddressSpace &Memory, uint64_t Begin) {
  return Memory.valueAt(Begin).Number == 0U &&
         !(Memory.valueAt(Begin + OldLayout.Size).Number == 0U &&
           numberAt<uint32_t>(Memory.bytesFrom(Begin), OldLayout.Flags) ==
               Requires);
}

static std::vector<Entry> readEntries(const LoadedElf &Loaded, uint64_t Begin,
                                      uint64_t End) {
  const AddressSpace &Memory = Loaded.Memory;
  StringRef Bytes = Memory.bytes(Begin, End - Begin, "the entry table");
  if (Bytes.empty() || !Loaded.Limits.charge(Bytes.size() * 2))
    return {};
  bool IsNew = hasNewLayout(Memory, Begin);
  const EntryLayout &Layout = IsNew ? NewLayout : OldLayout;

  std::vector<Entry> Entries;
  for (size_t Offset = 0; Offset < Bytes.size(); Offset += Layout.Stride) {
    StringRef Record = Loaded.Limits.slice(Bytes, Offset, Layout.Stride,
                                           "the last offload entry");
    uint16_t Version = numberAt<uint16_t>(Record, VersionField);
    if (IsNew && Version != 1)
      Loaded.Limits.fail("an offload entry has version " + Twine(Version) +
                         ", and this ompnames reads version 1");
    if (Loaded.Limits.failed())
      break;
    uint64_t Size = numberAt<uint64_t>(Record, Layout.Size);
    uint32_t Flags = numberAt<uint32_t>(Record, Layout.Flags);
    if ((Flags & Requires) ||
        (IsNew && numberAt<uint16_t>(Record, KindField) != KindOpenMP))
      continue;
    uint64_t At = Begin + Offset;
    Entry Read{
        kindOf(Size, Flags), Memory.string(Memory.pointer(At + Layout.Name)),
        Loaded.File.IsLinked ? Memory.pointer(At + Layout.Address) : 0, Size};
    // A variable may be an empty array or structure.
    if (!Size && !hasPrefix(Read.Name, KernelPrefix))
      Read.Kind = EntryKind::Variable;
    Entries.push_back(Read);
  }
  return Entries;
}

static void addRegisteredImage(const LoadedElf &Loaded, Table &Owner,
                               uint64_t Record) {
  uint64_t Start = Loaded.Memory.pointer(Record);
  StringRef Bytes = Loaded.Memory.bytes(
      Start, Loaded.Memory.pointer(Record + 8) - Start, "a device image");
  if (isOffloadBinary(Bytes)) {
    for (const PackedCode &Code : unpackOffloadBinaries(Bytes, Loaded.Limits))
      Loaded.File.addImage(Owner, Code, Loaded.Limits);
  } else if (Bytes.empty()) {
    Loaded.Limits.corrupt("a device image is empty");
  } else {
    Loaded.File.addImage(Owner,
                         findEnclosingBinary(Loaded.Elf.bytes(), Bytes)
                             .value_or(PackedCode{{}, {}, Bytes}),
                         Loaded.Limits);
  }
}

static Table readDescriptor(const LoadedElf &Loaded, uint64_t Address) {
  const AddressSpace &Memory = Loaded.Memory;
  Table Read{Compiler::Clang, /*IsRegistered=*/true, {}, {}};
  uint32_t Count =
      numberAt<uint32_t>(Memory.bytes(Address, 32, "a descriptor"), 0);
  uint64_t Images = Memory.pointer(Address + 8);
  for (uint64_t Index = 0; Index != Count && !Loaded.Limits.failed(); ++Index)
    addRegisteredImage(Loaded, Read, Images + Index * ImageRecordSize);
  // In an object, the table's bounds are for the linker to fill in.
  if (Loaded.File.IsLinked)
    Read.Entries = readEntries(Loaded, Memory.pointer(Address + 16),
                               Memory.pointer(Address + 24));
  return Read;
}

static std::vector<PackedCode> unlinkedCodeIn(const ElfFile::Section &Section,
                                              Guard &Limits) {
  if (Section.Name == ".llvm.offloading")
    return unpackOffloadBinaries(Section.Contents, Limits);
  if (StringRef Id = Section.Name; Id.consume_front(BundleMagic))
    if (std::optional<PackedCode> Code = unpackBundle(Id, Section.Contents))
      return {*Code};
  return {};
}

void readClangTables(const LoadedElf &Loaded, ArrayRef<uint64_t> Descriptors) {
  HostFile &File = Loaded.File;
  std::unordered_set<uint64_t> Registered;
  for (uint64_t Address : Descriptors)
    for (const Entry &Each :
         File.Tables.emplace_back(readDescriptor(Loaded, Address)).Entries)
      Registered.insert(Each.Address);

  Table Rest;
  for (const ElfFile::Section &Section : Loaded.Elf.sections()) {
    if (isEntrySection(Section.Name))
      for (const Entry &Each :
           readEntries(Loaded, Section.Address,
                       Section.Address + Section.Contents.size()))
        if (!Registered.count(Each.Address))
          Rest.Entries.push_back(Each);
    if (Descriptors.empty())
      for (const PackedCode &Code : unlinkedCodeIn(Section, Loaded.Limits))
        File.addImage(Rest, Code, Loaded.Limits);
  }
  if (!Rest.Entries.empty() || !Rest.Images.empty())
    File.Tables.push_back(std::move(Rest));
}

// In bitcode, an entry's symbol tells its name, and the name tells its kind.
void readClangBitcode(HostFile &File, ArrayRef<PackedCode> Code,
                      Guard &Limits) {
  Table Read;
  for (const PackedCode &Each : Code)
    File.addImage(Read, Each, Limits);
  for (const Symbol &Each : File.Symbols) {
    StringRef Name = Each.Name;
    if (Each.Link == Linkage::Local ||
        (!Name.consume_front(".offloading.entry.") &&
         !Name.consume_front(".omp_offloading.entry.")) ||
        Name.empty() || Name == ".requires")
      continue;
    Read.Entries.push_back({EntryKind::Variable, Name});
  }

  StringSet<> Regions;
  for (const Symbol &Each : File.Symbols)
    if (StringRef Name = Each.Name;
        Name.consume_front(".") && Name.consume_back(".region_id"))
      Regions.insert(Name);
  for (Entry &Each : Read.Entries) {
    if (!hasPrefix(Each.Name, KernelPrefix))
      continue;
    Each.Kind = Regions.count(Each.Name)        ? EntryKind::Kernel
                : hasSuffix(Each.Name, "_ctor") ? EntryKind::Constructor
                : hasSuffix(Each.Name, "_dtor") ? EntryKind::Destructor
                                                : EntryKind::IndirectFunction;
  }
  // CUDA and HIP name their entries in the same way.
  if (!Read.Images.empty() || !Regions.empty())
    File.Tables.push_back(std::move(Read));
}

} // namespace ompnames::inspect
