//===- Completion.cpp - What `dlink --link` adds to Clang's link ----------===//
//
// Clang's link makes no image if all device code is in archives, or if the
// driver has no flags for offloading. And it defines no anchor. This adds words
// to the wrapper's command for those, and takes none away. The wrapper still
// decides what goes into an image.
//
//===----------------------------------------------------------------------===//

#include "dlink/ElfEditor.h"
#include "dlink/clang/Steps.h"
#include "dlink/relink/Relink.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include <deque>

using namespace llvm;

namespace ompnames::dlink {

namespace {

/// The unlinked device code of a link's inputs.
struct Survey {
  Mappings Memory;
  /// By target, a piece of that code. Of archives, only members with entries.
  std::map<Target, PackedCode> InObjects, InArchives;
  std::set<std::string> Anchors;
  ElfFile AnyHost;
  std::deque<HostFile> HostBitcode;
  unsigned ArchiveMembers = 0;

  void add(const Part &Object) {
    bool IsMember = !Object.MemberName.empty();
    auto &Pieces = IsMember ? InArchives : InObjects;
    if (identify_magic(Object.Bytes) == file_magic::bitcode &&
        Object.Bytes.contains("llvm.embedded.object")) {
      ArchiveMembers += IsMember;
      // These are slow to read, so one stands for all.
      if (!Pieces.empty())
        return;
      if (auto File = expectedToOptional(readHostFile(Object)))
        for (const DeviceImage &Piece :
             HostBitcode.emplace_back(std::move(*File)).Images)
          Pieces.emplace(Piece.Device, Piece);
    }
    if (identify_magic(Object.Bytes) != file_magic::elf_relocatable ||
        !ElfFile::isSupported(Object.Bytes))
      return;
    ReadGuard Guard(Object.Bytes.size());
    ElfFile Elf(Object.Bytes, Guard);
    if (!AnyHost.isObject())
      AnyHost = ElfFile(Object.Bytes, Guard);
    const ElfFile::Section *Sec = Elf.findSection(OffloadBinarySection);
    if (!Sec || (IsMember && !Elf.findSection(OldEntrySection) &&
                 !Elf.findSection(NewEntrySection)))
      return;
    for (const PackedCode &Piece : unpackOffloadBinaries(Sec->Contents, Guard))
      if (Piece.IsOpenMP)
        Pieces.emplace(Piece.Device, Piece);
    for (const Symbol &Needed : Elf.readSymbols(Guard))
      if (isAnchor(Needed))
        Anchors.insert(Needed.Name.str());
    ArchiveMembers += IsMember;
  }
};

} // namespace

/// The files that may hold device code. Each has its name for -l, if -Bstatic
/// has chosen it over a shared library.
static std::map<std::string, std::string> findInputs(const Command &Link) {
  Command Folders;
  std::vector<std::pair<StringRef, bool>> Libraries;
  std::map<std::string, std::string> Paths;
  SmallVector<bool> IsStatic = {false};
  StringRef Previous;
  for (StringRef Word : Link) {
    StringRef Option = std::exchange(Previous, Word);
    if (Word == "-Bstatic" || Word == "-Bdynamic")
      IsStatic.back() = Word == "-Bstatic";
    else if (Word == "--push-state")
      IsStatic.push_back(IsStatic.back());
    else if (Word == "--pop-state" && IsStatic.size() > 1)
      IsStatic.pop_back();
    else if (Option == "-L" || Word.consume_front("-L"))
      Folders.push_back(Word.str());
    else if (Option == "-l" || Word.consume_front("-l"))
      Libraries.emplace_back(Word, IsStatic.back());
    else if (Option != "-o" && !hasPrefix(Word, "-"))
      Paths.try_emplace(Word.str());
  }
  for (auto [Name, WantsArchive] : Libraries) {
    bool IsExact = Name.consume_front(":"), HasShared = false;
    for (const std::string &Folder : Folders) {
      std::string Stem = Folder + (IsExact ? "/" : "/lib") + Name.str();
      std::string Path = IsExact ? Stem : Stem + ".a";
      HasShared |= sys::fs::exists(Stem + ".so");
      if (!Name.empty() && sys::fs::exists(Path))
        Paths[Path] = HasShared && WantsArchive ? Name : "";
      if (Paths.count(Path) || (HasShared && !WantsArchive))
        break;
    }
  }
  return Paths;
}

/// The wrapper takes members only for a target that some object has. This one
/// has an empty archive as its code, which every device's linker accepts.
static std::string makeSeed(const ElfFile &Host,
                            const std::map<Target, PackedCode> &Targets) {
  std::string Binaries;
  for (auto [Device, Piece] : Targets) {
    Piece.Device = Device;
    Piece.Bytes = "!<arch>\n";
    Piece.ImageKind = PackedCode().ImageKind;
    Binaries += packOffloadBinary(Piece);
  }
  ElfEditor Seed = ElfEditor::emptyLike(Host);
  Seed.addOffloadBinaries(Binaries);
  return std::move(Seed).write();
}

/// What \p Compiler would give its wrapper for this code.
static Error addDriverFlags(const Clang &Compiler, const PackedCode &Piece,
                            Command &Words) {
  Command Args =
      targetFlags(Compiler, Piece.Device,
                  identify_magic(Piece.Bytes) == file_magic::bitcode);
  Args.emplace_back("/dev/null");
  Expected<Command> Planned = Compiler.planLastStep(Args);
  if (!Planned)
    return Planned.takeError();
  bool IsForHost = false;
  for (StringRef Word : drop_begin(*Planned)) {
    IsForHost |= hasPrefix(Word, "--linker-path=");
    if (!IsForHost || hasPrefix(Word, "-L") || hasPrefix(Word, "-lomp"))
      Words.push_back(Word.str());
  }
  return Error::success();
}

Expected<Completion> complete(const Command &Link, bool IsHostOnly,
                              const RelinkSettings &Wanted,
                              const Scratch &Folder) {
  Survey Inputs;
  Completion Result;
  for (const auto &[Path, StaticName] : findInputs(Link)) {
    // The linker reports what can't be read.
    if (auto Parts = expectedToOptional(readParts(Path, Inputs.Memory)))
      for (const Part &Object : *Parts)
        Inputs.add(Object);
    if (std::exchange(Inputs.ArchiveMembers, 0) && !StaticName.empty())
      Result.StaticLibraries.push_back(StaticName);
  }

  std::map<Target, PackedCode> &Packed = Inputs.InObjects;
  if (Packed.empty() && !Inputs.InArchives.empty()) {
    Packed = Inputs.InArchives;
    if (Error Failure = Folder.write("seed.o", makeSeed(Inputs.AnyHost, Packed))
                            .moveInto(Result.First.emplace_back()))
      return Failure;
  }
  if (Packed.empty())
    return Result;

  auto NamesLibrary = [](StringRef Arg) {
    return hasPrefix(Arg, "-L") || hasPrefix(Arg, "-l") || hasSuffix(Arg, ".a");
  };
  copy_if(Wanted.ClangArgs, std::back_inserter(Result.Words), NamesLibrary);
  bool NeedsFlags = IsHostOnly || !all_of(Wanted.ClangArgs, NamesLibrary);
  if (!NeedsFlags && Inputs.Anchors.empty())
    return Result;
  Expected<Clang> Compiler = Clang::find(Wanted.Clang, Wanted.ClangArgs);
  if (!Compiler)
    return Compiler.takeError();
  if (IsHostOnly)
    Result.BinFolder = Compiler->BinFolder;
  if (NeedsFlags)
    for (const PackedCode &Piece : make_second_range(Packed))
      if (Error Failure = addDriverFlags(*Compiler, Piece, Result.Words))
        return Failure;
  if (Inputs.Anchors.empty())
    return Result;

  std::string Source;
  for (const std::string &Anchor : Inputs.Anchors)
    Source +=
        R"(extern "C" __attribute__((weak, visibility("hidden"))) void )" +
        Anchor + "() {}\n";
  if (Error Failure =
          compileMember(*Compiler, Folder, "anchor", Source).takeError())
    return Failure;
  Result.Words.push_back(Folder.path("member.o"));
  return Result;
}

} // namespace ompnames::dlink
