//===- Tables.cpp - Find the registrations of an ELF file -----------------===//

#include "object/tables/Tables.h"
#include "object/References.h"
#include "ompnames/ClangNames.h"
#include "ompnames/KernelName.h"

using namespace llvm;

namespace ompnames::object {

static constexpr StringLiteral GccLaunches[] = {"GOMP_target_ext",
                                                "GOACC_parallel_keyed"};

static bool hasOffloadSections(const ElfFile &Elf) {
  return any_of(Elf.sections(), [](const ElfFile::Section &Each) {
    return isClangSection(Each) || isGccSection(Each);
  });
}

namespace {

struct Registrations {
  std::vector<uint64_t> Descriptors;
  std::vector<StartupCall> GccCalls;
  /// False if one may have gone unseen.
  bool AreComplete = true;
};

} // namespace

static Registrations findRegistrations(const LoadedElf &Loaded) {
  // libgomp may be linked statically, and the program then stripped.
  const Symbol *Linked = Loaded.File.findSymbol(GccRegister);
  auto RegistersWithGcc = [&](const StartupCall &Call) {
    if (!Call.Callee.Number)
      return Call.Callee.Import == GccRegister;
    if (Linked)
      return Linked->isDefined() && Linked->Address == *Call.Callee.Number;
    return looksLikeGccRegistration(Loaded.Memory, Call);
  };

  Registrations Registered;
  std::set<decltype(StartupCall::Arguments)> Seen;
  bool HasArguments = true;
  auto Visit = [&](const StartupCall &Call) {
    if (Call.Callee.Import == ClangRegister) {
      HasArguments &= Call.Arguments[0].has_value();
      if (Call.Arguments[0] && Seen.insert({Call.Arguments[0]}).second)
        Registered.Descriptors.push_back(*Call.Arguments[0]);
    } else if (Call.Callee.Import == ClangRegisterRequires &&
               Call.Arguments[0]) {
      Loaded.File.Requirements.insert(*Call.Arguments[0] & SharedRequirements);
    } else if (RegistersWithGcc(Call)) {
      if (is_contained(Call.Arguments, std::nullopt))
        HasArguments = false;
      else if (Seen.insert(Call.Arguments).second)
        Registered.GccCalls.push_back(Call);
    }
  };
  bool Understood = forEachStartupCall(Loaded.File.Elf.machine(), Loaded.Memory,
                                       Loaded.Guard, Visit);
  bool IsUnfollowed = !canFollowCode(Loaded.File.Elf.machine());
  // Other people's constructors matter only if ours are not to be found.
  bool IsMissing =
      (Loaded.Memory.imports(ClangRegister) &&
       Registered.Descriptors.empty()) ||
      ((Loaded.Memory.imports(GccRegister) ||
        (IsUnfollowed && hasOffloadSections(Loaded.File.Elf) && Linked)) &&
       Registered.GccCalls.empty());
  Registered.AreComplete = HasArguments && (Understood || !IsMissing);
  return Registered;
}

void readObject(HostFile &File, ReadGuard &Guard) {
  const ElfFile &Elf = File.Elf;
  File.Symbols = Elf.readSymbols(Guard);
  if (File.findSymbol("__gnu_lto_slim"))
    append_range(File.Symbols, readGccSymbols(Elf, GccHostBytecode, Guard));
  bool RegistersWithGcc = File.findSymbol(GccRegister);
  if (!hasOffloadSections(Elf) && !RegistersWithGcc)
    return;
  if (File.Symbols.empty())
    return Guard.fail("has offloading, but no symbol table");
  AddressSpace Memory(Elf, File.Symbols, Guard, /*WithCode=*/RegistersWithGcc);

  // `ompnames dlink` and `clang -r` make objects that register linked images.
  std::vector<uint64_t> Descriptors;
  if (File.findSymbol(ClangRegister))
    for (const Relocation &Pointer : Memory.relocations())
      if (isDescriptor(Memory, Pointer.Offset - 8))
        Descriptors.push_back(Pointer.Offset - 8);

  // Up to Clang 18 a constructor passes the flags of `requires` to the runtime.
  for (const Symbol &Each : File.Symbols)
    if (Each.IsFunction && hasPrefix(Each.Name, RequiresConstructor))
      if (std::optional<uint64_t> Flags =
              firstArgumentIn(Elf.machine(), Memory, Each.Address, Guard))
        File.Requirements.insert(*Flags & SharedRequirements);

  LoadedElf Loaded{File, Memory, Guard};
  readClangTables(Loaded, Descriptors);
  readGccTables(Loaded, RegistersWithGcc ? findRegistrations(Loaded).GccCalls
                                         : std::vector<StartupCall>());
}

/// Whether a libgomp that is linked statically has a caller of a launch. Any
/// OpenMP program gets the launching functions along with the rest.
static bool launchesWithStaticLibgomp(const HostFile &File) {
  std::unordered_set<uint64_t> Launches;
  std::map<uint64_t, uint64_t> Library;
  for (const Symbol &Named : File.Symbols) {
    if (!Named.Section ||
        !(hasPrefix(Named.Name, "GOMP_") || hasPrefix(Named.Name, "GOACC_")))
      continue;
    Library[Named.Address + Named.Size] = Named.Address;
    if (is_contained(GccLaunches, Named.Name) &&
        (File.isProgram() || !File.Dynamic.Exports.count(Named.Name)))
      Launches.insert(Named.Address);
  }
  bool IsCalled = false;
  if (File.Elf.machine() == ELF::EM_X86_64)
    findReferences(File.Elf, Launches, 0, [&](uint64_t From, uint64_t) {
      auto Around = Library.upper_bound(From);
      IsCalled |= Around == Library.end() || Around->second > From;
    });
  return IsCalled;
}

static void readSharedLaunches(HostFile &File, const AddressSpace &Memory) {
  DenseMap<uint64_t, StringRef> Exported;
  for (const auto &[Name, Address] : File.Dynamic.Exports)
    if (hasPrefix(Name, SharedLaunchPrefix))
      File.SharedLaunches[Memory.pointer(Address)].Released.push_back(Name);
    else if (hasPrefix(Name, "__ompnames_"))
      Exported[Address] = Name;
  auto PointerAt = [&](uint64_t Address) -> SharedLaunch::Pointer {
    if (StringRef Name = Memory.boundSymbolAt(Address); !Name.empty())
      return {Name, /*IsLookedUp=*/true};
    return {Exported.lookup(Memory.pointer(Address))};
  };
  using launch::Record;
  const auto *Records = File.Elf.findSection(OMPNAMES_LAUNCH_SECTION);
  for (uint64_t Offset = 0;
       Records && Offset + sizeof(Record) <= Records->Contents.size();
       Offset += sizeof(Record)) {
    uint64_t At = Records->Address + Offset;
    SharedLaunch &Launch = File.SharedLaunches[Memory.pointer(At)];
    Launch.Namesakes = PointerAt(At + offsetof(Record, Namesakes));
    Launch.Parent = PointerAt(At + offsetof(Record, Parent));
    std::memcpy(&Launch.Built.emplace(),
                Records->Contents.data() + Offset + offsetof(Record, Built),
                sizeof(launch::Build));
  }
}

void readLinkedFile(HostFile &File, ReadGuard &Guard) {
  const ElfFile &Elf = File.Elf;
  AddressSpace Memory(Elf, {}, Guard);
  File.Symbols = Elf.readSymbols(Guard);
  File.Dynamic = Memory.dynamic();
  for (const Symbol &Each :
       Elf.readSymbols(Elf.findSection(ELF::SHT_DYNSYM), Guard))
    if (Each.isExternal())
      File.Dynamic.Exports[Each.Name] = Each.Address;
  readSharedLaunches(File, Memory);

  auto Imports = [&](StringRef Name) { return Memory.imports(Name); };
  if (any_of(ClangLaunches, Imports))
    File.Launches.push_back(Compiler::Clang);
  if (any_of(GccLaunches, Imports) || launchesWithStaticLibgomp(File))
    File.Launches.push_back(Compiler::Gcc);
  bool IsStatic = !Memory.hasImports();
  if (File.Launches.empty() && !Imports(ClangRegister) &&
      !Imports(GccRegister) && !hasOffloadSections(Elf) && !IsStatic)
    return;

  LoadedElf Loaded{File, Memory, Guard};
  Registrations Registered = findRegistrations(Loaded);
  if (!Registered.AreComplete)
    File.Doubts.push_back(
        {Id::UnreadableConstructor,
         "the constructors could not be followed to the call that registers "
         "the images; x86-64 and AArch64 code can be read",
         "run the program on a device with OMP_TARGET_OFFLOAD=mandatory"});
  readClangTables(Loaded, Registered.Descriptors);
  readGccTables(Loaded, Registered.GccCalls);
}

} // namespace ompnames::object
