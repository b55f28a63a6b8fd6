//===- ArchiveWriter.cpp - Write a GNU archive with its index -------------===//

#include "object/ArchiveWriter.h"
#include "object/HostFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ompnames::object {

static uint64_t sizeOfMember(uint64_t Contents) {
  constexpr unsigned HeaderSize = 60;
  return HeaderSize + alignTo(Contents, 2);
}

static void writeMember(raw_ostream &OS, StringRef Name, StringRef Contents) {
  // The name, the date, the owner, the group, the mode and the size.
  OS << formatv("{0,-16}{1,-12}{1,-6}{1,-6}{2,-8}{3,-10}`\n", Name, "0", "644",
                std::to_string(Contents.size()))
     << Contents << (Contents.size() % 2 ? "\n" : "");
}

Error writeArchive(raw_ostream &OS, ArrayRef<NewMember> Members) {
  std::string Symbols, Names;
  std::vector<uint64_t> Owners;
  uint64_t Size = 0;
  for (const NewMember &Member : Members) {
    Expected<HostFile> File =
        readHostFile({Member.Name, Member.Name, Member.Name, Member.Bytes});
    if (!File)
      return File.takeError();
    for (const Symbol &Defined : File->Symbols)
      if (Defined.isExternal()) {
        (Symbols += Defined.Name) += '\0';
        Owners.push_back(Size);
      }
    Names += Member.Name + "/\n";
    Size += sizeOfMember(Member.Bytes.size());
  }

  constexpr StringLiteral Magic = "!<arch>\n";
  Symbols.resize(alignTo(Symbols.size(), 2));
  Names.resize(alignTo(Names.size(), 2), '\n');
  uint64_t First = Magic.size() +
                   sizeOfMember(4 + Owners.size() * 4 + Symbols.size()) +
                   sizeOfMember(Names.size());
  if (First + Size > UINT32_MAX)
    return makeError("the archive would be larger than 4 GiB");
  std::string Index = bytesOf(support::ubig32_t(Owners.size())).str();
  for (uint64_t Offset : Owners)
    Index += bytesOf(support::ubig32_t(First + Offset));

  OS << Magic;
  if (Members.empty())
    return Error::success();
  writeMember(OS, "/", Index + Symbols);
  writeMember(OS, "//", Names);
  size_t NameAt = 0;
  for (const NewMember &Each : Members) {
    writeMember(OS, "/" + std::to_string(NameAt), Each.Bytes);
    NameAt += Each.Name.size() + 2;
  }
  return Error::success();
}

} // namespace ompnames::object
