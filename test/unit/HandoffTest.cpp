#include "core/Handoff.h"
#include "gtest/gtest.h"

using namespace ompnames;

static std::string sampleBytes() {
  Site Region;
  Region.Keys = {{1, 2, 3, ~uint64_t{0}}, {5, 6, 7}, 8};
  Region.Trace = {{"a \xff.c", 4, 1}, {{"b.c", 9, 2}}, {{"M", {"m.h", 1, 8}}}};
  Region.Captures = {{"x", true, 1, {9, 10}, {"a.c", 5, 3}}};
  Region.Name = "kernel";
  OffloadKey Key{false, {0x80000001, 2, "main", 4}};
  Layouts Types;
  Types.Shapes.emplace_back().Members = {
      {Member::Field, "cells", 64, 0, 0, {}, {"a.c", 2, 7}}};
  Types.VariablesInScope = {10};
  return encodeHandoff({42, {Region, Site()}, {Key}, Types});
}

TEST(Handoff, DecodesWhatItEncodes) {
  Handoff Host =
      llvm::cantFail(findHandoff("before" + sampleBytes() + "after")).value();
  EXPECT_EQ(Host.Keys.at(0).Name.str(), "__omp_offloading_80000001_2_main_l4");
  ASSERT_EQ(Host.Sites.size(), 2U);
  EXPECT_EQ(Host.Sites[0].Keys.Function[3], ~uint64_t{0});
  EXPECT_EQ(Host.Sites[0].Trace.Site.File, "a \xff.c");
  EXPECT_EQ(Host.Sites[0].Captures.at(0).Variable.InScope, 10U);
  EXPECT_EQ(Host.Types.Shapes.at(1).Members.at(0).BitOffset, 64U);
  EXPECT_EQ(encodeHandoff(Host), sampleBytes());
}

TEST(Handoff, RefusesEveryTruncation) {
  std::string Bytes = sampleBytes();
  for (size_t Size = 0; Size < Bytes.size(); ++Size) {
    auto Found = findHandoff(Bytes.substr(0, Size));
    EXPECT_FALSE(Found && Found->has_value()) << Size;
    llvm::consumeError(Found.takeError());
  }
}
