//===- GccTables.cpp - What GCC passes to libgomp -------------------------===//
//
// GOMP_offload_register_ver(version, host table, device type, device data).
// The version's upper half is libgomp's, and its lower half the plugin's.
//
//   host table:  begin and end of the functions, of the (address, size) pairs
//                of variables and, from libgomp version 3, of indirect
//                functions
//   nvptx data:  {objects, count, variable names, count, kernels, count}
//   gcn data:    {&{size, image}, count, kernels, variable count}
//
// From version 2 (GCC 13) a word for `requires` precedes the device data.
// Version 3 (GCC 14) counts indirect functions: last for nvptx, and before the
// variables for gcn.
//
//===----------------------------------------------------------------------===//

#include "object/tables/Tables.h"
#include "llvm/ADT/StringExtras.h"
#include <unordered_map>
#include <unordered_set>

using namespace llvm;

namespace ompnames::object {

namespace {

enum DeviceType : uint32_t { Nvptx = 5, Gcn = 8 };

struct HostList {
  EntryKind Kind;
  StringLiteral Section;
  unsigned Stride;
};
constexpr HostList HostLists[] = {
    {EntryKind::Kernel, ".gnu.offload_funcs", 8},
    {EntryKind::Variable, ".gnu.offload_vars", 16},
    {EntryKind::IndirectFunction, ".gnu.offload_ind_funcs", 8}};

enum NvptxField {
  PtxObjects = 0,
  VariableNames = 16,
  NvptxVariableCount = 24,
  NvptxKernels = 32,
  NvptxKernelCount = 40,
  NvptxIndirectCount = 44,
  NvptxKernelSize = 16
};
/// Version 3 has the count of indirect functions ahead of that of variables.
enum GcnField {
  GcnImage = 0,
  GcnKernelCount = 8,
  GcnKernels = 16,
  GcnCounts = 24,
  GcnKernelSize = 32
};

/// The top bit of a variable's size marks the `link` clause.
constexpr uint64_t SizeMask = ~uint64_t(0) >> 1;

} // namespace

bool isGccSection(const ElfFile::Section &Section) {
  return hasPrefix(Section.Name, ".gnu.offload_") && !Section.Contents.empty();
}

bool looksLikeGccRegistration(const AddressSpace &Memory,
                              const StartupCall &Call) {
  auto [Version, Host, Type, Data] = Call.Arguments;
  return Version && Host && Type && Data && (*Type == Nvptx || *Type == Gcn) &&
         *Version >> 16 && !(*Version & ~uint64_t(0xf000f)) &&
         !Memory.bytesFrom(*Host).empty() && !Memory.bytesFrom(*Data).empty();
}

static bool isKnownVersion(uint32_t Type, uint32_t Version) {
  if (Type == Nvptx)
    return Version == 0x10001 || Version == 0x20001 || Version == 0x30001;
  return Type == Gcn &&
         (Version == 0x10002 || Version == 0x20003 || Version == 0x30003);
}

static void addEntries(const LoadedElf &Loaded, Table &Into,
                       const HostList &List, uint64_t Begin, uint64_t End) {
  StringRef Bytes = Loaded.Memory.bytes(Begin, End - Begin, "the host table");
  size_t Count = Bytes.size() / List.Stride;
  if (!Loaded.Guard.charge(Count * sizeof(Entry)))
    return;
  for (size_t Index = 0; Index != Count; ++Index) {
    size_t Offset = Index * List.Stride;
    uint64_t Size = List.Kind == EntryKind::Variable
                        ? numberAt<uint64_t>(Bytes, Offset + 8) & SizeMask
                        : 0;
    Into.Entries.push_back(
        {List.Kind, {}, Loaded.Memory.pointer(Begin + Offset), Size, Index});
  }
}

/// The names in \p Count records of \p Stride bytes that each start with one.
static std::vector<StringRef> readNames(const LoadedElf &Loaded,
                                        uint64_t Address, uint64_t Count,
                                        unsigned Stride) {
  Loaded.Memory.bytes(Address, Count * Stride, "a device table");
  std::vector<StringRef> Names;
  for (uint64_t Index = 0;
       Index != Count && Loaded.Guard.charge(sizeof(Symbol)); ++Index)
    Names.push_back(
        Loaded.Memory.string(Loaded.Memory.pointer(Address + Index * Stride)));
  return Names;
}

static uint32_t countAt(const LoadedElf &Loaded, uint64_t Address) {
  return numberAt<uint32_t>(Loaded.Memory.bytes(Address, 4, "a device table"),
                            0);
}

static void addNvptxImage(const LoadedElf &Loaded, Table &Owner, uint64_t Data,
                          bool CountsIndirect) {
  auto [File, Memory, Guard] = Loaded;
  // The first PTX object is the program's own, and the rest are libraries.
  uint64_t First = Memory.pointer(Data + PtxObjects);
  StringRef Ptx = Memory.bytes(Memory.pointer(First), Memory.pointer(First + 8),
                               "a device image");
  PositionalTables Lists;
  Lists.VariableCount = countAt(Loaded, Data + NvptxVariableCount);
  Lists.VariableNames = readNames(Loaded, Memory.pointer(Data + VariableNames),
                                  Lists.VariableCount, 8);
  for (StringRef Name :
       readNames(Loaded, Memory.pointer(Data + NvptxKernels),
                 countAt(Loaded, Data + NvptxKernelCount), NvptxKernelSize))
    Lists.Kernels.push_back({Name});
  Lists.IndirectFunctionCount =
      CountsIndirect ? countAt(Loaded, Data + NvptxIndirectCount) : 0;
  File.addImage(Owner, {{"nvptx-none", ""}, Ptx}, Guard).Positions =
      std::move(Lists);
}

/// From GCC 13 on the image has the kernels' addresses in the host's order.
static void followFunctionTable(const DeviceImage &Image,
                                MutableArrayRef<Symbol> Kernels,
                                ReadGuard &Guard) {
  const Symbol *Start = Image.find(".offload_func_table");
  if (!Start || Image.Format != ImageFormat::Elf)
    return;
  ElfFile Elf(Image.Bytes, Guard);
  AddressSpace Memory(Elf, {}, Guard);
  std::unordered_map<uint64_t, uint64_t> Sizes;
  for (const Symbol &Each : Image.Symbols)
    if (Each.IsFunction)
      Sizes[Each.Address] = Each.Size;
  for (size_t Index = 0; Index != Kernels.size(); ++Index) {
    Kernels[Index].Address = Memory.pointer(Start->Address + Index * 8);
    Kernels[Index].Size = Sizes[Kernels[Index].Address];
  }
}

static void addGcnImage(const LoadedElf &Loaded, Table &Owner, uint64_t Data,
                        bool CountsIndirect) {
  auto [File, Memory, Guard] = Loaded;
  uint64_t Record = Memory.pointer(Data + GcnImage);
  StringRef Bytes = Memory.bytes(Memory.pointer(Record + 8),
                                 Memory.pointer(Record), "a device image");
  DeviceImage &Image =
      File.addImage(Owner, {{"amdgcn-amdhsa", ""}, Bytes}, Guard);

  PositionalTables Lists;
  for (StringRef Name :
       readNames(Loaded, Memory.pointer(Data + GcnKernels),
                 countAt(Loaded, Data + GcnKernelCount), GcnKernelSize)) {
    const Symbol *Defined = Image.find(Name);
    if (Name != "_init_array" && Name != "_fini_array")
      Lists.Kernels.push_back(Defined ? *Defined : Symbol{Name});
  }
  followFunctionTable(Image, Lists.Kernels, Guard);
  Lists.IndirectFunctionCount =
      CountsIndirect ? countAt(Loaded, Data + GcnCounts) : 0;
  Lists.VariableCount =
      countAt(Loaded, Data + GcnCounts + (CountsIndirect ? 4 : 0));
  Image.Positions = std::move(Lists);
}

static StringRef deviceNameOf(const HostFile &File, const Table &Owner,
                              const Entry &Wanted) {
  for (const DeviceImage &Image : File.imagesAt(Owner.Images)) {
    const PositionalTables &Lists = *Image.Positions;
    if (Wanted.Kind == EntryKind::Kernel &&
        Wanted.Position < Lists.Kernels.size())
      return Lists.Kernels[Wanted.Position].Name;
    if (Wanted.Kind == EntryKind::Variable &&
        Wanted.Position < Lists.VariableNames.size())
      return Lists.VariableNames[Wanted.Position];
  }
  return {};
}

/// GCC's entries are bare addresses; either side's symbols may name them.
static void addNamedTables(const LoadedElf &Loaded,
                           std::map<uint64_t, Table> Tables) {
  HostFile &File = Loaded.File;
  std::unordered_map<uint64_t, StringRef> Names;
  for (const auto &[Address, Each] : Tables)
    for (const Entry &Unnamed : Each.Entries)
      Names[Unnamed.Address];
  if (!Names.empty())
    for (const Symbol &Each : File.Symbols)
      if (auto Found = Names.find(Each.Address);
          Found != Names.end() && Each.Size && Each.Section)
        Found->second = Each.Name;

  for (auto &[Address, Owner] : Tables) {
    for (Entry &Unnamed : Owner.Entries) {
      Unnamed.Name = Names[Unnamed.Address];
      if (Unnamed.Name.empty())
        Unnamed.Name = deviceNameOf(File, Owner, Unnamed);
      Loaded.Guard.charge(Unnamed.Name.size());
      if (!File.IsLinked)
        Unnamed.Address = 0;
    }
    File.Tables.push_back(std::move(Owner));
  }
}

/// Adds what none of the \p Registered addresses covers.
static void readSections(const LoadedElf &Loaded,
                         const std::unordered_set<uint64_t> &Registered) {
  HostFile &File = Loaded.File;
  Table Read{Compiler::Gcc, /*IsRegistered=*/false, {}, {}};
  for (const HostList &List : HostLists)
    if (const ElfFile::Section *Section = File.Elf.findSection(List.Section))
      addEntries(Loaded, Read, List, Section->Address,
                 Section->Address + Section->Contents.size());
  erase_if(Read.Entries,
           [&](const Entry &Each) { return Registered.count(Each.Address); });
  File.HasGccBytecode =
      File.Elf.isObject() &&
      any_of(File.Elf.sections(), [](const ElfFile::Section &Section) {
        return hasPrefix(Section.Name, GccDeviceBytecode);
      });
  if (!Read.Entries.empty() || File.HasGccBytecode)
    addNamedTables(Loaded, {{0, std::move(Read)}});
}

void readGccTables(const LoadedElf &Loaded, ArrayRef<StartupCall> Calls) {
  auto [File, Memory, Guard] = Loaded;
  std::map<uint64_t, Table> ByHostTable;
  for (const StartupCall &Call : Calls) {
    uint32_t Version = *Call.Arguments[0];
    uint64_t Host = *Call.Arguments[1];
    uint32_t Type = *Call.Arguments[2];
    if (!isKnownVersion(Type, Version)) {
      File.Doubts.push_back({Id::UnknownTableVersion,
                             "GCC's table for device type " + utostr(Type) +
                                 " has version 0x" +
                                 utohexstr(Version, /*LowerCase=*/true) +
                                 ", whose layout is not known",
                             "use a newer ompnames"});
      continue;
    }
    bool HasRequires = Version >> 16 >= 2;
    bool HasIndirect = Version >> 16 >= 3;
    auto [Slot, IsNew] = ByHostTable.try_emplace(
        Host, Table{Compiler::Gcc, /*IsRegistered=*/true, {}, {}});
    for (uint64_t Index = 0; IsNew && Index != (HasIndirect ? 3 : 2); ++Index)
      addEntries(Loaded, Slot->second, HostLists[Index],
                 Memory.pointer(Host + Index * 16),
                 Memory.pointer(Host + Index * 16 + 8));
    uint64_t Data = *Call.Arguments[3] + (HasRequires ? 8 : 0);
    (Type == Nvptx ? addNvptxImage : addGcnImage)(Loaded, Slot->second, Data,
                                                  HasIndirect);
    if (Guard.failed())
      return;
    File.Images.back().IsLinked = true;
  }
  std::unordered_set<uint64_t> Registered;
  for (const Table &Each : make_second_range(ByHostTable))
    for (const Entry &Host : Each.Entries)
      Registered.insert(Host.Address);
  addNamedTables(Loaded, std::move(ByHostTable));
  readSections(Loaded, Registered);
}

} // namespace ompnames::object
