//===- ClangTables.cpp - Clang's descriptors and offload entries ----------===//
//
// A descriptor is {count, images, entries, entries' end}, and an image is
// {start, end, entries, entries' end}. ClangAbi.h has the layouts of an entry.
// The section's name does not tell which, since it may have been changed.
//
//===----------------------------------------------------------------------===//

#include "object/format/Bitcode.h"
#include "object/tables/Tables.h"
#include "ompnames/ClangNames.h"
#include "ompnames/KernelName.h"
#include <unordered_set>

using namespace llvm;

namespace ompnames::object {

namespace {
enum DescriptorField {
  ImageCount = 0,
  FirstImage = 8,
  EntriesBegin = 16,
  EntriesEnd = 24,
  DescriptorSize = 32
};
enum ImageField { ImageBegin = 0, ImageEnd = 8, ImageRecordSize = 32 };
} // namespace

static bool isEntrySection(StringRef Name) {
  return hasPrefix(Name, OldEntrySection) || hasPrefix(Name, NewEntrySection);
}

bool isClaimedEntrySection(StringRef Name) {
  return isEntrySection(Name) && Name != OldEntrySection &&
         Name != NewEntrySection;
}

static bool holdsCode(const ElfFile::Section &Section) {
  return hasPrefix(Section.Name, OffloadBinarySection) ||
         hasPrefix(Section.Name, BundleMagic);
}

bool isClangSection(const ElfFile::Section &Section) {
  return isEntrySection(Section.Name) || holdsCode(Section);
}

bool holdsUnlinkedCode(const ElfFile::Section &Section) {
  // An allocated section is a linked image, as `clang -r` leaves it.
  return holdsCode(Section) && !(Section.Header->sh_flags & ELF::SHF_ALLOC);
}

bool isDescriptor(const AddressSpace &Memory, uint64_t Address) {
  auto Follow = [&](uint64_t At) {
    return Memory.valueAt(At).Number.value_or(0);
  };
  uint32_t Count = numberAt<uint32_t>(Memory.bytesFrom(Address), 0);
  uint64_t Images = Follow(Address + FirstImage);
  StringRef First = Memory.bytesFrom(Follow(Images));
  return Count && Memory.bytesFrom(Images).size() / ImageRecordSize >= Count &&
         Follow(Images + ImageEnd) > Follow(Images) &&
         (ElfFile::isElf(First) || isOffloadBinary(First) || isBitcode(First));
}

static EntryKind kindOf(uint64_t Size, uint32_t Flags) {
  // A variable's flags share bits with those of the others.
  if (Size)
    return Flags & IsIndirect ? EntryKind::IndirectFunction
                              : EntryKind::Variable;
  if (Flags & IsConstructor)
    return EntryKind::Constructor;
  return Flags & IsDestructor ? EntryKind::Destructor : EntryKind::Kernel;
}

/// The only old entry that starts with zero is the one for `requires`.
static bool hasNewLayout(const AddressSpace &Memory, uint64_t Begin) {
  return Memory.valueAt(Begin).Number == 0U &&
         !(Memory.valueAt(Begin + OldEntry.Size).Number == 0U &&
           numberAt<uint32_t>(Memory.bytesFrom(Begin), OldEntry.Flags) ==
               IsRequires);
}

static std::vector<Entry> readEntries(const LoadedElf &Loaded, uint64_t Begin,
                                      uint64_t End) {
  auto [File, Memory, Guard] = Loaded;
  StringRef Bytes = Memory.bytes(Begin, End - Begin, "the entry table");
  if (Bytes.empty() || !Guard.charge(Bytes.size() * 2))
    return {};
  bool IsNew = hasNewLayout(Memory, Begin);
  const EntryLayout &Layout = IsNew ? NewEntry : OldEntry;
  File.EntryFormat = &Layout;

  std::vector<Entry> Entries;
  for (size_t Offset = 0; Offset < Bytes.size(); Offset += Layout.Stride) {
    StringRef Record =
        Guard.slice(Bytes, Offset, Layout.Stride, "the last offload entry");
    uint16_t Version = numberAt<uint16_t>(Record, Layout.Version);
    if (IsNew && Version != 1)
      Guard.fail("an offload entry has version " + Twine(Version) +
                 ", and this ompnames reads version 1");
    if (Guard.failed())
      break;
    uint64_t Size = numberAt<uint64_t>(Record, Layout.Size);
    uint32_t Flags = numberAt<uint32_t>(Record, Layout.Flags);
    if (Flags & IsRequires)
      File.Requirements.insert(numberAt<uint32_t>(Record, Layout.Data) &
                               SharedRequirements);
    if ((Flags & IsRequires) ||
        (IsNew && numberAt<uint16_t>(Record, Layout.OffloadKind) != KindOpenMP))
      continue;
    uint64_t At = Begin + Offset;
    Entry Read{kindOf(Size, Flags),
               Memory.string(Memory.pointer(At + Layout.Name)),
               File.IsLinked ? Memory.pointer(At + Layout.Address) : 0, Size};
    Read.Flags = Flags;
    Read.Offset = Offset;
    const Symbol *Subject = Memory.symbolAt(At + Layout.Address);
    Read.IsShared = Subject && Subject->Link != Linkage::Local;
    Read.BoundSymbol = Memory.boundSymbolAt(At + Layout.Address);
    // A variable may be an empty array or structure.
    if ((!Size && !hasPrefix(Read.Name, KernelPrefix)) ||
        (Flags & IsVirtualTable))
      Read.Kind = EntryKind::Variable;
    Entries.push_back(Read);
  }
  return Entries;
}

static std::vector<PackedCode> registeredCode(const LoadedElf &Loaded,
                                              uint64_t Record) {
  auto [File, Memory, Guard] = Loaded;
  uint64_t Start = Memory.pointer(Record + ImageBegin);
  StringRef Bytes = Memory.bytes(
      Start, Memory.pointer(Record + ImageEnd) - Start, "a device image");
  if (Bytes.empty()) {
    Guard.corrupt("a device image is empty");
    return {};
  }
  if (isOffloadBinary(Bytes))
    return unpackOffloadBinaries(Bytes, Guard);
  return {
      findEnclosingBinary(File.Bytes, Bytes).value_or(PackedCode{{}, Bytes})};
}

static Table readDescriptor(const LoadedElf &Loaded, uint64_t Address) {
  auto [File, Memory, Guard] = Loaded;
  Table Read{Compiler::Clang, /*IsRegistered=*/true, {}, {}};
  uint32_t Count = numberAt<uint32_t>(
      Memory.bytes(Address, DescriptorSize, "a descriptor"), ImageCount);
  uint64_t Images = Memory.pointer(Address + FirstImage);
  for (uint64_t Index = 0; Index != Count && !Guard.failed(); ++Index)
    File.addImages(Read,
                   registeredCode(Loaded, Images + Index * ImageRecordSize),
                   /*AreLinked=*/true, Guard);
  // In an object, the table's bounds are for the linker to fill in.
  if (File.IsLinked)
    Read.Entries = readEntries(Loaded, Memory.pointer(Address + EntriesBegin),
                               Memory.pointer(Address + EntriesEnd));
  return Read;
}

static std::vector<PackedCode> codeIn(const ElfFile::Section &Section,
                                      ReadGuard &Guard) {
  if (Section.Name == OffloadBinarySection)
    return unpackOffloadBinaries(Section.Contents, Guard);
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
  for (const ElfFile::Section &Section : File.Elf.sections()) {
    if (isEntrySection(Section.Name))
      for (const Entry &Row :
           readEntries(Loaded, Section.Address,
                       Section.Address + Section.Contents.size()))
        if (!Registered.count(Row.Address))
          Rest.Entries.emplace_back(Row).Section = File.Elf.indexOf(Section);
    // A linked image is that of a descriptor, if there is one.
    bool IsLinked = File.IsLinked || !holdsUnlinkedCode(Section);
    if (!IsLinked || Descriptors.empty())
      File.addImages(Rest, codeIn(Section, Loaded.Guard), IsLinked,
                     Loaded.Guard);
  }
  if (!Rest.Entries.empty() || !Rest.Images.empty())
    File.Tables.push_back(std::move(Rest));
}

static EntryKind kindOf(StringRef Name, const StringSet<> &Regions) {
  if (!hasPrefix(Name, KernelPrefix) || hasSuffix(Name, VirtualTableSuffix))
    return EntryKind::Variable;
  if (Regions.count(Name))
    return EntryKind::Kernel;
  if (hasSuffix(Name, ConstructorSuffix))
    return EntryKind::Constructor;
  return hasSuffix(Name, DestructorSuffix) ? EntryKind::Destructor
                                           : EntryKind::IndirectFunction;
}

// In bitcode, an entry's symbol tells its name, and the name tells its kind.
void readClangBitcode(HostFile &File, ArrayRef<PackedCode> Code,
                      ReadGuard &Guard) {
  Table Read;
  File.addImages(Read, Code, /*AreLinked=*/false, Guard);
  StringSet<> Regions;
  for (const Symbol &Id : File.Symbols)
    if (StringRef Name = kernelOfRegionId(Id.Name); !Name.empty())
      Regions.insert(Name);
  for (const Symbol &Row : File.Symbols)
    if (StringRef Name = Row.Name; Row.Link != Linkage::Local &&
                                   (Name.consume_front(NewEntryPrefix) ||
                                    Name.consume_front(OldEntryPrefix)) &&
                                   !Name.empty() && Name != ".requires")
      Read.Entries.push_back({kindOf(Name, Regions), Name});
  // CUDA and HIP name their entries in the same way.
  if (!Read.Images.empty() || !Regions.empty())
    File.Tables.push_back(std::move(Read));
}

} // namespace ompnames::object
