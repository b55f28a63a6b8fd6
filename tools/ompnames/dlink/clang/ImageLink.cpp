//===- ImageLink.cpp - Have Clang link one device image -------------------===//
//
// Clang's driver knows the tools, the device runtime and the flags for each
// target and version, but links device code only on the way to a host binary.
// So it is given objects that hold device code and nothing else, links them
// into a shared library, and the image is taken out of that library.
//
//===----------------------------------------------------------------------===//

#include "dlink/ElfEditor.h"
#include "dlink/clang/Steps.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Devices.h"
#include "ompnames/FlangNames.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::dlink {

std::vector<const DeviceImage *> codeFor(const Member &Input,
                                         const Target &Image) {
  std::vector<const DeviceImage *> Pieces;
  TargetSet Offered = Input.targets();
  if (Input.LinkedInto.count(Image))
    for (const DeviceImage &Piece : Input.code())
      // Two spellings of a triple give the same code twice.
      if (Piece.target() == bestFit(Offered, Image)->str())
        Pieces.push_back(&Piece);
  return Pieces;
}

/// An object like \p Host with nothing in it but \p Piece, labelled as code for
/// \p Image.
static std::string packForDeviceLink(const ElfFile &Host, PackedCode Piece,
                                     const Target &Image,
                                     const Clang &Compiler) {
  ElfEditor Packed = ElfEditor::emptyLike(Host);
  if (Compiler.Abi.Packing == Container::OffloadBinary) {
    Piece.Device = Image;
    Packed.addOffloadBinaries(packOffloadBinary(Piece));
  } else {
    Packed.addBundle(deviceBundleId(Image), Piece.Bytes);
    // One zero byte says that the host's part is the object itself.
    Packed.addBundle(hostBundleId(Compiler.Triple), StringRef("", 1));
  }
  return std::move(Packed).write();
}

/// Returns a response file that lists the objects.
static Expected<std::string> writeInputs(const Clang &Compiler,
                                         const Target &Device,
                                         ArrayRef<Member> Members,
                                         const Scratch &Folder) {
  Command Paths;
  for (const Member &Input : Members)
    for (const DeviceImage *Piece : codeFor(Input, Device)) {
      Expected<std::string> Path = Folder.write(
          scratchName(Paths.size(), Input.Name),
          packForDeviceLink(Input.File.Elf, *Piece, Device, Compiler));
      if (!Path)
        return Path.takeError();
      Paths.push_back(*Path);
    }
  return Folder.write("inputs", joinForResponseFile(Paths));
}

static bool hasBitcode(ArrayRef<Member> Members, const Target &Device) {
  return any_of(Members, [&](const Member &Input) {
    return any_of(Input.code(), [&](const DeviceImage &Code) {
      return Code.Device.fitsInto(Device) &&
             Code.Format == ImageFormat::Bitcode;
    });
  });
}

static bool callsFortranRuntime(ArrayRef<Member> Members) {
  return any_of(Members, [](const Member &Input) {
    return any_of(Input.symbolsAs(Role::Needs), [](StringRef Name) {
      return hasPrefix(Name, FortranRuntimePrefix);
    });
  });
}

Command targetFlags(const Clang &Compiler, const Target &Device,
                    bool HasBitcode) {
  Command Flags = {"-Wno-unused-command-line-argument", "-fopenmp",
                   "-fopenmp-targets=" + Device.Triple};
  if (Compiler.Abi.DeviceLinkerRunsLto && HasBitcode)
    Flags.push_back("-foffload-lto");
  if (!Device.Arch.empty())
    append_range(Flags, Command{"-Xopenmp-target=" + Device.Triple,
                                "-march=" + Device.Arch});
  return Flags;
}

static Command linkFlags(const Clang &Compiler, const Target &Device,
                         ArrayRef<Member> Members) {
  Command Flags = targetFlags(Compiler, Device, hasBitcode(Members, Device));
  Flags.push_back("-shared");
  if (Device.isGpu())
    return Flags;
  // An image for a CPU may need the C++ and maths libraries.
  Flags.push_back("--driver-mode=g++");
  if (callsFortranRuntime(Members))
    Flags.emplace_back("-lflang_rt.runtime");
  // Without these a CPU image binds to the host's functions and variables, or
  // finds one missing when it runs. But a sanitizer's functions are the
  // program's.
  std::string Option = Compiler.Abi.CpuLinkerOption.str();
  bool IsSanitized = Compiler.hasArgument("-fsanitize=");
  if (!Option.empty())
    append_range(Flags, Command{Option, "-Bsymbolic", Option,
                                IsSanitized ? "-zundefs" : "--no-undefined"});
  else if (IsSanitized)
    append_range(
        Flags, Command{"-Xoffload-linker", "-z", "-Xoffload-linker", "undefs"});
  return Flags;
}

/// A driver that leaves out a CPU image's flags also leaves out the library
/// that counts for coverage.
static Error addProfileRuntime(const Clang &Compiler, const Target &Device,
                               Command &Flags) {
  if (Device.isGpu() || Compiler.Abi.CpuLinkerOption.empty() ||
      none_of(Compiler.ExtraArgs, isForProfiling))
    return Error::success();
  Expected<std::string> Folder = Compiler.ask("-print-runtime-dir");
  if (!Folder)
    return Folder.takeError();
  Command Words = {"-ullvm_gcov_init"};
  for (const std::string &Suffix :
       {std::string(), "-" + StringRef(Device.Triple).split('-').first.str()})
    if (std::string Path = *Folder + "/libclang_rt.profile" + Suffix + ".a";
        sys::fs::exists(Path))
      Words.push_back(Path);
  // For `atexit`.
  if (Compiler.Abi.CpuLinkLacksStartFiles)
    append_range(Words, Command{"-l:crtbeginS.o", "-lc", "-l:crtendS.o"});
  for (const std::string &Word : Words)
    append_range(Flags, Command{Compiler.Abi.CpuLinkerOption.str(), Word});
  return Error::success();
}

/// Objects for JIT and for device LTO are the same, and the link's flag alone
/// decides. For AMD they are also those of any build.
static void chooseKind(const Clang &Compiler, const Target &Device,
                       const Contents &Inputs, Command &Flags,
                       WarningHandler Warn) {
  if (Compiler.hasArgument("-fopenmp-target-jit") ||
      Compiler.hasArgument("-fno-openmp-target-jit"))
    return;
  if (Inputs.JitTargets.count(Device))
    Flags.emplace_back("-fopenmp-target-jit");
  else if (Compiler.Abi.HasJit &&
           deviceKindOf(Device.Triple) == DeviceKind::Nvidia &&
           !Compiler.hasArgument("-foffload-lto") &&
           hasBitcode(Inputs.Members, Device))
    Warn("the bitcode for " + Device.str() +
         " becomes machine code; give "
         "--clang-arg=-fopenmp-target-jit to keep it for JIT, or "
         "--clang-arg=-foffload-lto if that is meant");
}

static Expected<std::string> extractImage(StringRef Library) {
  ReadGuard Guard(Library.size());
  ElfFile Elf(Library, Guard);
  for (const Symbol &Defined : Elf.readSymbols(Guard))
    if (Defined.Name == LinkedImageSymbol && !Guard.failed())
      return Elf.bytesAt(Defined).take_front(Defined.Size).str();
  Guard.fail("its output holds no device image");
  return Guard.error();
}

static Expected<Image> locateFile(Image Linked) {
  ReadGuard Guard(Linked.Bytes.size());
  StringRef File = Linked.Bytes;
  if (isOffloadBinary(File))
    for (const PackedCode &Inner : unpackOffloadBinaries(File, Guard))
      File = Inner.Bytes;
  if (Guard.failed())
    return errorIn("the image for " + Linked.Device.str(), Guard.error());
  Linked.FileOffset = File.data() - Linked.Bytes.data();
  Linked.FileSize = File.size();
  return Linked;
}

Expected<Image> linkImage(const Clang &Compiler, const Target &Device,
                          const Contents &Inputs, const Request &Wanted) {
  Command Args = linkFlags(Compiler, Device, Inputs.Members);
  chooseKind(Compiler, Device, Inputs, Args, Wanted.Warn);
  if (Error Failure = addProfileRuntime(Compiler, Device, Args))
    return Failure;
  append_range(Args, Wanted.CacheFlags);
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Expected<std::string> List =
      writeInputs(Compiler, Device, Inputs.Members, *Folder);
  if (!List)
    return List.takeError();

  std::string Purpose = "link the device code for " + Device.str();
  append_range(Args, Command{"@" + *List, "-o", Folder->path("device.so")});
  if (Error Failure = runDeviceLink(Compiler, Purpose, Args, Inputs))
    return Failure;

  Expected<std::string> Library = Folder->read("device.so");
  Expected<std::string> Linked =
      Library ? extractImage(*Library) : Library.takeError();
  if (!Linked)
    return errorIn(Compiler.Path + " failed to " + Purpose, Linked.takeError());
  return locateFile({Device, std::move(*Linked)});
}

} // namespace ompnames::dlink
