//===- GccLibrary.cpp - A library of GCC's offloading objects -------------===//
//
// GCC makes and registers its images from a linker plugin, and builds the
// host's tables from sections in the order of the link. Not every linker does
// either. So GNU ld joins the offloading objects into one, with `-r`, and the
// plugin adds the images and their registration to that.
//
//===----------------------------------------------------------------------===//

#include "dlink/ElfEditor.h"
#include "dlink/Library.h"
#include "object/format/GccBytecode.h"
#include "ompnames/Compat.h"
#include "ompnames/Devices.h"
#include "ompnames/Hash.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

static Expected<Command> targetFlags(const TargetSet &Targets) {
  Command Flags;
  std::set<DeviceKind> Kinds;
  for (const Target &Device : Targets) {
    DeviceKind Kind = deviceKindOf(Device.Triple);
    if (Kind != DeviceKind::Nvidia && Kind != DeviceKind::Amd)
      return makeError(
          "GCC offloads to nvptx-none and amdgcn-amdhsa, and not to " +
          Device.str());
    if (!Kinds.insert(Kind).second)
      return makeError(
          "GCC links one architecture for each triple, and not also " +
          Device.str());
    std::string Triple =
        Kind == DeviceKind::Nvidia ? "nvptx-none" : "amdgcn-amdhsa";
    Flags.push_back("-foffload=" + Triple);
    if (Device.Arch.empty())
      continue;
    SmallVector<StringRef, 3> Parts;
    StringRef(Device.Arch).split(Parts, ':');
    std::string Options =
        "-foffload-options=" + Triple +
        (Kind == DeviceKind::Nvidia ? "=-misa=" : "=-march=") +
        Parts.front().str();
    for (StringRef Feature : drop_begin(Parts))
      Options += (Feature.drop_back() == "sramecc"
                      ? " -msram-ecc"
                      : " -m" + Feature.drop_back().str()) +
                 (Feature.back() == '+' ? "=on" : "=off");
    Flags.push_back(Options);
  }
  return Flags;
}

static bool isTableBound(const Symbol &Each) {
  return Each.IsHidden && Each.isDefined() &&
         hasPrefix(Each.Name, "__offload_");
}

/// GCC compiles the pointers to the bounds as constants, which a position-
/// independent file can't have.
static void moveToRelocatableData(const ElfFile &Elf, ArrayRef<Symbol> Symbols,
                                  const Symbol &Table, ElfEditor &Object,
                                  ReadGuard &Guard) {
  const ElfFile::Section &Home = Elf.sections()[Table.Section];
  std::vector<Relocation> Moved, Left;
  for (Relocation Fixup : Elf.relocationsOf(Home, Guard)) {
    bool IsPointer = Fixup.SymbolIndex < Symbols.size() &&
                     isTableBound(Symbols[Fixup.SymbolIndex]);
    Fixup.Offset -= IsPointer ? Table.Address - Home.Address : 0;
    (IsPointer ? Moved : Left).push_back(Fixup);
  }
  if (Moved.empty())
    return;
  Object.replaceRelocations(Home.Relocations.front(), Left);
  unsigned Section = Object.addSection(
      ".data.rel.ro.ompnames", ELF::SHT_PROGBITS,
      ELF::SHF_ALLOC | ELF::SHF_WRITE, std::string(Moved.size() * 8, '\0'));
  Object.addRelocations(Section, Moved);
  Object.moveSymbol(&Table - Symbols.data(), Section);
}

/// Drops the intermediate language, so that no link compiles it again, and
/// gives the tables and their symbols names of the library's own. Adds \p Kept
/// as a section, unless it is empty, and defines \p Guards.
static Expected<std::string> makeTablesPrivate(StringRef Joined, StringRef Id,
                                               StringRef Kept,
                                               ArrayRef<std::string> Guards) {
  ReadGuard Guard(Joined.size());
  ElfFile Elf(Joined, Guard);
  std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
  Expected<ElfEditor> Object =
      Guard.failed() ? Guard.error() : ElfEditor::copyOf(Elf);
  if (!Object)
    return Object.takeError();

  for (const ElfFile::Section &Sec : Elf.sections()) {
    StringRef Name = Sec.Name;
    if (hasPrefix(Name, GccDeviceBytecode))
      Object->discardSection(Elf.indexOf(Sec));
    else if (Name.consume_front(".gnu.offload_"))
      Object->renameSection(Elf.indexOf(Sec),
                            (".data.rel.ro.ompnames." + Name + "." + Id).str());
  }
  for (const Symbol &Named : Symbols) {
    bool IsTable = Named.Name == "__OFFLOAD_TABLE__" && Named.Section;
    if (IsTable)
      moveToRelocatableData(Elf, Symbols, Named, *Object, Guard);
    if (IsTable || isTableBound(Named))
      Object->renameAndHideSymbol(&Named - Symbols.data(),
                                  (Named.Name + "." + Id).str());
  }
  unsigned Home = Object->addSection(".rodata.ompnames", ELF::SHT_PROGBITS,
                                     ELF::SHF_ALLOC, StringRef("", 1));
  for (const std::string &Name : Guards)
    Object->addHiddenSymbol(Name, ELF::STB_GLOBAL, Home);
  if (!Kept.empty())
    Object->addSection(KeptObjectsSection, ELF::SHT_PROGBITS, ELF::SHF_EXCLUDE,
                       Kept);
  return std::move(*Object).write();
}

static Expected<std::string> linkRelocatable(const Driver &Compiler,
                                             ArrayRef<NewMember> Objects,
                                             const Request &Wanted,
                                             const Contents &Inputs) {
  Expected<Scratch> Folder = Scratch::create();
  Expected<Command> Args =
      Folder ? targetFlags(Wanted.Targets) : Folder.takeError();
  if (!Args)
    return Args.takeError();
  Command Files(2);
  if (Error Failure = Compiler.ask("-print-file-name=crtoffloadbegin.o")
                          .moveInto(Files.front()))
    return Failure;
  if (Error Failure = Compiler.ask("-print-file-name=crtoffloadend.o")
                          .moveInto(Files.back()))
    return Failure;
  if (!StringRef(Files.front()).contains('/'))
    return makeError(Compiler.Path +
                     " is not a GCC that can offload: it has no " +
                     Files.front());
  for (const NewMember &Object : Objects) {
    Expected<std::string> Path =
        Folder->write(scratchName(Files.size(), Object.Name), Object.Bytes);
    if (!Path)
      return Path.takeError();
    Files.insert(Files.end() - 1, *Path);
  }
  Expected<std::string> List =
      Folder->write("inputs", joinForResponseFile(Files));
  if (!List)
    return List.takeError();
  // The objects say whether they are OpenMP's, and -fopenmp would add libgomp.
  append_range(*Args, Command{"-r", "-nostdlib", "-fuse-ld=bfd",
                              "-flinker-output=nolto-rel", "@" + *List, "-o",
                              Folder->path("joined.o")});
  if (Error Failure =
          runDeviceLink(Compiler, "link the device code", *Args, Inputs))
    return Failure;
  return Folder->read("joined.o");
}

/// Debian's GCC passes over an offload compiler that is not installed.
static Error checkImages(const Driver &Compiler, const NewMember &Joined,
                         const TargetSet &Targets) {
  Expected<HostFile> File =
      readHostFile({Joined.Name, Joined.Name, "", Joined.Bytes});
  if (!File)
    return File.takeError();
  if (!File->findSymbol(GccRegister))
    return makeError(Compiler.Path +
                     " made no device image; install its offload compilers, "
                     "such as gcc-offload-nvptx and gcc-offload-amdgcn");
  // Only an x86-64 object shows its images.
  for (const Target &Device : Targets)
    if (!File->Images.empty() &&
        none_of(File->Images, [&](const DeviceImage &Image) {
          return Image.Device.machine() == Device.machine();
        }))
      return makeError(Compiler.Path + " made no image for " + Device.str() +
                       "; install that offload compiler");
  return Error::success();
}

/// GCC links OpenMP's device code or OpenACC's, but not both at once.
static Error addJoinedMember(const Driver &Compiler, bool OfOpenAcc,
                             const Request &Wanted, Contents &Inputs,
                             std::vector<NewMember> &Output) {
  auto Own = make_filter_range(Inputs.Members, [&](const Member &Each) {
    return Each.HasGccCode && isOpenAcc(Each.File.Elf) == OfOpenAcc;
  });
  std::vector<NewMember> Objects;
  std::vector<std::string> Guards;
  for (const Member &Object : Own) {
    Objects.push_back({Object.Name, Object.File.Bytes.str()});
    // A link that takes it twice fails anyway, and should say what to do.
    if (any_of(Object.File.Symbols, [](const Symbol &Defined) {
          return Defined.Link == Linkage::Strong;
        }))
      Guards.push_back(GuardPrefix.str() +
                       utohexstr(hashBytes(Object.File.Bytes),
                                 /*LowerCase=*/true));
  }
  if (Objects.empty())
    return Error::success();

  NewMember Joined{"joined.o", ""};
  if (Error Failure = linkRelocatable(Compiler, Objects, Wanted, Inputs)
                          .moveInto(Joined.Bytes))
    return Failure;
  if (Error Failure = checkImages(Compiler, Joined, Wanted.Targets))
    return Failure;
  for (Member &Each : Own)
    Each.LinkedInto = Wanted.Targets.empty() ? TargetSet{{}} : Wanted.Targets;

  std::string Kept;
  raw_string_ostream OS(Kept);
  if (Error Failure =
          Wanted.IsClosed ? Error::success() : writeArchive(OS, Objects))
    return Failure;
  LibraryNames Names{identify(Inputs.Members, Compiler, Wanted), ""};
  Output.push_back({Names.registrationMember(), ""});
  return makeTablesPrivate(Joined.Bytes, Names.Id, OS.str(), Guards)
      .moveInto(Output.back().Bytes);
}

Error linkWithGcc(const Driver &Compiler, const Request &Wanted) {
  return makeLibrary(
      Wanted, /*Abi=*/nullptr, [&](Contents &Inputs) -> NewMembers {
        std::vector<NewMember> Output;
        for (bool OfOpenAcc : {false, true})
          if (Error Failure =
                  addJoinedMember(Compiler, OfOpenAcc, Wanted, Inputs, Output))
            return Failure;
        for (const Member &Each : Inputs.Members)
          if (!Each.HasGccCode)
            Output.push_back({Each.Name, Each.File.Bytes.str()});
        return Output;
      });
}

} // namespace ompnames::dlink
