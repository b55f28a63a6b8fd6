//===- Library.cpp - Make a static library for any linker -----------------===//

#include "dlink/Library.h"
#include "dlink/Clashes.h"
#include "dlink/HostEdits.h"
#include "dlink/ImageChoice.h"
#include "dlink/Registration.h"
#include "object/Compat.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ompnames::dlink {

/// Equal only for libraries whose members could stand in for each other.
static LibraryNames nameLibrary(ArrayRef<Member> Members,
                                const Clang &Compiler) {
  std::string Summary = OMPNAMES_VERSION;
  for (const Member &Input : Members)
    if (Input.offloads())
      Summary += ' ' + std::to_string(xxHash64(Input.File.Bytes)) +
                 describe(Input.LinkedInto);
  // Folders differ between checkouts that should give the same bytes.
  for (const std::string &Arg : Compiler.ExtraArgs)
    if (!StringRef(Arg).contains('/'))
      Summary += ' ' + Arg;
  std::string Id;
  raw_string_ostream(Id) << format_hex_no_prefix(xxHash64(Summary), 16);
  return {Id, (Compiler.Abi.EntrySection + "_" + Id).str()};
}

static Expected<Registration> linkDeviceCode(const Clang &Compiler,
                                             ArrayRef<Member> Members,
                                             const TargetSet &Images) {
  Registration Library;
  Library.Names = nameLibrary(Members, Compiler);
  Library.Anchors = collectAnchors(Members);
  for (const Member &Input : Members)
    for (unsigned Section : Input.EntrySections)
      Library.EntryBytes += Input.File.Elf.sections()[Section].Contents.size();
  if (Compiler.Abi.NeedsFixedTable)
    Library.Rows = makeFixedTable(Members);

  for (const Target &Device : Images) {
    Expected<Image> Linked = linkImage(Compiler, Device, Members);
    if (!Linked)
      return Linked.takeError();
    if (Error Failure = checkPositions(Library.Rows, *Linked, Compiler.Abi))
      return Failure;
    Library.Images.push_back(std::move(*Linked));
  }
  return Library;
}

static Error checkHost(StringRef RegistrationObject, const Member &Any,
                       const Clang &Compiler) {
  ReadGuard Guard(RegistrationObject.size());
  if (ElfFile(RegistrationObject, Guard).machine() == Any.File.Elf.machine())
    return Error::success();
  return makeError(Any.File.Name + ": is not for " + Compiler.Triple +
                   "; name its host with --clang-arg=--target=TRIPLE");
}

static Expected<std::vector<OutputMember>>
makeMembers(const Clang &Compiler, MutableArrayRef<Member> Members,
            const TargetSet &Requested, WarningHandler Warn) {
  Expected<TargetSet> Images =
      assignImages(Members, Requested, Compiler.Abi, Warn);
  if (!Images)
    return Images.takeError();
  if (Images->empty())
    return editMembers(Members, {}, {});
  if (Error Failure = checkKernelNames(Members, Warn))
    return Failure;

  Expected<Registration> Library = linkDeviceCode(Compiler, Members, *Images);
  Expected<std::string> Object =
      Library ? compileRegistration(Compiler, *Library) : Library.takeError();
  if (!Object)
    return Object.takeError();
  if (Error Failure = checkHost(*Object, Members.front(), Compiler))
    return Failure;
  auto Output = editMembers(Members, Library->Rows, Library->Names);
  if (Output)
    Output->push_back(
        {Library->Names.registrationMember(), std::move(*Object)});
  return Output;
}

Error deviceLink(const Clang &Compiler, const Request &Wanted,
                 WarningHandler Warn) {
  // The archive is renamed into place, which would replace a device or a pipe.
  if (sys::fs::exists(Wanted.Output) &&
      !sys::fs::is_regular_file(Wanted.Output))
    return makeError(Wanted.Output + ": is not a regular file");
  Mappings Memory;
  std::vector<Part> Parts;
  for (const std::string &Path : Wanted.Inputs) {
    auto Read = readParts(Path, Memory);
    if (!Read)
      return Read.takeError();
    append_range(Parts, *Read);
  }
  auto Members = readMembers(Parts, Compiler.Abi);
  auto Output = Members ? makeMembers(Compiler, *Members, Wanted.Targets, Warn)
                        : Members.takeError();
  if (!Output)
    return Output.takeError();

  std::vector<NewArchiveMember> Archive;
  for (const OutputMember &Each : *Output)
    Archive.emplace_back(MemoryBufferRef(Each.Bytes, Each.Name));
  if (Error Failure =
          object::compat::writeIndexedArchive(Wanted.Output, Archive))
    return errorIn(Wanted.Output, std::move(Failure));
  return Error::success();
}

} // namespace ompnames::dlink
