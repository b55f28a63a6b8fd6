#include "Matching.h"
#include "gtest/gtest.h"
#include <random>
#include <set>

using namespace ompnames;

static MatchKeys keys(uint64_t Strict, uint64_t Loose) {
  return {{1, 1, 1, 1}, {Strict, Loose, Loose}};
}

TEST(Matcher, PrefersTheStricterKey) {
  Matcher Pairs({keys(1, 10), keys(2, 20)});
  auto Partners = Pairs.matchRest({keys(2, 10), keys(3, 30)});
  EXPECT_EQ(Partners[0], 1U);
  EXPECT_FALSE(Partners[1]);
  EXPECT_FALSE(Pairs.isMatched(0));
}

TEST(Matcher, NeverGuessesAmongEquals) {
  EXPECT_FALSE(Matcher({keys(1, 9), keys(2, 9)}).matchRest({keys(3, 9)})[0]);
  auto Partners = Matcher({keys(1, 9)}).matchRest({keys(2, 9), keys(3, 9)});
  EXPECT_FALSE(Partners[0] || Partners[1]);
}

TEST(Matcher, APairingCanLeaveALooseKeyUnique) {
  Matcher Pairs({keys(1, 9), keys(2, 9)});
  EXPECT_EQ(Pairs.matchExactly(keys(1, 9)), 0U);
  EXPECT_FALSE(Pairs.matchExactly(keys(1, 9)));
  EXPECT_EQ(Pairs.matchRest({keys(3, 9)})[0], 1U);
  EXPECT_TRUE(Pairs.allMatched());
}

TEST(Matcher, PairsOneToOneWhateverTheOrder) {
  std::mt19937 Random(1);
  auto RandomSites = [&] {
    std::vector<MatchKeys> Sites(Random() % 12);
    for (MatchKeys &Each : Sites)
      Each = keys(Random() % 16, Random() % 8);
    return Sites;
  };
  size_t Pairings = 0;
  for (int Round = 0; Round < 500; ++Round) {
    std::vector<MatchKeys> Host = RandomSites(), Device = RandomSites();
    auto Partners = Matcher(Host).matchRest(Device);
    std::set<size_t> Taken;
    for (size_t I = 0; I < Device.size(); ++I) {
      if (!Partners[I])
        continue;
      const MatchKeys &Partner = Host[*Partners[I]];
      EXPECT_TRUE(Taken.insert(*Partners[I]).second);
      EXPECT_TRUE(Partner.Place[0] == Device[I].Place[0] ||
                  Partner.Place[1] == Device[I].Place[1]);
    }
    Pairings += Taken.size();
    std::reverse(Device.begin(), Device.end());
    std::reverse(Partners.begin(), Partners.end());
    EXPECT_EQ(Matcher(Host).matchRest(Device), Partners);
  }
  EXPECT_GT(Pairings, 500U);
}
