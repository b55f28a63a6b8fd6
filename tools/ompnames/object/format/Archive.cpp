//===- Archive.cpp - Map a file, and take an archive apart ----------------===//

#include "object/format/Archive.h"
#include "ompnames/Compat.h"
#include "ompnames/Error.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using llvm::object::Archive;

namespace ompnames::object {

static Expected<MemoryBufferRef> mapFile(StringRef Path, Mappings &Owner) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return makeError(Path + ": " + Code.message());
  if (!sys::fs::is_regular_file(Status))
    return makeError(Path + ": is not a regular file");
  auto Mapping = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  if (!Mapping)
    return makeError(Path + ": " + Mapping.getError().message());
  return Owner.emplace_back(std::move(*Mapping))->getMemBufferRef();
}

static Expected<StringRef> contentsOf(const Archive::Child &Member,
                                      Mappings &Owner) {
  // LLVM checks a member's size only on the way to the next one.
  if (Error Failure = Member.getNext().takeError())
    return Failure;
  if (!Member.getParent()->isThin())
    return Member.getBuffer();
  Expected<std::string> Path = Member.getFullName();
  Expected<MemoryBufferRef> File =
      Path ? mapFile(*Path, Owner) : Path.takeError();
  if (!File)
    return File.takeError();
  return File->getBuffer();
}

static Expected<Part> readMember(StringRef Path, const Archive::Child &Member,
                                 Mappings &Owner) {
  constexpr size_t LongestName = 4096;
  Expected<StringRef> Name = Member.getName();
  if (!Name)
    return errorIn(Path, Name.takeError());
  if (Name->size() > LongestName)
    return makeError(Path + ": truncated or corrupt: a name is too long");
  Part Read{Path.str(), (Path + "(" + *Name + ")").str(), Name->str(), {}};
  if (Error Failure = contentsOf(Member, Owner).moveInto(Read.Bytes))
    return errorIn(Read.Name, std::move(Failure));
  return Read;
}

/// An archive cut between two members shows it only in its index.
static bool indexPointsPastEnd(const Archive &File) {
  StringRef Index = File.getSymbolTable();
  // GNU's is a count and big-endian offsets; BSD's, a size and pairs of a name
  // and an offset.
  bool IsBsd = File.kind() == Archive::K_BSD;
  unsigned Width = File.kind() == Archive::K_GNU64 ? 8 : 4;
  if (Index.empty() || (!IsBsd && Width == 4 && File.kind() != Archive::K_GNU))
    return false;
  DataExtractor Words = extractorOf(Index, /*IsLittleEndian=*/IsBsd);
  uint64_t At = 0;
  uint64_t Count = Words.getUnsigned(&At, Width) / (IsBsd ? 4 : 1);
  At = Count * Width;
  return Count >= Index.size() / Width ||
         (Count && Words.getUnsigned(&At, Width) >= File.getData().size());
}

Expected<std::vector<Part>> splitIntoParts(MemoryBufferRef File,
                                           Mappings &Owner) {
  StringRef Path = File.getBufferIdentifier();
  // AIX's archives, which LLVM also knows, hold no ELF.
  if (identify_magic(File.getBuffer()) != file_magic::archive ||
      File.getBuffer().front() != '!')
    return std::vector{Part{Path.str(), Path.str(), "", File.getBuffer()}};

  auto Opened = Archive::create(File);
  if (!Opened)
    return errorIn(Path, Opened.takeError());
  if (indexPointsPastEnd(**Opened))
    return makeError(Path + ": truncated or corrupt: members are missing");
  std::vector<Part> Parts;
  Error Walk = Error::success();
  for (const Archive::Child &Member : (*Opened)->children(Walk))
    if (Error Failure =
            readMember(Path, Member, Owner).moveInto(Parts.emplace_back())) {
      consumeError(std::move(Walk));
      return Failure;
    }
  if (Walk)
    return errorIn(Path, std::move(Walk));
  return Parts;
}

Expected<std::vector<Part>> readParts(StringRef Path, Mappings &Owner) {
  Expected<MemoryBufferRef> File = mapFile(Path, Owner);
  return File ? splitIntoParts(*File, Owner) : File.takeError();
}

} // namespace ompnames::object
