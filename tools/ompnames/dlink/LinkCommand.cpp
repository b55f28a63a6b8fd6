//===- LinkCommand.cpp - Do the device's part of another program's link ---===//

#include "dlink/LinkCommand.h"
#include "ompnames/Hash.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ompnames::dlink {

/// Gives each file, folder and library a word of its own.
static Command respell(ArrayRef<std::string> Words) {
  Command Plain;
  StringRef Previous;
  for (StringRef Word : Words) {
    StringRef Before = std::exchange(Previous, Word);
    if ((Before == "-L" || Before == "-l") && !hasPrefix(Word, "-X"))
      Plain.back() += Word;
    else if (!hasPrefix(Before, "-X") && Word.consume_front("-Wl,"))
      for (StringRef Piece : split(Word, ','))
        append_range(Plain, Command{"-Xlinker", Piece.str()});
    else
      Plain.push_back(Word.str());
  }
  return Plain;
}

/// The file that a linker takes for -l \p Name, or nothing.
static std::string findLibrary(StringRef Name, const Command &Planned,
                               bool IsStatic) {
  Command Files = {("lib" + Name + ".so").str(), ("lib" + Name + ".a").str()};
  if (Name.consume_front(":"))
    Files = {Name.str()};
  else if (IsStatic)
    Files = {Files.back()};
  for (StringRef Folder : Planned)
    if (Folder.consume_front("-L"))
      for (StringRef File : Files)
        if (sys::fs::exists(Folder + "/" + File))
          return (Folder + "/" + File).str();
  return "";
}

static bool hasOffloading(const std::string &Archive) {
  Mappings Memory;
  std::vector<Part> Members;
  // The device's runtime is Clang's to link.
  if (!hasPrefix(sys::path::filename(Archive), "libomptarget"))
    consumeError(readParts(Archive, Memory).moveInto(Members));
  return any_of(Members, [](const Part &Object) {
    return mentionsOffloading(Object.Bytes);
  });
}

Error LinkCommand::addFile(const std::string &Path, const std::string &Word,
                           bool IsForLinker) {
  static const Regex Source("[.]([cf]|cc|cpp|cxx|f[09].)$", Regex::IgnoreCase);
  file_magic Kind = file_magic::unknown;
  consumeError(errorCodeToError(identify_magic(Path, Kind)));
  if (Kind == file_magic::elf_relocatable || hasSuffix(Path, ".o")) {
    Args.resize(Args.size() - (IsForLinker ? 2 : 1));
    if (Objects.empty())
      ObjectsAt = Args.end() - Args.begin();
    Objects.push_back(Path);
  } else if (Kind == file_magic::archive && hasOffloading(Path)) {
    ArchivesAt.push_back(Args.size() - 1);
    Archives.push_back(Path);
  } else if (IsForLinker) {
    return Error::success();
  } else if (Source.match(Path)) {
    return makeError(Path + ": --link takes no source; compile it first");
  } else if (Kind != file_magic::unknown || hasPrefix(Word, "-l")) {
    DeviceArgs.push_back(Word);
  }
  return Error::success();
}

Expected<LinkCommand> LinkCommand::read(const Command &Words, Driver Settings) {
  static const Regex ForDevice(
      "^-(-?coverage$|f(no-)?(profile-|cs-profile-|sanitize|openmp-target-jit|"
      "offload-lto)|"
      "shared-liba?san$|[LO]|nogpulib$|stdlib=|-libomptarget-.*=|"
      "-(cuda|ptxas|rocm|rocm-device-lib)-path=|-(target|sysroot|gcc-toolchain|"
      "gcc-install-dir)=)");
  LinkCommand Link;
  Settings.ExtraArgs.clear();
  Link.Linker = std::move(Settings);
  if (Error Failure = findProgram(Words.front()).moveInto(Link.Linker.Path))
    return Failure;
  Command Plain = respell(ArrayRef<std::string>(Words).drop_front());
  Expected<Command> Planned = Link.Linker.plan(Plain);
  if (!Planned)
    return Planned.takeError();

  bool IsStatic = false;
  StringRef Previous, LastOption;
  for (const std::string &Word : Plain) {
    StringRef Before = std::exchange(Previous, Word);
    Link.Args.push_back(Word);
    if (Word == "-Xlinker")
      continue;
    StringRef Option = std::exchange(LastOption, Word);
    if (Option == "-o" || Option == "--exclude-libs")
      continue;
    if (hasPrefix(Before, "-Xoffload-linker") || Before == "-Xcuda-ptxas")
      append_range(Link.DeviceArgs, Command{Before.str(), Word});
    else if (Word == "-Bstatic" || Word == "-static" || Word == "-Bdynamic")
      IsStatic = Word != "-Bdynamic";
    else if (Before != "-Xlinker" && ForDevice.match(Word))
      Link.DeviceArgs.push_back(Word);
    else if (StringRef Name = Word;
             Name.consume_front("-l") || !hasPrefix(Word, "-"))
      if (Error Failure = Link.addFile(
              Name == Word ? Word : findLibrary(Name, *Planned, IsStatic), Word,
              Before == "-Xlinker"))
        return Failure;
  }
  return Link;
}

/// Writes \p Path again, with the new members in place of those that were
/// taken.
static Error rewrite(const std::string &Path, const Contents &Inputs,
                     ArrayRef<NewMember> Output, const std::string &Copy,
                     DenseSet<size_t> &Used) {
  Mappings Memory;
  Expected<std::vector<Part>> Parts = readParts(Path, Memory);
  if (!Parts)
    return Parts.takeError();
  std::vector<NewMember> Members;
  for (const Part &Old : *Parts) {
    auto Found = Inputs.Taken.find(hashBytes(Old.Bytes));
    if (Found == Inputs.Taken.end())
      Members.push_back(
          {sys::path::filename(Old.MemberName).str(), Old.Bytes.str()});
    else
      for (size_t Index : Found->second) {
        Members.push_back(Output[Index]);
        Used.insert(Index);
      }
  }
  if (std::error_code Failure =
          sys::fs::create_directory(sys::path::parent_path(Copy)))
    return createFileError(Copy, Failure);
  return replaceFile(
      Copy, [&](raw_ostream &OS) { return writeArchive(OS, Members); });
}

Error LinkCommand::run(const Contents &Inputs,
                       ArrayRef<NewMember> Output) const {
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Command Words = Args;
  StringMap<std::string> Copies;
  DenseSet<size_t> InArchives;
  for (auto [Path, At] : zip(Archives, ArchivesAt)) {
    // It keeps its name, which options of the linker may give.
    auto [Copy, IsNew] = Copies.try_emplace(
        Path, Folder->path(utostr(At) + "/" + sys::path::filename(Path)));
    Words[At] = Copy->second;
    if (Error Failure =
            IsNew ? rewrite(Path, Inputs, Output, Words[At], InArchives)
                  : Error::success())
      return Failure;
  }
  Command Paths;
  for (size_t Index = 0; Index != Output.size(); ++Index)
    if (!InArchives.count(Index))
      if (Error Failure = Folder
                              ->write(scratchName(Index, Output[Index].Name),
                                      Output[Index].Bytes)
                              .moveInto(Paths.emplace_back()))
        return Failure;
  Expected<std::string> List =
      Folder->write("objects", joinForResponseFile(Paths));
  if (!List)
    return List.takeError();
  Words.insert(Words.begin() + ObjectsAt, "@" + *List);
  return Linker.run("link", Words);
}

} // namespace ompnames::dlink
