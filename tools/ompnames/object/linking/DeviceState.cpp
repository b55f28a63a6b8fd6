//===- DeviceState.cpp - Which objects must share one image ---------------===//

#include "object/linking/DeviceState.h"
#include "object/References.h"
#include "object/format/GccBytecode.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::object {

StringRef libraryOf(const HostFile &File) {
  for (const Symbol &Entry : File.Symbols)
    if (hasPrefix(Entry.Name, RegistrarPrefix) &&
        (Entry.isDefined() || !Entry.IsOptional))
      return Entry.Name;
  return File.registersTable() ? StringRef(File.Name) : "";
}

namespace {

class ShareReader {
public:
  explicit ShareReader(const HostFile &File) : File(File) {
    for (const Symbol &Defined : File.Symbols)
      if (Defined.Section)
        OnHost[Defined.Name] = &Defined;
  }

  void add(const DeviceImage &Image) {
    Share.MayHaveMore |= Image.Format == ImageFormat::Ptx;
    for (const Symbol &Defined : Image.Symbols)
      add(Defined, Image.IsLinked);
    for (StringRef Name : Image.Optional)
      Share.Roles.insert({Name, Role::MayUse});
    // A linked image has only the device's own libraries left to ask.
    for (StringRef Name : Image.Undefined)
      if (!Image.IsLinked)
        Share.Roles.insert({Name, Role::Needs});
  }

  void add(const Symbol &OnDevice, bool IsLinked) {
    if (!OnDevice.isDefined())
      Share.Roles.insert({OnDevice.Name, Role::Needs});
    else if (OnDevice.isExternal())
      Share.Roles[OnDevice.Name] = roleOf(OnDevice, IsLinked);
    else
      HasStatics |= isWritable(OnDevice);
  }

  DeviceShare finish() {
    auto Way = find_if(Share.Roles, [&](const auto &Named) {
      return Named.second == Role::Defines && OnHost.count(Named.first);
    });
    if (HasStatics && Way != Share.Roles.end())
      Way->second = Role::Owns;
    return std::move(Share);
  }

  DeviceShare Share;

private:
  /// Device code doesn't always say which variables are constants.
  bool isWritable(const Symbol &OnDevice) const {
    const Symbol *Host = OnHost.lookup(OnDevice.Name);
    return OnDevice.isVariable() && Host && !Host->IsFunction &&
           File.Elf.sections()[Host->Section].staysWritable();
  }

  Role roleOf(const Symbol &OnDevice, bool IsLinked) const {
    if (hasSuffix(OnDevice.Name, ReferencePointerSuffix))
      return Role::Points;
    // Each image has its own kernels and entries.
    if (hasPrefix(OnDevice.Name, ".") ||
        hasPrefix(OnDevice.Name, "__omp_offloading_"))
      return Role::Copies;
    const Symbol *Host = OnHost.lookup(OnDevice.Name);
    if (Host && Host->Link == Linkage::Weak)
      return Role::Yields;
    if (isWritable(OnDevice))
      return Host->Link == Linkage::Shared ? Role::SharesVariable : Role::Owns;
    // The host's side of a closed library is in its other members.
    if (IsLinked && !Host && OnDevice.isVariable() &&
        OnDevice.Link != Linkage::Strong && !hasPrefix(OnDevice.Name, "__"))
      return Role::SharesVariable;
    return OnDevice.Link == Linkage::Strong ? Role::Defines
           : OnDevice.Link == Linkage::Weak ? Role::MayYield
                                            : Role::Copies;
  }

  const HostFile &File;
  DenseMap<StringRef, const Symbol *> OnHost;
  bool HasStatics = false;
};

} // namespace

/// A role is stored as its letter, the symbol and a zero byte.
static constexpr StringLiteral RoleLetters = "NUCMYDOSP";

std::string encodeRoles(const DeviceShare &Share) {
  std::string Bytes;
  for (auto [Name, Part] : Share.Roles)
    if (Part != Role::Needs && Part != Role::Copies)
      Bytes += RoleLetters[unsigned(Part)] + Name.str() + '\0';
  return Bytes;
}

static void decodeRoles(StringRef Bytes, DeviceShare &Into) {
  for (StringRef Stored : split(Bytes, '\0'))
    if (!Stored.empty() && RoleLetters.contains(Stored.front()))
      Into.Roles[Stored.drop_front()] = Role(RoleLetters.find(Stored.front()));
}

DeviceShare readDeviceShare(const HostFile &File, ReadGuard &Guard) {
  StringRef Library = libraryOf(File);
  if (Library.empty() && !File.offloads() && !File.HasGccBytecode)
    return {};
  ShareReader Reader(File);
  Reader.Share.Library = Library;
  for (const DeviceImage &Image : File.Images)
    Reader.add(Image);
  if (const ElfFile::Section *Kept = File.Elf.findSection(KeptCodeSection))
    for (const PackedCode &Code : unpackOffloadBinaries(Kept->Contents, Guard))
      Reader.add(readDeviceImage(Code, Guard));
  else if (const ElfFile::Section *Roles = File.Elf.findSection(RolesSection))
    decodeRoles(Roles->Contents, Reader.Share);
  else
    Reader.Share.MayHaveMore |= hasPrefix(Library, RegistrarPrefix);
  for (const Symbol &OnDevice :
       readGccSymbols(File.Elf, GccDeviceBytecode, Guard))
    Reader.add(OnDevice, /*IsLinked=*/false);
  return Reader.finish();
}

static std::optional<Reason>
reasonAmong(ArrayRef<std::pair<size_t, Role>> Holders) {
  auto Count = [&](std::initializer_list<Role> Roles) {
    return count_if(make_second_range(Holders),
                    [&](Role Part) { return is_contained(Roles, Part); });
  };
  if (Count({Role::Points}) > 1)
    return Reason::Pointer;
  if (Count({Role::Owns, Role::SharesVariable}) > 1)
    return Reason::Variable;
  if (Count({Role::Yields}) > 1 || (Count({Role::Yields, Role::MayYield}) &&
                                    Count({Role::Defines, Role::Owns})))
    return Reason::Override;
  size_t Users = Count({Role::Needs, Role::MayUse});
  return Users && Users != Holders.size() ? std::optional(Reason::Use)
                                          : std::nullopt;
}

std::vector<SharedSymbol>
findSharedSymbols(ArrayRef<const DeviceShare *> Objects) {
  MapVector<StringRef, decltype(SharedSymbol::Holders)> ByName;
  for (size_t Index = 0; Index != Objects.size(); ++Index)
    for (auto [Name, Part] : Objects[Index]->Roles)
      ByName[Name].emplace_back(Index, Part);
  std::vector<SharedSymbol> Shared;
  for (auto &[Name, Holders] : ByName)
    if (std::optional<Reason> Why = reasonAmong(Holders))
      Shared.push_back({Name, *Why, std::move(Holders)});
  return Shared;
}

std::optional<bool> isMentioned(const DeviceImage &Image,
                                const Symbol &Variable) {
  if (Image.Format != ImageFormat::Elf)
    return std::nullopt;
  ReadGuard Guard(Image.Bytes.size());
  ElfFile Elf(Image.Bytes, Guard);
  bool IsFound = false;
  if (Elf.isObject()) {
    std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
    for (const ElfFile::Section &Part : Elf.sections())
      if (Part.Header->sh_flags & ELF::SHF_EXECINSTR)
        for (const Relocation &Use : Elf.relocationsOf(Part, Guard))
          IsFound |= Use.SymbolIndex < Symbols.size() &&
                     Symbols[Use.SymbolIndex].Name == Variable.Name;
  } else if (Elf.machine() == ELF::EM_X86_64) {
    findReferences(Elf, {Variable.Address}, 0,
                   [&](uint64_t, uint64_t) { IsFound = true; });
  } else {
    return std::nullopt;
  }
  return errorToBool(Guard.error()) ? std::nullopt : std::optional(IsFound);
}

} // namespace ompnames::object
