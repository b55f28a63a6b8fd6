//===- HostFile.cpp - Open a file, and pick the readers for it ------------===//

#include "read/HostFile.h"
#include "ompnames/Compat.h"
#include "read/Bitcode.h"
#include "read/Tables.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::inspect {

/// Checks and listings cost entries times images.
static constexpr size_t MaxImagesPerTable = 256;

DeviceImage &HostFile::addImage(Table &Owner, const PackedCode &Code,
                                Guard &Limits) {
  if (Owner.Images.size() == MaxImagesPerTable)
    Limits.fail("more than " + Twine(MaxImagesPerTable) +
                " device images belong to one table, which is past the limit");
  Owner.Images.push_back(Images.size());
  return Images.emplace_back(readDeviceImage(Code, Limits));
}

static Error failure(const Twine &Name, const Twine &Why) {
  return createStringError(inconvertibleErrorCode(), Name + ": " + Why);
}

static void addManifests(HostFile &File, StringRef Section, Guard &Limits) {
  // Decoding multiplies the size, so sections that overlap must not add up.
  if (!Limits.charge(Section.size() * 16))
    return;
  Expected<std::vector<Manifest>> Units = decodeManifests(Section);
  if (Units)
    std::move(Units->begin(), Units->end(), std::back_inserter(File.Manifests));
  else
    Limits.fail(toString(Units.takeError()));
}

/// For files that no reader understands.
static bool mentionsOffloading(StringRef Bytes) {
  return Bytes.contains("__tgt_") || Bytes.contains("__omp_offloading_") ||
         Bytes.contains(".gnu.offload_") || Bytes.contains("GOMP_offload_");
}

static void readElf(HostFile &File, Guard &Limits) {
  ElfFile Elf(File.Bytes, Limits);
  unsigned Type = Elf.header().e_type;
  if (Type != ELF::ET_REL && Type != ELF::ET_EXEC && Type != ELF::ET_DYN)
    Limits.fail("not an object, a shared library or an executable");
  // Separate debug information has the symbols of a program, but no contents.
  const ElfFile::Section *Code = Elf.findSection(".text");
  if (Limits.failed() || (Code && Code->Header->sh_type == ELF::SHT_NOBITS))
    return;

  File.IsLinked = !Elf.isObject();
  if (File.IsLinked)
    readLinkedFile(File, Elf, Limits);
  else
    readObject(File, Elf, Limits);
  for (const ElfFile::Section &Each : Elf.sections())
    if (Each.Name == ManifestSectionName)
      addManifests(File, Each.Contents, Limits);
}

static void readLtoObject(HostFile &File, ArrayRef<PackedCode> Bundled,
                          Guard &Limits) {
  BitcodeSummary Summary = readBitcode(File.Bytes, Limits);
  File.Symbols = std::move(Summary.Symbols);
  std::vector<PackedCode> Code = Bundled;
  for (std::string &Binary : Summary.OffloadBinaries)
    append_range(Code,
                 unpackOffloadBinaries(
                     File.Storage.emplace_back(std::move(Binary)), Limits));
  readClangBitcode(File, Code, Limits);
  addManifests(File, assembleSection(Summary.Assembly, ManifestSectionName),
               Limits);
}

static void readHostFile(HostFile &File, bool IsMember, Guard &Limits) {
  std::vector<PackedCode> Bundled;
  if (hasPrefix(File.Bytes, BundleMagic)) {
    BundleFile Bundle = unpackBundleFile(File.Bytes, Limits);
    File.Bytes = Bundle.Host;
    Bundled = std::move(Bundle.Devices);
    if (!isBitcode(File.Bytes))
      Limits.fail("an offload bundle whose host part is not bitcode");
  }
  if (isBitcode(File.Bytes))
    return readLtoObject(File, Bundled, Limits);
  if (ElfFile::isSupported(File.Bytes))
    return readElf(File, Limits);

  bool IsOtherElf = File.Bytes.size() >= sizeof(ELF::Elf32_Ehdr) &&
                    (hasPrefix(File.Bytes, "\177ELF\1\1") ||
                     hasPrefix(File.Bytes, "\177ELF\1\2") ||
                     hasPrefix(File.Bytes, "\177ELF\2\2"));
  bool MayBeLeftOut = IsOtherElf || (IsMember && !ElfFile::isElf(File.Bytes));
  if (MayBeLeftOut && !mentionsOffloading(File.Bytes))
    return;
  if (IsOtherElf)
    Limits.fail("offloading can be read only in 64-bit little-endian ELF");
  else if (ElfFile::isElf(File.Bytes))
    Limits.corrupt("its ELF header is malformed");
  else
    Limits.fail("not an ELF file, an archive or LLVM bitcode");
}

static Error addHostFile(Input &Into, const Twine &Name, StringRef Bytes,
                         bool IsMember) {
  HostFile File;
  File.Name = Name.str();
  File.Bytes = Bytes;
  Guard Limits(Bytes.size());
  readHostFile(File, IsMember, Limits);
  if (Limits.failed())
    return failure(Name, Limits.problem());
  if (File.offloads())
    Into.Files.push_back(std::move(File));
  return Error::success();
}

static Expected<StringRef> mapFile(Input &Owner, const Twine &Path) {
  // Reading a device or a pipe might never end.
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return failure(Path, Code.message());
  if (!sys::fs::is_regular_file(Status))
    return failure(Path, "not a regular file");
  auto Mapping = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  if (!Mapping)
    return failure(Path, Mapping.getError().message());
  return Owner.Mappings.emplace_back(std::move(*Mapping))->getBuffer();
}

static Error addMember(Input &Into, const object::Archive::Child &Member) {
  auto Corrupt = [&](Error Why) {
    return failure(Into.Path, toString(std::move(Why)));
  };
  Expected<StringRef> Name = Member.getName();
  if (!Name)
    return Corrupt(Name.takeError());
  if (Name->size() > 4096)
    return failure(Into.Path, "truncated or corrupt: a name is too long");

  auto ReadContents = [&]() -> Expected<StringRef> {
    if (!Member.getParent()->isThin())
      return Member.getBuffer();
    Expected<std::string> Path = Member.getFullName();
    return Path ? mapFile(Into, *Path) : Path.takeError();
  };
  Expected<StringRef> Bytes = ReadContents();
  if (!Bytes)
    return Corrupt(Bytes.takeError());
  // LLVM checks a member's size only on the way to the next one.
  if (Expected<object::Archive::Child> Next = Member.getNext(); !Next)
    return Corrupt(Next.takeError());
  return addHostFile(Into, Into.Path + "(" + *Name + ")", *Bytes,
                     /*IsMember=*/true);
}

/// An archive cut between two members shows it only in its index.
static bool indexPointsPastEnd(const object::Archive &Archive) {
  StringRef Index = Archive.getSymbolTable();
  if (Archive.kind() != object::Archive::K_GNU || Index.size() < 4)
    return false;
  uint64_t Count = support::endian::read32be(Index.data());
  return Count >= Index.size() / 4 ||
         (Count && support::endian::read32be(Index.data() + Count * 4) >=
                       Archive.getData().size());
}

static Error addContents(Input &Into, StringRef Bytes) {
  if (!hasPrefix(Bytes, "!<arch>\n") && !hasPrefix(Bytes, "!<thin>\n"))
    return addHostFile(Into, Into.Path, Bytes, /*IsMember=*/false);

  auto Archive = object::Archive::create({Bytes, Into.Path});
  if (!Archive)
    return failure(Into.Path, toString(Archive.takeError()));
  if (indexPointsPastEnd(**Archive))
    return failure(Into.Path, "truncated or corrupt: members are missing");
  Error Walk = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Walk))
    if (Error Failure = addMember(Into, Member)) {
      consumeError(std::move(Walk));
      return Failure;
    }
  if (Walk)
    return failure(Into.Path, toString(std::move(Walk)));
  return Error::success();
}

Expected<Input> readInput(StringRef Path) {
  Input Read;
  Read.Path = Path.str();
  Expected<StringRef> Bytes = mapFile(Read, Path);
  if (!Bytes)
    return Bytes.takeError();
  if (Error Failure = addContents(Read, *Bytes))
    return Failure;
  return Read;
}

Expected<Input> readInput(MemoryBufferRef Contents) {
  Input Read;
  Read.Path = Contents.getBufferIdentifier().str();
  if (Error Failure = addContents(Read, Contents.getBuffer()))
    return Failure;
  return Read;
}

} // namespace ompnames::inspect
