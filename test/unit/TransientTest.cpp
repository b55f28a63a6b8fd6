#include "core/Transient.h"
#include "gtest/gtest.h"
#include <random>

using namespace ompnames;

static std::string rewritten(llvm::StringRef Text) {
  auto Final = [](const TransientName &Name) {
    return "<" + Name.Parent.str() + "@" + std::to_string(Name.Line) + ">";
  };
  return TransientNames(0xfe00, 0x1a)
      .rewrite(Text, Final, 0xabc)
      .value_or("unchanged");
}

TEST(Transient, RewritesWhatClangDerives) {
  EXPECT_EQ(rewritten(".__omp_offloading_fe00_1a_f_l7.region_id"),
            ".<f@7>.region_id");
  EXPECT_EQ(rewritten("__omp_offloading__fe00_1a_v_l2_ctor"), "<v@2>_ctor");
  EXPECT_EQ(rewritten("_ZL1v_1a_decl_tgt_ref_ptr"),
            "_ZL1v_abc_decl_tgt_ref_ptr");
  EXPECT_EQ(rewritten(";" + aliasOf("a_l1.c", "0f") +
                      ";__omp_offloading_fe00_1a_f_l7_debug__;3;1;;"),
            ";a_l1.c;<f@7>_debug__;3;1;;");
}

TEST(Transient, LeavesOtherNamesAlone) {
  EXPECT_EQ(rewritten("__omp_offloading_fe00_1b_f_l7"), "unchanged");
  EXPECT_EQ(rewritten("__omp_offloading_fe00_1a_"), "unchanged");
  EXPECT_EQ(rewritten("v_decl_tgt_ref_ptr"), "unchanged");
}

TEST(Transient, FindsTheLineWhateverTheParentHolds) {
  std::mt19937 Random(1);
  const char *Suffixes[] = {"", "_1", ".omp_outlined", "_nested_parallelism"};
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Parent(1 + Random() % 8, ' ');
    for (char &Byte : Parent)
      Byte = "_l1"[Random() % 3];
    unsigned Line = 1 + Random() % 5000;
    const char *Suffix = Suffixes[Random() % 4];
    EXPECT_EQ(
        rewritten(TransientNames(0xfe00, 0x1a).spell(Parent, Line) + Suffix),
        "<" + Parent + "@" + std::to_string(Line) + ">" + Suffix);
  }
}
