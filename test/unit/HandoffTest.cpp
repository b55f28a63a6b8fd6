#include "Handoff.h"
#include "gtest/gtest.h"

using namespace ompnames;

static std::string sampleBytes() {
  Site Region;
  Region.Keys = {{1, 2, 3, ~uint64_t{0}}, {5, 6, 7}};
  Region.Trace = {{"a \xff.c", 4, 1}, {{"b.c", 9, 2}}, {{"M", {"m.h", 1, 8}}}};
  Region.Captures = {{"x", true, 8, 4, false, {"a.c", 5, 3}}};
  Region.Name = "kernel";
  return encodeHandoff({42, {Region, Site()}});
}

TEST(Handoff, DecodesWhatItEncodes) {
  Handoff Host = llvm::cantFail(decodeHandoff(sampleBytes()));
  ASSERT_EQ(Host.Sites.size(), 2U);
  EXPECT_EQ(Host.Sites[0].Keys.Function[3], ~uint64_t{0});
  EXPECT_EQ(Host.Sites[0].Trace.Site.File, "a \xff.c");
  EXPECT_EQ(Host.Sites[0].Captures.at(0).ElementSize, 4U);
  EXPECT_EQ(encodeHandoff(Host), sampleBytes());
}

TEST(Handoff, RefusesEveryTruncation) {
  std::string Bytes = sampleBytes();
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(
        llvm::errorToBool(decodeHandoff(Bytes.substr(0, Size)).takeError()))
        << Size;
}
