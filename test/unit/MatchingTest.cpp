#include "Matching.h"
#include "gtest/gtest.h"
#include <numeric>
#include <random>

using namespace ompnames;

/// A region of one function and one position.
static MatchKeys region(uint64_t Text, uint64_t Macros, uint64_t Code) {
  return {{1, 1, 1, 1, 1, 1}, {Text, Macros, Macros, 1}, Code};
}

/// The host's index for each of the device's regions, or -1.
static std::vector<int> partnersOf(const std::vector<MatchKeys> &Host,
                                   const std::vector<MatchKeys> &Device) {
  std::vector<std::optional<Partner>> Partners(Device.size());
  Matcher(Host).matchRest(Device, Partners);
  std::vector<int> Indexes;
  Indexes.reserve(Partners.size());
  for (const std::optional<Partner> &Each : Partners)
    Indexes.push_back(Each ? static_cast<int>(Each->HostIndex) : -1);
  return Indexes;
}

using Indexes = std::vector<int>;

TEST(Matcher, TheSameTextNeedsNoEqualCode) {
  EXPECT_EQ(partnersOf({region(1, 9, 10), region(2, 9, 20)},
                       {region(2, 9, 21), region(1, 9, 11)}),
            Indexes({1, 0}));
}

TEST(Matcher, APositionIsNoEvidence) {
  EXPECT_EQ(partnersOf({region(1, 8, 10)}, {region(2, 9, 20)}), Indexes({-1}));
  EXPECT_EQ(partnersOf({region(1, 8, 10)}, {region(2, 9, 10)}), Indexes({0}));
}

TEST(Matcher, WhatIsLeftOfTwoListsIsNoPair) {
  EXPECT_EQ(partnersOf({region(1, 1, 10), region(1, 1, 20)},
                       {region(1, 1, 20), region(1, 1, 30)}),
            Indexes({1, -1}));
}

TEST(Matcher, ACountIsNoEvidence) {
  EXPECT_EQ(partnersOf({region(1, 9, 10), region(2, 9, 20)},
                       {region(3, 9, 30), region(4, 9, 40)}),
            Indexes({-1, -1}));
}

TEST(Matcher, OtherTemplateArgumentsNeedEqualCode) {
  MatchKeys Other = {{2, 2, 2, 2, 2, 1}, {1, 1, 1, 1}, 10};
  EXPECT_EQ(partnersOf({region(1, 1, 10)}, {Other}), Indexes({0}));
  EXPECT_EQ(partnersOf({region(1, 1, 11)}, {Other}), Indexes({-1}));
}

TEST(Matcher, PairsAllOfEqualListsInOrder) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 500; ++Round) {
    std::vector<MatchKeys> Host(Random() % 12);
    for (MatchKeys &Each : Host)
      Each = region(Random() % 4, 1, 1 + Random() % 6);
    // Some code has a branch for the device.
    std::vector<MatchKeys> Device = Host;
    for (MatchKeys &Each : Device)
      Each.Code += Each.Code % 2 ? 100 : 0;
    Indexes Expected(Host.size());
    std::iota(Expected.begin(), Expected.end(), 0);
    EXPECT_EQ(partnersOf(Host, Device), Expected) << Round;
  }
}

TEST(Matcher, GivesEachGlobalOnce) {
  Matcher Pairs({region(0, 0, 0), region(0, 0, 0)});
  EXPECT_EQ(Pairs.matchGlobal(region(0, 0, 0)).value().HostIndex, 0U);
  EXPECT_EQ(Pairs.matchGlobal(region(5, 0, 0)).value().Reason.str(),
            "signature and macros");
  EXPECT_FALSE(Pairs.matchGlobal(region(0, 0, 0)));
  EXPECT_TRUE(Pairs.allMatched());
}
