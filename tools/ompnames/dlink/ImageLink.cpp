//===- ImageLink.cpp - Have Clang link one device image -------------------===//

#include "dlink/ImageLink.h"
#include "CommandLine.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace ompnames::dlink {

/// Recognisable in a linker's message, and safe in the comma-separated lists
/// that Clang passes between its tools.
static std::string scratchName(size_t Number, StringRef MemberName) {
  std::string Name = std::to_string(Number) + '-';
  for (char Byte : MemberName.rsplit('.').first.take_front(64))
    Name += isAlnum(Byte) ? Byte : '_';
  return Name + ".o";
}

/// Returns a response file that lists the objects.
static Expected<std::string> writeInputs(const Clang &Compiler,
                                         const Target &Device,
                                         ArrayRef<Member> Members,
                                         const Scratch &Folder) {
  std::vector<std::string> Paths;
  for (const Member &Input : Members) {
    if (!Input.LinkedInto.count(Device))
      continue;
    TargetSet Offered = Input.targets();
    const Target &Best = *bestFit(Offered, Device);
    for (const DeviceCode &Code : Input.Code) {
      if (!(Code.Device == Best))
        continue;
      Expected<std::string> Path =
          Folder.write(scratchName(Paths.size(), Input.Name),
                       packForDeviceLink(Input.Object, Code, Device,
                                         Compiler.Triple, Compiler.Major));
      if (!Path)
        return Path.takeError();
      Paths.push_back(*Path);
    }
  }
  return Folder.write("inputs", joinForResponseFile(Paths));
}

static bool hasBitcode(ArrayRef<Member> Members, const Target &Device) {
  return any_of(Members, [&](const Member &Input) {
    return any_of(Input.Code, [&](const DeviceCode &Code) {
      return Code.Device.fitsInto(Device) &&
             identify_magic(Code.Bytes) == file_magic::bitcode;
    });
  });
}

static std::vector<std::string> linkFlags(const Clang &Compiler,
                                          const Target &Device,
                                          ArrayRef<Member> Members) {
  std::vector<std::string> Flags = {"-Wno-unused-command-line-argument",
                                    "-shared", "-fopenmp",
                                    "-fopenmp-targets=" + Device.Triple};
  // An image for a CPU may need the C++ and maths libraries.
  if (!Device.isGpu())
    Flags.push_back("--driver-mode=g++");
  // From Clang 20 on the device's linker runs LTO, and has to be told to.
  if (Compiler.Major >= 20 && hasBitcode(Members, Device))
    Flags.push_back("-foffload-lto");
  if (!Device.Arch.empty())
    append_range(Flags, Command{"-Xopenmp-target=" + Device.Triple,
                                "-march=" + Device.Arch});
  // Later versions pass these themselves. Without them a CPU image binds to the
  // host's functions and variables, or finds one missing when it runs.
  if (!Device.isGpu() && Compiler.Major <= 16)
    for (const char *Flag : {"-Bsymbolic", "--no-undefined"})
      append_range(
          Flags, Command{Compiler.Major == 14 ? "-Xlinker" : "-Xoffload-linker",
                         Flag});
  return Flags;
}

static Expected<Image> extractImage(StringRef Library, const Target &Device,
                                    unsigned ClangMajor) {
  Expected<ElfObject> Object = ElfObject::parse(Library);
  if (!Object)
    return Object.takeError();
  for (const ElfObject::Symbol &Symbol : Object->symbols()) {
    if (Symbol.Name != ".omp_offloading.device_image")
      continue;
    StringRef Bytes = Object->bytesAt(Symbol).take_front(Symbol.Record.st_size);
    if (ClangMajor == 14)
      return Image{Device, Bytes.str(), 0, Bytes.size()};
    StringRef Rest = Bytes;
    Expected<DeviceCode> Inner = takeOffloadBinary(Rest);
    if (!Inner)
      return Inner.takeError();
    return Image{Device, Bytes.str(),
                 size_t(Inner->Bytes.data() - Bytes.data()),
                 Inner->Bytes.size()};
  }
  return makeError("its output holds no device image");
}

Expected<Image> linkImage(const Clang &Compiler, const Target &Device,
                          ArrayRef<Member> Members) {
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Expected<std::string> Inputs =
      writeInputs(Compiler, Device, Members, *Folder);
  if (!Inputs)
    return Inputs.takeError();

  std::string Purpose = "link the device code for " + Device.str();
  std::vector<std::string> Args = linkFlags(Compiler, Device, Members);
  append_range(Args, Command{"@" + *Inputs, "-o", Folder->path("device.so")});
  if (Error Failure = Compiler.run(Purpose, Args))
    return Failure;

  Expected<std::string> Library = Folder->read("device.so");
  Expected<Image> Linked = Library
                               ? extractImage(*Library, Device, Compiler.Major)
                               : Library.takeError();
  if (!Linked)
    return makeError(Compiler.Path + " failed to " + Purpose + ": " +
                     toString(Linked.takeError()));
  return Linked;
}

} // namespace ompnames::dlink
