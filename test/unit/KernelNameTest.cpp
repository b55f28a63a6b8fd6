#include "ompnames/KernelName.h"
#include "gtest/gtest.h"
#include <random>

using namespace ompnames;

TEST(KernelName, KeepsClangsShape) {
  EXPECT_EQ(KernelName::fromHash(0x0123456700abcdef, "main", 7).str(),
            "__omp_offloading_81234567_abcdef_main_l7");
}

TEST(KernelName, ReplacesBytesThatPtxForbids) {
  EXPECT_EQ(KernelName::fromHash(0, "f.avx2 \"$_0\n", 1).Parent,
            "f_avx2__$_0_");
}

TEST(KernelName, ParsesStockNamesWithACount) {
  auto Name = KernelName::parse("__omp_offloading_fe00_1a2b_step_l3_l12_2");
  ASSERT_TRUE(Name);
  EXPECT_EQ(Name->Parent, "step_l3");
  EXPECT_EQ(Name->Line, 12U);
  EXPECT_FALSE(Name->isDerived());
}

TEST(KernelName, RejectsOtherSymbols) {
  for (const char *Symbol :
       {"main", "__omp_offloading_", "__omp_offloading_1_2_l3",
        "__omp_offloading_x_2_f_l3", "__omp_offloading_1_2_f_l3_exec_mode"})
    EXPECT_FALSE(KernelName::parse(Symbol)) << Symbol;
}

TEST(KernelName, ParsesWhatItSpells) {
  std::mt19937_64 Random(1);
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Parent(1 + Random() % 8, ' ');
    for (char &Byte : Parent)
      Byte = "_l1a$."[Random() % 6];
    KernelName Name = KernelName::fromHash(Random(), Parent, Random() % 9999);
    auto Parsed = KernelName::parse(Name.str());
    ASSERT_TRUE(Parsed) << Name.str();
    EXPECT_EQ(Parsed->Parent, Name.Parent);
    EXPECT_EQ(Parsed->str(), Name.str());
    EXPECT_TRUE(Parsed->isDerived());
  }
}
