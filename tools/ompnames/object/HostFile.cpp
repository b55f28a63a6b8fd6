//===- HostFile.cpp - Open a file, and pick the readers for it ------------===//

#include "object/HostFile.h"
#include "object/format/Bitcode.h"
#include "object/tables/Tables.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Decompressor.h"

using namespace llvm;

namespace ompnames::object {

DeviceImage &HostFile::addImage(Table &Owner, const PackedCode &Piece,
                                ReadGuard &Guard) {
  // Checks cost entries times linked images, or times targets. An object from
  // `ld -r` may have any number of pieces for one target.
  constexpr size_t MaxPerTable = 256;
  if (Owner.Targets.size() > MaxPerTable ||
      (IsLinked && Owner.Images.size() == MaxPerTable))
    Guard.fail("more than " + Twine(MaxPerTable) +
               " device images belong to one table, which is past the limit");
  Owner.Images.push_back(Images.size());
  Owner.Targets.insert(
      Images.emplace_back(readDeviceImage(Piece, Guard)).Device);
  return Images.back();
}

void HostFile::addImages(Table &Owner, ArrayRef<PackedCode> Code,
                         bool AreLinked, ReadGuard &Guard) {
  for (const PackedCode &Piece : Code) {
    if (Piece.Properties.count(TripwireProperty))
      continue;
    if (Piece.IsOpenMP)
      addImage(Owner, Piece, Guard).IsLinked = AreLinked;
    else
      HasForeignCode |= !AreLinked;
  }
}

bool HostFile::hasAnyForeignCode() const {
  return HasForeignCode || Elf.findSection(".hip_fatbin") ||
         Elf.findSection(".nv_fatbin") || Elf.findSection("__nv_relfatbin") ||
         (!Elf.isObject() && !IsLinked &&
          (findSymbol("__hip_fatbin_wrapper") ||
           findSymbol("__cuda_fatbin_wrapper")));
}

bool HostFile::hasClangKernels() const {
  return any_of(Tables, [](const Table &Owner) {
    return Owner.Producer == Compiler::Clang &&
           any_of(Owner.Entries, [](const Entry &Host) {
             return Host.Kind == EntryKind::Kernel;
           });
  });
}

bool HostFile::isProgram() const {
  return IsLinked &&
         (Elf.header().e_type == ELF::ET_EXEC ||
          any_of(Elf.segments(), [](const ElfFile::Format::Phdr &Each) {
            return Each.p_type == ELF::PT_INTERP;
          }));
}

bool HostFile::definesMain() const {
  const Symbol *Main = findSymbol("main");
  return Main && Main->isDefined();
}

const Symbol *HostFile::findSymbol(StringRef Name) const {
  auto Found =
      find_if(Symbols, [&](const Symbol &Each) { return Each.Name == Name; });
  return Found == Symbols.end() ? nullptr : &*Found;
}

static StringRef uncompressed(HostFile &File, const ElfFile::Section &Section,
                              ReadGuard &Guard) {
  if (!(Section.Header->sh_flags & ELF::SHF_COMPRESSED))
    return Section.Contents;
  auto Reader = llvm::object::Decompressor::create(
      Section.Name, Section.Contents, /*IsLE=*/true, /*Is64Bit=*/true);
  std::string &Bytes = File.Storage.emplace_back();
  if (!Reader)
    Guard.take(Reader.takeError());
  else if (Guard.charge(Reader->getDecompressedSize()))
    Guard.take(Reader->resizeAndDecompress(Bytes));
  return Bytes;
}

static void addManifests(HostFile &File, StringRef Section, ReadGuard &Guard) {
  // Decoding multiplies the size, so sections that overlap must not add up.
  if (!Guard.charge(Section.size() * 16))
    return;
  Expected<std::vector<Manifest>> Units = decodeManifests(Section);
  if (Units)
    std::move(Units->begin(), Units->end(), std::back_inserter(File.Manifests));
  else
    Guard.fail(toString(Units.takeError()));
}

bool mentionsOffloading(StringRef Bytes) {
  return Bytes.contains(RuntimePrefix) || Bytes.contains(KernelPrefix) ||
         Bytes.contains(".gnu.offload_") || Bytes.contains("GOMP_offload_");
}

static void readElf(HostFile &File, ReadGuard &Guard) {
  const ElfFile &Elf = File.Elf = ElfFile(File.Bytes, Guard);
  unsigned Type = Elf.header().e_type;
  if (Type != ELF::ET_REL && Type != ELF::ET_EXEC && Type != ELF::ET_DYN)
    Guard.fail("not an object, a shared library or an executable");
  // Separate debug information has the symbols of a program, but no contents.
  const ElfFile::Section *Code = Elf.findSection(".text");
  if (Guard.failed() || (Code && Code->Header->sh_type == ELF::SHT_NOBITS))
    return;

  File.IsLinked = !Elf.isObject();
  if (File.IsLinked)
    readLinkedFile(File, Guard);
  else
    readObject(File, Guard);
  for (const ElfFile::Section &Each : Elf.sections())
    if (Each.Name == ManifestSectionName)
      addManifests(File, uncompressed(File, Each, Guard), Guard);
  if (const ElfFile::Section *Comment = Elf.findSection(".comment"))
    for (StringRef Line : split(Comment->Contents, '\0'))
      if (unsigned Major = parseClangMajor(Line))
        File.ClangMajors.insert(Major);
}

static void readLtoObject(HostFile &File, ArrayRef<PackedCode> Bundled,
                          ReadGuard &Guard) {
  BitcodeSummary Summary = readBitcode(File.Bytes, Guard);
  File.Symbols = std::move(Summary.Symbols);
  StringRef Version = Summary.Producer;
  if (unsigned Major = 0;
      Version.consume_front("LLVM") && !Version.consumeInteger(10, Major))
    File.ClangMajors.insert(Major);
  std::vector<PackedCode> Pieces = Bundled;
  for (std::string &Binary : Summary.OffloadBinaries)
    append_range(Pieces,
                 unpackOffloadBinaries(
                     File.Storage.emplace_back(std::move(Binary)), Guard));
  readClangBitcode(File, Pieces, Guard);
  addManifests(File, assembleSection(Summary.Assembly, ManifestSectionName),
               Guard);
}

/// Such as libm.so, which names the real libraries.
static bool isLinkerScript(StringRef Text) {
  Text = Text.ltrim();
  while (Text.consume_front("/*"))
    Text = Text.split("*/").second.ltrim();
  StringRef Word =
      Text.take_while([](char Byte) { return isAlpha(Byte) || Byte == '_'; });
  return (Word == "INPUT" || Word == "GROUP" || Word == "OUTPUT_FORMAT" ||
          Word == "SEARCH_DIR") &&
         hasPrefix(Text.substr(Word.size()).ltrim(), "(");
}

static void readContents(HostFile &File, ReadGuard &Guard) {
  std::vector<PackedCode> Bundled;
  if (hasPrefix(File.Bytes, BundleMagic)) {
    BundleFile Bundle = unpackBundleFile(File.Bytes, Guard);
    File.Bytes = Bundle.Host;
    Bundled = std::move(Bundle.Devices);
    if (!isBitcode(File.Bytes))
      Guard.fail("an offload bundle whose host part is not bitcode");
  }
  if (isBitcode(File.Bytes))
    return readLtoObject(File, Bundled, Guard);
  if (ElfFile::isSupported(File.Bytes))
    return readElf(File, Guard);

  File.IsLinkerScript = isLinkerScript(File.Bytes);
  if (File.IsLinkerScript)
    return;
  bool IsOtherElf = File.Bytes.size() >= sizeof(ELF::Elf32_Ehdr) &&
                    (hasPrefix(File.Bytes, "\177ELF\1\1") ||
                     hasPrefix(File.Bytes, "\177ELF\1\2") ||
                     hasPrefix(File.Bytes, "\177ELF\2\2"));
  bool MayBeLeftOut =
      IsOtherElf || (!File.MemberName.empty() && !ElfFile::isElf(File.Bytes));
  if (MayBeLeftOut && !mentionsOffloading(File.Bytes))
    return;
  if (IsOtherElf)
    Guard.fail("offloading can be read only in 64-bit little-endian ELF");
  else if (ElfFile::isElf(File.Bytes))
    Guard.corrupt("its ELF header is malformed");
  else
    Guard.fail("not an ELF file, an archive or LLVM bitcode");
}

Expected<HostFile> readHostFile(const Part &File) {
  HostFile Read(File);
  ReadGuard Guard(File.Bytes.size());
  readContents(Read, Guard);
  if (Guard.failed())
    return errorIn(File.Name, Guard.error());
  return Read;
}

Expected<Input> readInput(StringRef Path) {
  Input Read{Path.str(), {}, {}};
  Expected<std::vector<Part>> Parts = readParts(Path, Read.Memory);
  if (!Parts)
    return Parts.takeError();
  for (const Part &Each : *Parts) {
    Expected<HostFile> File = readHostFile(Each);
    if (!File)
      return File.takeError();
    Read.Files.push_back(std::move(*File));
  }
  return Read;
}

HostFiles filesOf(ArrayRef<Input> Inputs) {
  HostFiles Files;
  for (const Input &Each : Inputs)
    append_range(Files, make_pointer_range(Each.offloading()));
  return Files;
}

} // namespace ompnames::object
