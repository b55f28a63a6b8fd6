//===- ArchiveTest.cpp - Taking archives apart ----------------------------===//

#include "object/format/Archive.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

namespace ompnames::object {

static std::string archiveMember(const char *Name, const std::string &Bytes) {
  return llvm::formatv("{0,-48}{1,-10}`\n", Name, std::to_string(Bytes.size()))
             .str() +
         Bytes;
}

static std::string listParts(llvm::StringRef Bytes) {
  Mappings Memory;
  auto Parts = splitIntoParts({Bytes, "a"}, Memory);
  if (!Parts)
    return toString(Parts.takeError());
  std::string List;
  for (const Part &Each : *Parts)
    List += Each.Name + "=" + Each.Bytes.str() + " ";
  return List;
}

TEST(Archive, AnyOtherFileIsItsOwnPart) {
  EXPECT_EQ(listParts("text"), "a=text ");
}

TEST(Archive, RefusesEveryTruncationThatItsIndexShows) {
  // One symbol, in the member at offset 0x8c.
  std::string Start = "!<arch>\n" + archiveMember("/", {"\0\0\0\1\0\0\0\x8c"
                                                        "f\0",
                                                        10});
  std::string Whole =
      Start + archiveMember("x.o/", "12") + archiveMember("y.o/", "3456");
  EXPECT_EQ(listParts(Whole), "a(x.o)=12 a(y.o)=3456 ");
  EXPECT_EQ(listParts(Whole.substr(0, 0x8c)),
            "a: truncated or corrupt: members are missing");
  for (size_t Size = Start.size(); Size != Whole.size(); ++Size)
    EXPECT_NE(listParts(Whole.substr(0, Size)).find("truncated"),
              std::string::npos)
        << Size;
}

TEST(Archive, NamesTheMissingMemberOfAThinArchive) {
  std::string Member = archiveMember("gone.o/", "12");
  EXPECT_EQ(listParts("!<thin>\n" + Member.substr(0, Member.size() - 2)),
            "a(gone.o): gone.o: No such file or directory");
}

} // namespace ompnames::object
