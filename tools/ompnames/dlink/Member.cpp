//===- Member.cpp - The objects that go into a library --------------------===//

#include "dlink/Member.h"
#include "CommandLine.h"
#include "dlink/Compat.h"
#include "read/ClangNames.h"
#include "toolchain/Clang.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ompnames::dlink {

TargetSet Member::targets() const {
  TargetSet Targets;
  for (const DeviceCode &Piece : Code)
    Targets.insert(Piece.Device);
  return Targets;
}

StringRef entrySectionName(unsigned Major) {
  // Clang 20 has the new layout of entries, still under the old name.
  return Major >= 21 ? NewEntrySection : OldEntrySection;
}

namespace {

Error refuseLto() {
  return makeError("is compiled for link-time optimisation, so its machine "
                   "code and offload entries don't exist until the final "
                   "link; compile it with -fno-lto (-foffload-lto is fine)");
}

Error checkFileKind(StringRef Bytes) {
  file_magic Kind = identify_magic(Bytes);
  if (Kind == file_magic::elf_relocatable)
    return Error::success();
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
Error checkCompiler(const Member &Input, unsigned ClangMajor) {
  auto Mismatch = [&](const Twine &Compiler) {
    return makeError("was compiled by " + Compiler + ", but --clang is Clang " +
                     Twine(ClangMajor) + "; use one Clang for all inputs");
  };
  for (const ElfObject::Section &Section : Input.Object.sections()) {
    if (Section.Name != ".comment")
      continue;
    for (StringRef Rest = Section.Contents; !Rest.empty();
         Rest = Rest.split('\0').second)
      if (unsigned Major = parseClangMajor(Rest.split('\0').first))
        if (Major != ClangMajor)
          return Mismatch("Clang " + Twine(Major));
  }
  // With -fno-ident only the format tells.
  for (unsigned Index : Input.EntrySections)
    if (Input.Object.sections()[Index].Name != entrySectionName(ClangMajor))
      return Mismatch("another Clang");
  return Error::success();
}

Error analyse(Member &Input, unsigned ClangMajor) {
  StringRef Bytes = Input.File->getBuffer();
  if (Error Failure = checkFileKind(Bytes))
    return Failure;
  if (Error Failure = ElfObject::parse(Bytes).moveInto(Input.Object))
    return makeError("is truncated or damaged, or for an unsupported host: " +
                     toString(std::move(Failure)));
  for (const ElfObject::Symbol &Symbol : Input.Object.symbols())
    if (Symbol.Name == "__gnu_lto_slim")
      return refuseLto();

  if (Error Failure = readDeviceCode(Input.Object).moveInto(Input.Code))
    return Failure;
  ArrayRef<ElfObject::Section> Sections = Input.Object.sections();
  for (unsigned Index = 0; Index != Sections.size(); ++Index)
    if (!Sections[Index].Contents.empty() &&
        (Sections[Index].Name == OldEntrySection ||
         Sections[Index].Name == NewEntrySection))
      Input.EntrySections.push_back(Index);
  if (!Input.offloads())
    return Error::success();
  if (Input.Object.symbols().empty())
    return makeError("has no symbol table");
  return checkCompiler(Input, ClangMajor);
}

class MemberReader {
public:
  explicit MemberReader(unsigned ClangMajor) : ClangMajor(ClangMajor) {}

  Error addFile(const std::string &Path) {
    // A pipe or a device might never end.
    if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
      return makeError(Path + ": is not a regular file");
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    if (!File)
      return makeError(Path + ": " + File.getError().message());
    if (identify_magic((*File)->getBuffer()) == file_magic::archive)
      return addArchive(**File, Path);
    return addObject((*File)->getBuffer(), Path, Path);
  }

  std::vector<Member> takeMembers() { return std::move(Members); }

private:
  Error addArchive(MemoryBufferRef File, const std::string &Path) {
    auto Unreadable = [&](Error Cause) {
      return makeError(Path + ": " + toString(std::move(Cause)));
    };
    auto Archive = object::Archive::create(File);
    if (!Archive)
      return Unreadable(Archive.takeError());
    std::vector<object::Archive::Child> Children;
    Error Broken = Error::success();
    for (const object::Archive::Child &Child : (*Archive)->children(Broken))
      Children.push_back(Child);
    if (Broken)
      return Unreadable(std::move(Broken));

    for (const object::Archive::Child &Child : Children) {
      Expected<StringRef> Name = Child.getName();
      if (!Name)
        return Unreadable(Name.takeError());
      std::string Origin = (Path + "(" + *Name + ")").str();
      Expected<StringRef> Bytes = Child.getBuffer();
      if (!Bytes)
        return makeError(Origin + ": " + toString(Bytes.takeError()));
      if (!(*Archive)->isThin() && Bytes->end() > File.getBufferEnd())
        return makeError(Origin + ": is truncated");
      if (Error Failure = addObject(*Bytes, *Name, Origin))
        return Failure;
    }
    return Error::success();
  }

  Error addObject(StringRef Bytes, StringRef Path, const std::string &Origin) {
    Member Input;
    Input.Name = sys::path::filename(Path).str();
    Input.Origin = Origin;
    // The copy is aligned, and is safe from the output replacing an input.
    Input.File = MemoryBuffer::getMemBufferCopy(Bytes);
    if (Error Failure = analyse(Input, ClangMajor))
      return makeError(Origin + ": " + toString(std::move(Failure)));
    if (!Members.empty() &&
        Members.front().Object.machine() != Input.Object.machine())
      return makeError(Origin + ": is for another host architecture than " +
                       Members.front().Origin);

    // Under any name, a second copy of device code would define all twice.
    std::string Name = Input.offloads() ? "" : Input.Name;
    if (Seen.emplace(Name, Input.File->getBuffer()).second)
      Members.push_back(std::move(Input));
    return Error::success();
  }

  unsigned ClangMajor;
  std::vector<Member> Members;
  std::set<std::pair<std::string, StringRef>> Seen;
};

} // namespace

Expected<std::vector<Member>> readMembers(ArrayRef<std::string> Paths,
                                          unsigned ClangMajor) {
  MemberReader Reader(ClangMajor);
  for (const std::string &Path : Paths)
    if (Error Failure = Reader.addFile(Path))
      return Failure;
  return Reader.takeMembers();
}

} // namespace ompnames::dlink
