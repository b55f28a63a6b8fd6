//===- AddressSpace.cpp - An ELF file as the loader would leave it --------===//

#include "read/AddressSpace.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

using namespace llvm;

namespace ompnames::inspect {

static constexpr auto ByAddress = [](const auto &Left, const auto &Right) {
  return Left.Address < Right.Address;
};

AddressSpace::AddressSpace(const ElfFile &File, ArrayRef<Symbol> Symbols,
                           Guard &Limits)
    : Limits(Limits) {
  if (File.isObject()) {
    ObjectSymbols = Symbols;
    mapObject(File);
  } else {
    mapLinkedFile(File);
  }
  // Linkers put the relative relocations, often millions, first and in order.
  auto Rest =
      std::is_sorted_until(Relocations.begin(), Relocations.end(), ByAddress);
  std::sort(Rest, Relocations.end(), ByAddress);
  std::vector<Relocation> Sorted(Relocations.size());
  std::merge(Relocations.begin(), Rest, Rest, Relocations.end(), Sorted.begin(),
             ByAddress);
  Relocations = std::move(Sorted);
  collectImports();
}

void AddressSpace::mapObject(const ElfFile &File) {
  ArrayRef<ElfFile::Section> Sections = File.sections();
  for (const ElfFile::Section &Each : Sections) {
    Segments.push_back({Each.Address, Each.Contents});
    if (Each.Header->sh_type != ELF::SHT_RELA ||
        Each.Header->sh_info >= Sections.size())
      continue;
    const ElfFile::Section &Target = Sections[Each.Header->sh_info];
    if ((Target.Header->sh_flags & (ELF::SHF_ALLOC | ELF::SHF_EXECINSTR)) ==
        ELF::SHF_ALLOC)
      addRelocations(Each.Contents, Target.Address);
  }
}

void AddressSpace::mapLinkedFile(const ElfFile &File) {
  StringRef Dynamic;
  for (const ElfFile::Format::Phdr &Each : File.segments()) {
    if (!Each.p_filesz ||
        (Each.p_type != ELF::PT_LOAD && Each.p_type != ELF::PT_DYNAMIC))
      continue;
    StringRef Contents =
        Limits.slice(File.bytes(), Each.p_offset, Each.p_filesz, "a segment");
    if (Each.p_type == ELF::PT_LOAD)
      Segments.push_back({Each.p_vaddr, Contents});
    else
      Dynamic = Contents;
  }
  sort(Segments, ByAddress);

  if (!Dynamic.empty()) {
    readDynamicSection(Dynamic);
  } else if (const ElfFile::Section *Array = File.findSection(".init_array")) {
    InitArray = Array->Address;
    InitArraySize = Array->Contents.size();
  }
}

// Packed relative relocations (DT_RELR) keep their values in place.
void AddressSpace::readDynamicSection(StringRef Contents) {
  std::map<int64_t, uint64_t> Tags;
  for (const auto &Each : ElfFile::records<ElfFile::Format::Dyn>(Contents)) {
    if (Each.getTag() == ELF::DT_NULL)
      break;
    Tags[Each.getTag()] = Each.getVal();
  }
  InitArray = Tags[ELF::DT_INIT_ARRAY];
  InitArraySize = Tags[ELF::DT_INIT_ARRAYSZ];
  DynamicSymbols =
      ElfFile::records<ElfFile::Format::Sym>(bytesFrom(Tags[ELF::DT_SYMTAB]));
  DynamicNames = bytes(Tags[ELF::DT_STRTAB], Tags[ELF::DT_STRSZ],
                       "the dynamic string table");
  addRelocations(
      bytes(Tags[ELF::DT_RELA], Tags[ELF::DT_RELASZ], "a relocation"), 0);
  if (Tags[ELF::DT_PLTREL] == ELF::DT_RELA)
    addRelocations(
        bytes(Tags[ELF::DT_JMPREL], Tags[ELF::DT_PLTRELSZ], "a relocation"), 0);
}

void AddressSpace::addRelocations(StringRef Records, uint64_t Base) {
  if (!Limits.charge(Records.size()))
    return;
  for (const Rela &Record : ElfFile::records<Rela>(Records))
    if (Record.getType(/*isMips64EL=*/false) != 0)
      Relocations.push_back({Base + Record.r_offset, &Record});
}

// A linker may keep the symbol, but not the relocation, of code it dropped.
void AddressSpace::collectImports() {
  DenseSet<uint64_t> Seen;
  for (const Relocation &Each : Relocations) {
    uint32_t Index = Each.Record->getSymbol(/*isMips64EL=*/false);
    if (!Index || !Seen.insert(Index).second)
      continue;
    if (StringRef Name = resolve(*Each.Record).Import; !Name.empty())
      Imports.insert(Name);
  }
}

// Every relocation that can hold a pointer is symbol plus addend, on all
// machines, so their types need no table.
Value AddressSpace::resolve(const Rela &Record) const {
  uint32_t Index = Record.getSymbol(/*isMips64EL=*/false);
  uint64_t Addend = int64_t(Record.r_addend);
  if (Index == 0)
    return {Addend, {}};
  if (Index < ObjectSymbols.size()) {
    const Symbol &Target = ObjectSymbols[Index];
    if (Target.isDefined())
      return {Target.Address + Addend, {}};
    return {std::nullopt, Target.Name};
  }
  if (Index < DynamicSymbols.size()) {
    const ElfFile::Format::Sym &Target = DynamicSymbols[Index];
    if (Target.isDefined())
      return {Target.st_value + Addend, {}};
    return {std::nullopt, Limits.string(DynamicNames, Target.st_name)};
  }
  Limits.corrupt("a relocation's symbol is missing");
  return {};
}

StringRef AddressSpace::bytesFrom(uint64_t Address) const {
  auto After = upper_bound(Segments, Segment{Address, {}}, ByAddress);
  if (After == Segments.begin())
    return {};
  const Segment &Home = After[-1];
  return Home.Contents.substr(Address - Home.Address);
}

Value AddressSpace::valueAt(uint64_t Address) const {
  auto Found = lower_bound(Relocations, Relocation{Address, {}}, ByAddress);
  if (Found != Relocations.end() && Found->Address == Address)
    return resolve(*Found->Record);
  StringRef Bytes = bytesFrom(Address);
  if (Bytes.size() < sizeof(uint64_t))
    return {};
  return {numberAt<uint64_t>(Bytes, 0), {}};
}

StringRef AddressSpace::bytes(uint64_t Address, uint64_t Size,
                              const char *What) const {
  return Limits.slice(bytesFrom(Address), 0, Size, What);
}

StringRef AddressSpace::string(uint64_t Address) const {
  return Limits.string(Address ? bytesFrom(Address) : "", 0);
}

uint64_t AddressSpace::pointer(uint64_t Address) const {
  bytes(Address, sizeof(uint64_t), "an offload table");
  return valueAt(Address).Number.value_or(0);
}

std::vector<uint64_t> AddressSpace::constructors() const {
  size_t Size = bytes(InitArray, InitArraySize, "the constructor list").size();
  std::vector<uint64_t> Addresses;
  for (size_t Offset = 0; Offset + 8 <= Size; Offset += 8)
    if (uint64_t Address = pointer(InitArray + Offset))
      Addresses.push_back(Address);
  return Addresses;
}

std::vector<uint64_t> AddressSpace::relocatedAddresses() const {
  std::vector<uint64_t> Addresses;
  Addresses.reserve(Relocations.size());
  for (const Relocation &Each : Relocations)
    Addresses.push_back(Each.Address);
  return Addresses;
}

} // namespace ompnames::inspect
