//===- Member.cpp - The objects that go into a library --------------------===//

#include "dlink/Member.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ompnames::dlink {

TargetSet Member::targets() const {
  TargetSet Targets;
  for (const DeviceImage &Piece : code())
    Targets.insert(Piece.Device);
  return Targets;
}

std::vector<StringRef> Member::symbolsAs(Role Part) const {
  std::vector<StringRef> Names;
  for (auto [Name, Own] : Share.Roles)
    if (Own == Part)
      Names.push_back(Name);
  return Names;
}

static Error checkFileKind(StringRef Bytes) {
  file_magic Kind = identify_magic(Bytes);
  if (Kind == file_magic::elf_relocatable && !ElfFile::isSupported(Bytes))
    return makeError("is not a 64-bit little-endian ELF file");
  // Clang 14 bundles host and device bitcode in a format of its own.
  if (Kind == file_magic::elf_relocatable || Kind == file_magic::bitcode ||
      hasPrefix(Bytes, BundleMagic))
    return Error::success();
  if (Kind == file_magic::archive)
    return makeError("is an archive inside an archive; name it as an input");
  if (Kind == file_magic::elf_shared_object ||
      Kind == file_magic::elf_executable)
    return makeError("is already linked; dlink takes objects and archives");
  return makeError("is not an object file or an archive");
}

/// Entries and device code change between majors, along with the runtime.
static Error checkCompiler(const Member &Input, const ClangAbi &Abi,
                           bool IsForced) {
  auto Mismatch = [&](const Twine &Compiler, const Twine &Override) {
    return makeError("was compiled by " + Compiler + ", but --clang is Clang " +
                     Twine(Abi.Major) + "; use one Clang for all inputs" +
                     Override);
  };
  for (unsigned Major : Input.File.ClangMajors)
    if (Major != Abi.Major && !IsForced)
      return Mismatch(
          "Clang " + Twine(Major),
          ", or --force if its device code is that Clang's after all");
  // With -fno-ident only the format tells.
  for (unsigned Index : Input.EntrySections)
    if (Input.File.Elf.sections()[Index].Name != Abi.EntrySection)
      return Mismatch("another Clang", "");
  return Error::success();
}

static Error analyse(Member &Input, const ClangAbi *Abi, bool IsForced) {
  const HostFile &File = Input.File;
  if (!File.Elf.isObject() && File.offloads())
    return makeError("is compiled for link-time optimisation, so its machine "
                     "code and offload entries don't exist until the final "
                     "link; compile it with -fno-lto (-foffload-lto is fine)");
  if (File.HasForeignCode)
    return makeError("holds CUDA, HIP or SYCL device code that is yet to be "
                     "linked; dlink links OpenMP device code alone");
  for (const ElfFile::Section &Sec : File.Elf.sections()) {
    if (holdsUnlinkedCode(Sec) &&
        hasPrefix(Sec.Name, (OffloadBinarySection + ".").str()))
      return makeError("was compiled with Clang 14's experimental "
                       "-fopenmp-new-driver; compile it without");
    if (!Sec.Contents.empty() &&
        (Sec.Name == OldEntrySection || Sec.Name == NewEntrySection))
      Input.EntrySections.push_back(File.Elf.indexOf(Sec));
  }
  if (!Abi && Input.offloads())
    return makeError("has Clang's device code; give it to `dlink --clang` "
                     "first, and that library to this dlink");
  Input.HasGccCode = !Abi && File.HasGccBytecode;
  if (!Input.offloads())
    return Error::success();
  ReadGuard Guard(File.Bytes.size());
  Input.Share = readDeviceShare(File, Guard);
  if (Guard.failed() || !Abi)
    return Guard.error();
  return checkCompiler(Input, *Abi, IsForced);
}

Expected<Member> MemberReader::read(const Part &From) {
  if (Error Failure = checkFileKind(From.Bytes))
    return errorIn(From.Name, std::move(Failure));
  Expected<HostFile> File = readHostFile(From);
  if (!File)
    return File.takeError();
  Member Input{
      std::move(*File),
      sys::path::filename(From.MemberName.empty() ? From.Path : From.MemberName)
          .str()};
  if (Error Failure = analyse(Input, Abi, IsForced))
    return errorIn(From.Name, std::move(Failure));
  return Input;
}

StringRef MemberReader::keep(StringRef Bytes) {
  return Memory.emplace_back(MemoryBuffer::getMemBufferCopy(Bytes))
      ->getBuffer();
}

Error MemberReader::addParts(ArrayRef<Part> Parts, std::vector<Member> &Into) {
  for (const Part &Piece : Parts) {
    Expected<Member> Input = read(Piece);
    if (!Input)
      return Input.takeError();
    if (!Machine) {
      Machine = Input->File.Elf.machine();
      FirstName = Piece.Name;
    } else if (Input->File.Elf.isObject() &&
               Input->File.Elf.machine() != Machine) {
      return makeError(Piece.Name + ": is for another host architecture than " +
                       FirstName);
    }
    // Under any name, a second copy of device code would define all twice.
    if (Seen.emplace(Input->offloads() ? "" : Input->Name, Piece.Bytes).second)
      Into.push_back(std::move(*Input));
  }
  return Error::success();
}

Error MemberReader::addFile(StringRef Path, std::vector<Member> &Into) {
  auto Parts = readParts(Path, Memory);
  return Parts ? addParts(*Parts, Into) : Parts.takeError();
}

Error MemberReader::addDependency(StringRef Path, std::vector<Member> &Into) {
  auto Parts = readParts(Path, Memory);
  if (!Parts)
    return Parts.takeError();
  for (const Part &Object : *Parts)
    consumeError(addParts(Object, Into));
  return Error::success();
}

} // namespace ompnames::dlink
