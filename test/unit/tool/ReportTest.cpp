#include "report/Differences.h"
#include "report/Replacer.h"
#include "gtest/gtest.h"
#include <random>

namespace ompnames::report {
namespace {

constexpr const char *Derived = "__omp_offloading_80000001_2_main_l3";
constexpr const char *Stock = "__omp_offloading_1_2_gr\xc3\xbcn_l12";
constexpr const char *StockToo = "__omp_offloading_1_2_f_l12";

std::string filtered(llvm::StringRef Text, Format Syntax, size_t ChunkSize) {
  Replacer Names({{Derived, "a,\"b"}, {Stock, "S"}, {StockToo, "T"}}, Syntax);
  std::string Out;
  for (; !Text.empty(); Text = Text.substr(ChunkSize))
    Out += Names.feed(Text.take_front(ChunkSize));
  return Out + Names.feed("");
}

TEST(Replacer, KnowsWhereANameEnds) {
  auto Filter = [](const std::string &Text) {
    return filtered(Text, Format::Text, 99);
  };
  EXPECT_EQ(Filter(Stock + std::string("\xc3\xbc")), "S\xc3\xbc");
  EXPECT_EQ(Filter(Stock + std::string("_debug__")), "S_debug__");
  EXPECT_EQ(Filter("__omp_offloading_1_2_f_l1..."), "T...");
  EXPECT_EQ(Filter("__omp_offloading_80000001_2"), "a,\"b");
  for (std::string Other :
       {"__omp_offloading_1_2_f_l1", "__omp_offloading_1_2_f_l123",
        "__omp_offloading_1_2_f_l12_1", "__omp_offloading_1_2_",
        "__omp_offloading_80000001_"})
    EXPECT_EQ(Filter(Other), Other);
}

TEST(Replacer, MakesNoFormulaAndLeavesRemarks) {
  auto Filter = [](const std::string &Text) {
    Replacer Names({{StockToo, "=1,2"}, {Derived, "-x"}}, Format::Csv);
    std::string Out = Names.feed(Text);
    return Out + Names.feed("");
  };
  const std::string Name = StockToo;
  EXPECT_EQ(Filter(Name + ",\"" + Name + "\",-1,a " + Derived + "," + Derived),
            "\"'=1,2\",\"'=1,2\",-1,a -x,'-x");
  const std::string Remark = "==PROF== \"" + Name + ", odd\r\n";
  EXPECT_EQ(Filter(Remark + Derived), Remark + "'-x");
}

TEST(Replacer, GivesTheSameWhereverTheInputIsCut) {
  const std::vector<std::string> Pieces = {
      Derived, Stock, StockToo, "__omp_offloading_", "_", "1", "\"",
      ",",     " ",   "\r\n",   "\xef\xbb\xbf",      ".", "=", "#"};
  std::mt19937 Random(1);
  for (int Round = 0; Round < 1000; ++Round) {
    std::string Text;
    while (Random() % 12)
      Text += Pieces[Random() % Pieces.size()];
    auto Syntax = static_cast<Format>(Round % 3);
    ASSERT_EQ(filtered(Text, Syntax, 1 + Random() % 50),
              filtered(Text, Syntax, Text.size()))
        << Text;
  }
}

/// All have one identity, which is the hard case. A line holds which is which.
Kernel alike(unsigned Which, unsigned Code) {
  Kernel Made;
  Made.Name = Made.Code = "19-" + std::to_string(Code);
  Made.Identity = "same";
  Made.Function = "step";
  Made.Site.Line = Which;
  return Made;
}

TEST(Differences, FindsEditsThatAnUntouchedKernelParts) {
  std::mt19937 Random(2);
  for (int Round = 0; Round < 300; ++Round) {
    std::vector<Kernel> Old, New;
    std::map<unsigned, Change> Expected, Found;
    bool Removes = Round % 2;
    for (unsigned Which = 0; Which < 40; Which += 2) {
      Old.push_back(alike(Which, Which));
      New.push_back(Old.back());
      unsigned Next = Which + 1;
      if (Random() % 2) {
        Old.push_back(alike(Next, Next));
        New.push_back(alike(Next, 100 + Next));
        Expected[Next] = Change::Changed;
      } else if (Random() % 2) {
        (Removes ? Old : New).push_back(alike(Next, Next));
        Expected[Next] = Removes ? Change::Removed : Change::Added;
      }
    }
    for (const Difference &Each : compareBuilds(Old, New)) {
      const Kernel &Either = Each.Old ? *Each.Old : *Each.New;
      ASSERT_TRUE(!Each.New || Each.New->Site.Line == Either.Site.Line);
      if (Each.Kind != Change::None)
        Found[Either.Site.Line] = Each.Kind;
    }
    ASSERT_EQ(Found, Expected);
  }
}

} // namespace
} // namespace ompnames::report
