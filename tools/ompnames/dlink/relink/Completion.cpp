//===- Completion.cpp - What `dlink --link` adds to Clang's link ----------===//

#include "dlink/relink/Completion.h"
#include "dlink/ElfEditor.h"
#include "dlink/clang/HostEdits.h"
#include "dlink/clang/ImageLink.h"
#include "dlink/clang/Registration.h"
#include "ompnames/Compat.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"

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
  std::optional<HostFile> HostBitcode;

  void add(const Part &Object) {
    // These are slow to read, so one stands for all.
    if (InObjects.empty() && Object.MemberName.empty() &&
        identify_magic(Object.Bytes) == file_magic::bitcode &&
        !errorToBool(
            readHostFile(Object).moveInto(HostBitcode.emplace(Object))))
      for (const DeviceImage &Piece : HostBitcode->Images)
        InObjects.emplace(Piece.Device, Piece);
    if (identify_magic(Object.Bytes) != file_magic::elf_relocatable ||
        !ElfFile::isSupported(Object.Bytes))
      return;
    ReadGuard Guard(Object.Bytes.size());
    ElfFile Elf(Object.Bytes, Guard);
    const ElfFile::Section *Code = Elf.findSection(OffloadBinarySection);
    if (!Code ||
        !(Object.MemberName.empty() || Elf.findSection(OldEntrySection) ||
          Elf.findSection(NewEntrySection)))
      return;
    for (const PackedCode &Piece : unpackOffloadBinaries(Code->Contents, Guard))
      if (Piece.IsOpenMP)
        (Object.MemberName.empty() ? InObjects : InArchives)
            .emplace(Piece.Device, Piece);
    for (const Symbol &Needed : Elf.readSymbols(Guard))
      if (isAnchor(Needed))
        Anchors.insert(Needed.Name.str());
    if (!AnyHost.isObject())
      AnyHost = std::move(Elf);
  }
};

} // namespace

/// The files in which the wrapper looks for device code, found as it does.
static std::set<std::string> findInputs(const Command &Link) {
  Command Folders, Libraries;
  std::set<std::string> Paths;
  StringRef Previous;
  for (StringRef Word : Link) {
    StringRef Option = std::exchange(Previous, Word);
    if (Option == "-L" || Word.consume_front("-L"))
      Folders.push_back(Word.str());
    else if (Option == "-l" || Word.consume_front("-l"))
      Libraries.push_back(Word.str());
    else if (Option != "-o" && !hasPrefix(Word, "-"))
      Paths.insert(Word.str());
  }
  for (StringRef Name : Libraries) {
    bool IsExact = Name.consume_front(":");
    for (const std::string &Folder : Folders) {
      std::string Stem = Folder + (IsExact ? "/" : "/lib") + Name.str();
      std::string Path = IsExact ? Stem : Stem + ".a";
      if (!Name.empty() && sys::fs::exists(Path))
        Paths.insert(Path);
      if (Paths.count(Path) || sys::fs::exists(Stem + ".so"))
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
  for (auto [Device, Code] : Targets) {
    Code.Device = Device;
    Code.Bytes = "!<arch>\n";
    Code.ImageKind = PackedCode().ImageKind;
    Binaries += packOffloadBinary(Code);
  }
  ElfEditor Seed = ElfEditor::emptyLike(Host);
  Seed.addOffloadBinaries(Binaries);
  return std::move(Seed).write();
}

/// What \p Compiler would give its wrapper for this code.
static Error addDriverFlags(const Clang &Compiler, const PackedCode &Code,
                            Command &Words) {
  Command Args = targetFlags(Compiler, Code.Device,
                             identify_magic(Code.Bytes) == file_magic::bitcode);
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
  // The linker reports what can't be read.
  for (const std::string &Path : findInputs(Link))
    if (auto Parts = expectedToOptional(readParts(Path, Inputs.Memory)))
      for (const Part &Object : *Parts)
        Inputs.add(Object);

  Completion Result;
  std::map<Target, PackedCode> &Code = Inputs.InObjects;
  if (Code.empty() && !Inputs.InArchives.empty()) {
    Code = Inputs.InArchives;
    if (Error Failure = Folder.write("seed.o", makeSeed(Inputs.AnyHost, Code))
                            .moveInto(Result.First.emplace_back()))
      return Failure;
  }
  if (Code.empty())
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
  for (const PackedCode &Piece : make_second_range(Code))
    if (Error Failure = NeedsFlags
                            ? addDriverFlags(*Compiler, Piece, Result.Words)
                            : Error::success())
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
