#include "pairing/Matching.h"
#include "gtest/gtest.h"
#include <numeric>
#include <random>

using namespace ompnames;

/// A region of one function and one position.
static MatchKeys region(uint64_t Text, uint64_t Macros, uint64_t Code) {
  MatchKeys Keys;
  Keys.Function.fill(1);
  Keys.Place.fill(1);
  Keys.Place[MatchKeys::Text] = Text;
  Keys.Place[MatchKeys::Macros] = Macros;
  Keys.MacroUses = Macros;
  Keys.Code = Code;
  return Keys;
}

static Matcher matched(const std::vector<MatchKeys> &Host,
                       const std::vector<MatchKeys> &Device) {
  Matcher Pairing(Host);
  for (const MatchKeys &Region : Device)
    Pairing.addRegion(Region, /*AtOnce=*/false);
  Pairing.matchRest();
  return Pairing;
}

/// The host's index for each of the device's regions, or -1 if no evidence
/// gives it one.
static std::vector<int> partnersOf(const std::vector<MatchKeys> &Host,
                                   const std::vector<MatchKeys> &Device) {
  std::vector<int> Indexes(Device.size(), -1);
  Matcher Pairing = matched(Host, Device);
  for (const Pair &Paired : Pairing.pairs())
    if (!Paired.isByLineAlone())
      Indexes[Paired.DeviceIndex] = static_cast<int>(Paired.HostIndex);
  return Indexes;
}

using Indexes = std::vector<int>;

TEST(Matcher, TheSameTextNeedsNoEqualCode) {
  EXPECT_EQ(partnersOf({region(1, 9, 10), region(2, 9, 20)},
                       {region(2, 9, 21), region(1, 9, 11)}),
            Indexes({1, 0}));
}

TEST(Matcher, OneUseOfAMacroIsEvidence) {
  MatchKeys Alias = region(2, 9, 20);
  EXPECT_EQ(partnersOf({region(1, 8, 10)}, {Alias}), Indexes({0}));
  Alias.Place[MatchKeys::Use] = 2;
  EXPECT_EQ(partnersOf({region(1, 8, 10)}, {Alias}), Indexes({-1}));
}

TEST(Matcher, WhatIsLeftOfTwoListsIsNoPair) {
  EXPECT_EQ(partnersOf({region(1, 1, 10), region(1, 1, 20)},
                       {region(1, 1, 20), region(1, 1, 30)}),
            Indexes({1, -1}));
}

TEST(Matcher, ACountIsNoEvidence) {
  EXPECT_EQ(partnersOf({region(1, 5, 10), region(2, 6, 20)},
                       {region(3, 7, 30), region(4, 8, 40)}),
            Indexes({-1, -1}));
}

TEST(Matcher, OtherTemplateArgumentsNeedEqualCode) {
  MatchKeys Other = region(1, 1, 10);
  Other.Function.fill(2);
  Other.Function[MatchKeys::Template] = 1;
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

TEST(Matcher, LeavesNoSiteWithoutTheKernelThatClangWouldGiveIt) {
  std::mt19937 Random(2);
  unsigned ByLine = 0;
  for (int Round = 0; Round < 2000; ++Round) {
    std::vector<MatchKeys> Host(Random() % 6),
        Device(Host.size() + Random() % 2);
    for (std::vector<MatchKeys> *Side : {&Host, &Device})
      for (MatchKeys &Keys : *Side)
        Keys = region(Random() % 8, Random() % 8, 1 + Random() % 6);
    Matcher Pairing = matched(Host, Device);
    EXPECT_TRUE(Pairing.allMatched()) << Round;
    for (const Pair &Paired : Pairing.pairs()) {
      EXPECT_TRUE(!Paired.isByLineAlone() ||
                  Paired.HostIndex == Paired.DeviceIndex)
          << Round;
      ByLine += Paired.isByLineAlone();
    }
  }
  EXPECT_GT(ByLine, 1000U);
}

TEST(Matcher, ASiteThatTheDeviceLacksTakesNoOthersKernel) {
  EXPECT_FALSE(matched({region(1, 1, 10), region(2, 2, 20)}, {region(2, 2, 20)})
                   .isMatched(0));
}

TEST(Matcher, GivesEachGlobalOnce) {
  Matcher Pairing({region(0, 0, 0), region(0, 0, 0)});
  EXPECT_EQ(Pairing.matchGlobal(region(0, 0, 0)), 0U);
  EXPECT_EQ(Pairing.matchGlobal(region(5, 0, 0)), 1U);
  EXPECT_FALSE(Pairing.matchGlobal(region(0, 0, 0)));
  EXPECT_TRUE(Pairing.allMatched());
}
