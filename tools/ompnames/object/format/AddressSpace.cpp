//===- AddressSpace.cpp - An ELF file as the loader would leave it --------===//

#include "object/format/AddressSpace.h"
#include <map>

using namespace llvm;

namespace ompnames::object {

static constexpr auto ByOffset = [](const Relocation &Left,
                                    const Relocation &Right) {
  return Left.Offset < Right.Offset;
};

AddressSpace::AddressSpace(const ElfFile &File, ArrayRef<Symbol> Symbols,
                           ReadGuard &Guard, bool WithCode)
    : Guard(Guard) {
  if (File.isObject()) {
    ObjectSymbols = Symbols;
    mapObject(File, WithCode);
  } else {
    mapLinkedFile(File);
  }
  // Linkers put the relative relocations, often millions, first and in order.
  auto Rest =
      std::is_sorted_until(Relocations.begin(), Relocations.end(), ByOffset);
  std::sort(Rest, Relocations.end(), ByOffset);
  std::vector<Relocation> Sorted(Relocations.size());
  std::merge(Relocations.begin(), Rest, Rest, Relocations.end(), Sorted.begin(),
             ByOffset);
  Relocations = std::move(Sorted);
  collectImports();
}

void AddressSpace::mapObject(const ElfFile &File, bool WithCode) {
  for (const ElfFile::Section &Section : File.sections()) {
    Segments.emplace_back(Section.Address, Section.Contents);
    if (Section.Header->sh_type == ELF::SHT_INIT_ARRAY)
      ConstructorLists.emplace_back(Section.Address, Section.Contents.size());
    if ((Section.Header->sh_flags & ELF::SHF_ALLOC) &&
        (WithCode || !(Section.Header->sh_flags & ELF::SHF_EXECINSTR)))
      addRelocations(File.relocationsOf(Section, Guard), Section.Address);
  }
}

void AddressSpace::mapLinkedFile(const ElfFile &File) {
  StringRef Dynamic;
  for (const ElfFile::Format::Phdr &Header : File.segments()) {
    if (!Header.p_filesz ||
        (Header.p_type != ELF::PT_LOAD && Header.p_type != ELF::PT_DYNAMIC))
      continue;
    StringRef Contents = Guard.slice(File.bytes(), Header.p_offset,
                                     Header.p_filesz, "a segment");
    if (Header.p_type == ELF::PT_LOAD)
      Segments.emplace_back(Header.p_vaddr, Contents);
    else
      Dynamic = Contents;
  }
  sort(Segments, less_first());

  if (!Dynamic.empty())
    readDynamicSection(Dynamic);
  else if (const ElfFile::Section *Array = File.findSection(".init_array"))
    ConstructorLists.emplace_back(Array->Address, Array->Contents.size());
}

// Packed relative relocations (DT_RELR) keep their values in place.
void AddressSpace::readDynamicSection(StringRef Contents) {
  std::map<int64_t, uint64_t> Tags;
  std::vector<uint64_t> Needed;
  for (const auto &Row : ElfFile::records<ElfFile::Format::Dyn>(Contents)) {
    if (Row.getTag() == ELF::DT_NULL)
      break;
    Tags[Row.getTag()] = Row.getVal();
    if (Row.getTag() == ELF::DT_NEEDED)
      Needed.push_back(Row.getVal());
  }
  ConstructorLists.emplace_back(Tags[ELF::DT_INIT_ARRAY],
                                Tags[ELF::DT_INIT_ARRAYSZ]);
  DynamicSymbols =
      ElfFile::records<ElfFile::Format::Sym>(bytesFrom(Tags[ELF::DT_SYMTAB]));
  DynamicNames = bytes(Tags[ELF::DT_STRTAB], Tags[ELF::DT_STRSZ],
                       "the dynamic string table");
  auto Text = [&](uint64_t Offset) {
    return Offset ? Guard.string(DynamicNames, Offset) : "";
  };
  Info.Soname = Text(Tags[ELF::DT_SONAME]);
  Info.RPath = Text(Tags[ELF::DT_RPATH]);
  Info.RunPath = Text(Tags[ELF::DT_RUNPATH]);
  append_range(Info.Needed, map_range(Needed, Text));
  auto Add = [&](int64_t Start, int64_t Size) {
    addRelocations(ElfFile::decodeRelocations(
                       bytes(Tags[Start], Tags[Size], "a relocation"),
                       ELF::SHT_RELA, Guard),
                   0);
  };
  Add(ELF::DT_RELA, ELF::DT_RELASZ);
  if (Tags[ELF::DT_PLTREL] == ELF::DT_RELA)
    Add(ELF::DT_JMPREL, ELF::DT_PLTRELSZ);
}

void AddressSpace::addRelocations(ArrayRef<Relocation> Added, uint64_t Base) {
  for (const Relocation &Each : Added)
    if (Each.Type != 0)
      Relocations.emplace_back(Each).Offset += Base;
}

// A linker may keep the symbol, but not the relocation, of code it dropped.
void AddressSpace::collectImports() {
  DenseSet<uint64_t> Seen;
  for (const Relocation &Pointer : Relocations) {
    if (!Pointer.SymbolIndex || !Seen.insert(Pointer.SymbolIndex).second)
      continue;
    if (StringRef Name = resolve(Pointer).Import; !Name.empty())
      Imports.insert(Name);
    if (StringRef Name = dynamicName(Pointer.SymbolIndex); !Name.empty())
      Info.Bound.insert(Name);
  }
}

StringRef AddressSpace::dynamicName(uint32_t Index) const {
  return Index && Index < DynamicSymbols.size()
             ? Guard.string(DynamicNames, DynamicSymbols[Index].st_name)
             : "";
}

// Every relocation that can hold a pointer is symbol plus addend, on all
// machines, so their types need no table.
Value AddressSpace::resolve(const Relocation &Pointer) const {
  uint32_t Index = Pointer.SymbolIndex;
  uint64_t Addend = Pointer.Addend;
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
    return {std::nullopt, dynamicName(Index)};
  }
  Guard.corrupt("a relocation's symbol is missing");
  return {};
}

StringRef AddressSpace::bytesFrom(uint64_t Address) const {
  auto After = upper_bound(Segments, Segment(Address, ""), less_first());
  if (After == Segments.begin())
    return {};
  auto [Start, Contents] = After[-1];
  return Contents.substr(Address - Start);
}

const Relocation *AddressSpace::relocationAt(uint64_t Address) const {
  auto Found = lower_bound(Relocations, Relocation{Address, 0, 0, 0}, ByOffset);
  return Found != Relocations.end() && Found->Offset == Address ? &*Found
                                                                : nullptr;
}

const Symbol *AddressSpace::symbolAt(uint64_t Address) const {
  const Relocation *Found = relocationAt(Address);
  return Found && Found->SymbolIndex < ObjectSymbols.size()
             ? &ObjectSymbols[Found->SymbolIndex]
             : nullptr;
}

StringRef AddressSpace::boundSymbolAt(uint64_t Address) const {
  const Relocation *Found = relocationAt(Address);
  return Found ? dynamicName(Found->SymbolIndex) : "";
}

Value AddressSpace::valueAt(uint64_t Address) const {
  if (const Relocation *Found = relocationAt(Address))
    return resolve(*Found);
  StringRef Bytes = bytesFrom(Address);
  if (Bytes.size() < sizeof(uint64_t))
    return {};
  return {numberAt<uint64_t>(Bytes, 0), {}};
}

StringRef AddressSpace::bytes(uint64_t Address, uint64_t Size,
                              const char *What) const {
  return Guard.slice(bytesFrom(Address), 0, Size, What);
}

StringRef AddressSpace::string(uint64_t Address) const {
  return Guard.string(Address ? bytesFrom(Address) : "", 0);
}

uint64_t AddressSpace::pointer(uint64_t Address) const {
  bytes(Address, sizeof(uint64_t), "an offload table");
  return valueAt(Address).Number.value_or(0);
}

std::vector<uint64_t> AddressSpace::constructors() const {
  std::vector<uint64_t> Addresses;
  for (auto [List, Size] : ConstructorLists) {
    Size = bytes(List, Size, "the constructor list").size();
    for (size_t Offset = 0; Offset + 8 <= Size && Guard.charge(1); Offset += 8)
      if (uint64_t Address = pointer(List + Offset))
        Addresses.push_back(Address);
  }
  return Addresses;
}

} // namespace ompnames::object
