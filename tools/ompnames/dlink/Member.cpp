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

static Error refuseLto() {
  return makeError("is compiled for link-time optimisation, so its machine "
                   "code and offload entries don't exist until the final "
                   "link; compile it with -fno-lto (-foffload-lto is fine)");
}

static Error checkFileKind(StringRef Bytes) {
  file_magic Kind = identify_magic(Bytes);
  if (Kind == file_magic::elf_relocatable)
    return ElfFile::isSupported(Bytes)
               ? Error::success()
               : makeError("is not a 64-bit little-endian ELF file");
  // Clang 14 bundles host and device bitcode in a format of its own.
  if (Kind == file_magic::bitcode || hasPrefix(Bytes, BundleMagic))
    return refuseLto();
  if (Kind == file_magic::archive)
    return makeError("is an archive inside an archive; name it as an input");
  if (Kind == file_magic::elf_shared_object ||
      Kind == file_magic::elf_executable)
    return makeError("is already linked; dlink takes objects and archives");
  return makeError("is not an object file or an archive");
}

/// Entries and device code change between majors, along with the runtime.
static Error checkCompiler(const Member &Input, const ClangAbi &Abi) {
  auto Mismatch = [&](const Twine &Compiler) {
    return makeError("was compiled by " + Compiler + ", but --clang is Clang " +
                     Twine(Abi.Major) + "; use one Clang for all inputs");
  };
  for (unsigned Major : Input.File.ClangMajors)
    if (Major != Abi.Major)
      return Mismatch("Clang " + Twine(Major));
  // With -fno-ident only the format tells.
  for (unsigned Index : Input.EntrySections)
    if (Input.File.Elf.sections()[Index].Name != Abi.EntrySection)
      return Mismatch("another Clang");
  return Error::success();
}

static Error analyse(Member &Input, const ClangAbi &Abi) {
  const HostFile &File = Input.File;
  if (any_of(File.Symbols,
             [](const Symbol &Each) { return Each.Name == "__gnu_lto_slim"; }))
    return refuseLto();
  if (File.HasForeignCode)
    return makeError("holds CUDA, HIP or SYCL device code that is yet to be "
                     "linked; dlink links OpenMP device code alone");
  for (const ElfFile::Section &Each : File.Elf.sections()) {
    if (holdsUnlinkedCode(Each) &&
        hasPrefix(Each.Name, (OffloadBinarySection + ".").str()))
      return makeError("was compiled with Clang 14's experimental "
                       "-fopenmp-new-driver; compile it without");
    if (!Each.Contents.empty() &&
        (Each.Name == OldEntrySection || Each.Name == NewEntrySection))
      Input.EntrySections.push_back(File.Elf.indexOf(Each));
  }
  return Input.offloads() ? checkCompiler(Input, Abi) : Error::success();
}

static Expected<Member> readMember(const Part &From, const ClangAbi &Abi) {
  if (Error Failure = checkFileKind(From.Bytes))
    return errorIn(From.Name, std::move(Failure));
  Expected<HostFile> File = readHostFile(From);
  if (!File)
    return File.takeError();
  Member Input{
      std::move(*File),
      sys::path::filename(From.MemberName.empty() ? From.Path : From.MemberName)
          .str()};
  if (Error Failure = analyse(Input, Abi))
    return errorIn(From.Name, std::move(Failure));
  return Input;
}

Expected<std::vector<Member>> readMembers(ArrayRef<Part> Parts,
                                          const ClangAbi &Abi) {
  std::vector<Member> Members;
  std::set<std::pair<std::string, StringRef>> Seen;
  for (const Part &Each : Parts) {
    Expected<Member> Input = readMember(Each, Abi);
    if (!Input)
      return Input.takeError();
    if (!Members.empty() &&
        Members.front().File.Elf.machine() != Input->File.Elf.machine())
      return makeError(Each.Name + ": is for another host architecture than " +
                       Members.front().File.Name);
    // Under any name, a second copy of device code would define all twice.
    if (Seen.emplace(Input->offloads() ? "" : Input->Name, Each.Bytes).second)
      Members.push_back(std::move(*Input));
  }
  return Members;
}

} // namespace ompnames::dlink
