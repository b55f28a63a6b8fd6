//===- Loader.cpp - The libraries that a program will be loaded with ------===//

#include "object/linking/Loader.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace ompnames::object {

const HostFile *Process::exporter(StringRef Name) const {
  for (const HostFile *File : Files)
    if (File->Dynamic.Exports.count(Name))
      return File;
  return nullptr;
}

std::pair<const HostFile *, uint64_t>
Process::subjectOf(const HostFile &File, const Entry &Host) const {
  if (const HostFile *First =
          Host.BoundSymbol.empty() ? nullptr : exporter(Host.BoundSymbol))
    return {First, First->Dynamic.Exports.lookup(Host.BoundSymbol)};
  return {&File, Host.Address};
}

unsigned majorOfRuntime(const HostFile &Runtime) {
  // The version came into its name with this function.
  if (!Runtime.Dynamic.Exports.count(ClangLaunches[0]))
    return ClangAbi::OldestMajor;
  unsigned Major = 0;
  StringRef Version = Runtime.Dynamic.Soname.split(".so.").second;
  return Version.consumeInteger(10, Major) ? 0 : Major;
}

StringMap<std::vector<std::string>> readLoaderCache(StringRef Bytes) {
  constexpr unsigned CountField = 20, HeaderSize = 48;
  struct Row {
    support::ulittle32_t Flags, Name, Path, Unused;
    support::ulittle64_t Capabilities;
  };
  // Before glibc 2.32 a table in an older format comes first.
  Bytes = Bytes.substr(Bytes.find("glibc-ld.so.cache1.1"));
  ReadGuard Guard(Bytes.size());
  StringMap<std::vector<std::string>> Paths;
  for (const Row &Each : ElfFile::records<Row>(Bytes.substr(HeaderSize))
                             .take_front(numberAt<uint32_t>(Bytes, CountField)))
    Paths[Guard.string(Bytes, Each.Name)].push_back(
        Guard.string(Bytes, Each.Path).str());
  return Paths;
}

std::vector<std::string> Loader::systemPaths(StringRef Name) {
  if (!Cache) {
    auto File = MemoryBuffer::getFile("/etc/ld.so.cache");
    Cache = readLoaderCache(File ? (*File)->getBuffer() : "");
  }
  // ldconfig lists the subfolders for every processor.
  std::vector<std::string> Paths;
  for (StringRef Subfolder : Subfolders)
    for (StringRef Path : (*Cache)[Name])
      if (Subfolder.empty() ? !Path.contains("/glibc-hwcaps/")
                            : hasSuffix(Path, ("/" + Subfolder + Name).str()))
        Paths.push_back(Path.str());
  return Paths;
}

void Loader::offer(const HostFile &Library) {
  sys::fs::UniqueID Id;
  if (sys::fs::getUniqueID(Library.Path, Id) ||
      !Opened.emplace(Id, &Library).second)
    return;
  for (StringRef Name :
       {sys::path::filename(Library.Path), Library.Dynamic.Soname})
    if (const HostFile *&Slot =
            Offered.try_emplace(Name, &Library).first->second;
        Slot != &Library)
      Slot = nullptr;
}

const HostFile *Loader::open(const std::string &Path, unsigned Machine) {
  sys::fs::UniqueID Id;
  if (sys::fs::getUniqueID(Path, Id))
    return nullptr;
  auto [Slot, IsNew] = Opened.emplace(Id, nullptr);
  if (IsNew)
    if (auto Read = expectedToOptional(readInput(Path));
        Read && Read->Files.size() == 1)
      Slot->second = &Owned.emplace_back(std::move(*Read)).Files.front();
  const HostFile *File = Slot->second;
  // Without its section, the dynamic symbol table has no known length.
  return File && File->IsLinked && File->Elf.machine() == Machine &&
                 File->Elf.findSection(ELF::SHT_DYNSYM)
             ? File
             : nullptr;
}

std::string Loader::expandTokens(StringRef Text, const Loaded &Owner) {
  std::string Expanded = Text.str();
  auto Replace = [&](const std::string &Token, StringRef Value) {
    for (const std::string &Spelling : {"$" + Token, "${" + Token + "}"})
      Expanded = join(split(Expanded, Spelling), Value);
  };
  if (Text.contains("LIB"))
    // It is the folder that glibc was built for: lib64, lib/x86_64-linux-gnu.
    for (const std::string &Path : systemPaths("libc.so.6"))
      if (open(Path, Owner.File->Elf.machine()))
        Replace("LIB",
                sys::path::parent_path(Path).substr(Path.find("/lib") + 1));
  Replace("PLATFORM", loaderPlatform());
  Replace("ORIGIN", Owner.Folder);
  return Expanded;
}

std::optional<Loader::Loaded> Loader::find(StringRef Name, size_t Needer,
                                           ArrayRef<Loaded> Files) {
  std::vector<std::string> Paths;
  auto AddFolders = [&](StringRef List, const Loaded &Owner) {
    if (!List.empty())
      for (StringRef Folder : split(List, ':')) {
        std::string Base = expandTokens(Folder.empty() ? "." : Folder, Owner);
        for (StringRef Subfolder : Subfolders)
          Paths.push_back((Base + "/" + Subfolder + Name).str());
      }
  };
  const Loaded &Asker = Files[Needer];
  bool IsPath = Name.contains('/');
  if (IsPath) {
    Paths.push_back(expandTokens(Name, Asker));
  } else {
    for (size_t Index = Needer; Asker.File->Dynamic.RunPath.empty();
         Index = Files[Index].Needer) {
      if (const DynamicInfo &Info = Files[Index].File->Dynamic;
          Info.RunPath.empty())
        AddFolders(Info.RPath, Files[Index]);
      if (Index == 0)
        break;
    }
    if (auto List = sys::Process::GetEnv("LD_LIBRARY_PATH"))
      AddFolders(join(split(*List, ';'), ":"), Files.front());
    AddFolders(Asker.File->Dynamic.RunPath, Asker);
  }
  if (const HostFile *Given = Offered.lookup(sys::path::filename(Name)))
    Paths.push_back(Given->Path);
  if (!IsPath) {
    append_range(Paths, systemPaths(Name));
    AddFolders("/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:"
               "/lib64:/usr/lib64:/lib:/usr/lib",
               Asker);
  }

  for (const std::string &Path : Paths)
    if (const HostFile *File = open(Path, Asker.File->Elf.machine())) {
      StringRef Folder = sys::path::parent_path(Path);
      return Loaded{File, Folder.empty() ? "." : Folder.str(), Needer};
    }
  return std::nullopt;
}

Process Loader::load(const HostFile &Root) {
  // A program's origin is behind any symbolic link.
  SmallString<128> Real;
  (void)sys::fs::real_path(Root.Path, Real);
  std::vector<Loaded> Files = {{&Root, sys::path::parent_path(Real).str(), 0}};
  Process Result{{&Root}, {}};
  DenseSet<StringRef> Names = {Root.Dynamic.Soname};
  for (size_t Next = 0; Next != Files.size(); ++Next)
    for (StringRef Name : Files[Next].File->Dynamic.Needed) {
      if (!Names.insert(Name).second)
        continue;
      std::optional<Loaded> Library = find(Name, Next, Files);
      if (!Library) {
        Result.Missing.push_back({Files[Next].File, Name});
      } else if (!is_contained(Result.Files, Library->File)) {
        Names.insert(Library->File->Dynamic.Soname);
        Result.Files.push_back(Library->File);
        Files.push_back(std::move(*Library));
      }
    }
  return Result;
}

} // namespace ompnames::object
