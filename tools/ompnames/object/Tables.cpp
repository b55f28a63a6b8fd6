//===- Tables.cpp - Find the registrations of an ELF file -----------------===//

#include "object/Tables.h"
#include "ompnames/ClangNames.h"
#include <set>

using namespace llvm;

namespace ompnames::object {

static constexpr StringLiteral GccLaunches[] = {"GOMP_target_ext"};

static bool hasOffloadSections(const ElfFile &Elf) {
  return any_of(Elf.sections(), [](const ElfFile::Section &Each) {
    return isClangSection(Each) || isGccSection(Each);
  });
}

static const Symbol *findSymbol(const HostFile &File, StringRef Name) {
  for (const Symbol &Each : File.Symbols)
    if (Each.Name == Name)
      return &Each;
  return nullptr;
}

void readObject(HostFile &File, ReadGuard &Guard) {
  const ElfFile &Elf = File.Elf;
  File.Symbols = Elf.readSymbols(Guard);
  if (!hasOffloadSections(Elf))
    return;
  if (File.Symbols.empty())
    return Guard.fail("has offloading, but no symbol table");
  AddressSpace Memory(Elf, File.Symbols, Guard);

  // `ompnames dlink` and `clang -r` make objects that register linked images.
  std::vector<uint64_t> Descriptors;
  if (findSymbol(File, ClangRegister))
    for (uint64_t Pointer : Memory.relocatedAddresses())
      if (isDescriptor(Memory, Pointer - 8))
        Descriptors.push_back(Pointer - 8);

  LoadedElf Loaded{File, Memory, Guard};
  readClangTables(Loaded, Descriptors);
  readGccTables(Loaded, {});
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
  const Symbol *Linked = findSymbol(Loaded.File, GccRegister);
  auto RegistersWithGcc = [&](const StartupCall &Call) {
    if (!Call.Callee.Number)
      return Call.Callee.Import == GccRegister;
    if (Linked)
      return Linked->isDefined() && Linked->Address == *Call.Callee.Number;
    return looksLikeGccRegistration(Loaded.Memory, Call);
  };

  Registrations Found;
  std::set<decltype(StartupCall::Arguments)> Seen;
  bool HasArguments = true;
  auto Visit = [&](const StartupCall &Call) {
    if (Call.Callee.Import == ClangRegister) {
      HasArguments &= Call.Arguments[0].has_value();
      if (Call.Arguments[0] && Seen.insert({Call.Arguments[0]}).second)
        Found.Descriptors.push_back(*Call.Arguments[0]);
    } else if (RegistersWithGcc(Call)) {
      if (is_contained(Call.Arguments, std::nullopt))
        HasArguments = false;
      else if (Seen.insert(Call.Arguments).second)
        Found.GccCalls.push_back(Call);
    }
  };
  bool Understood = forEachStartupCall(Loaded.File.Elf.machine(), Loaded.Memory,
                                       Loaded.Guard, Visit);
  // Other people's constructors matter only if ours are not to be found.
  bool IsMissing =
      (Loaded.Memory.imports(ClangRegister) && Found.Descriptors.empty()) ||
      ((Linked || Loaded.Memory.imports(GccRegister)) &&
       Found.GccCalls.empty());
  Found.AreComplete = HasArguments && (Understood || !IsMissing);
  return Found;
}

void readLinkedFile(HostFile &File, ReadGuard &Guard) {
  const ElfFile &Elf = File.Elf;
  AddressSpace Memory(Elf, {}, Guard);
  auto Imports = [&](StringRef Name) { return Memory.imports(Name); };
  if (any_of(ClangLaunches, Imports))
    File.Launches.push_back(Compiler::Clang);
  if (any_of(GccLaunches, Imports))
    File.Launches.push_back(Compiler::Gcc);
  bool IsStatic = !Memory.hasImports();
  if (File.Launches.empty() && !Imports(ClangRegister) &&
      !Imports(GccRegister) && !hasOffloadSections(Elf) && !IsStatic)
    return;

  File.Symbols = Elf.readSymbols(Guard);
  LoadedElf Loaded{File, Memory, Guard};
  Registrations Found = findRegistrations(Loaded);
  if (!Found.AreComplete)
    File.Doubts.push_back(
        {"unreadable-constructor",
         "the constructors could not be followed to the call that registers "
         "the images; x86-64 and AArch64 code can be read",
         "run the program on a device with OMP_TARGET_OFFLOAD=mandatory"});
  readClangTables(Loaded, Found.Descriptors);
  readGccTables(Loaded, Found.GccCalls);
}

} // namespace ompnames::object
