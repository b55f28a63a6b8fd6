#include "naming/Scheme.h"
#include <gtest/gtest.h>

namespace ompnames {
namespace {

using Origin = UnitId::Origin;

/// All that goes into one name.
struct Recipe {
  UnitId Unit = {Origin::Symbol, "first", "given.c", "/full/given.c"};
  std::string Parent = "parent";
  std::string StrongUser = "user";
  NameInputs Site = {Sharing::Unique, 11, 12, 0, {13, 0}, 14, "", ""};
  /// Another site of the unit.
  NameInputs Neighbour = {Sharing::Unique, 21, 22, 0, {23, 0}, 24, "", ""};

  Scheme scheme() const { return {Unit, {&Site, &Neighbour}}; }
  uint64_t hash() const { return scheme().nextHash(Parent, Site, StrongUser); }
};

struct Input {
  char Letter;
  void (*Change)(Recipe &);
};

constexpr Input Inputs[] = {
    {'P', [](Recipe &Each) { Each.Parent += "2"; }},
    {'S', [](Recipe &Each) { Each.Site.Symbol += "2"; }},
    {'K', [](Recipe &Each) { ++Each.Site.SiteKey; }},
    {'O', [](Recipe &Each) { ++Each.Site.Ordinal; }},
    {'C', [](Recipe &Each) { ++Each.Site.Code.Hash; }},
    {'H', [](Recipe &Each) { ++Each.Site.Header; }},
    {'W', [](Recipe &Each) { ++Each.Site.Owner; }},
    {'L', [](Recipe &Each) { Each.Site.Shown += "2"; }},
    {'U', [](Recipe &Each) { Each.StrongUser += "2"; }},
    {'T', [](Recipe &Each) { Each.Unit.Text += "2"; }},
    {'G', [](Recipe &Each) { Each.Unit.GivenPath += "2"; }},
    {'F', [](Recipe &Each) { Each.Unit.FullPath += "2"; }},
    {'N', [](Recipe &Each) { ++Each.Neighbour.Code.Hash; }},
};

struct Pinned {
  Sharing Share;
  unsigned Reaches;
  Origin From;
  /// The letters of the inputs that change the name.
  const char *DependsOn;
  uint64_t Hash;
};

constexpr unsigned State = CodeFacts::UnitState;
constexpr unsigned Common = CodeFacts::OtherState;
constexpr unsigned Path = CodeFacts::FileName;

constexpr Pinned Names[] = {
    {Sharing::UnitLocal, Common, Origin::Symbol, "PSKCU", 0x1c04e677c4c93485},
    {Sharing::Unique, 0, Origin::Symbol, "PSKC", 0x7bdad37bc94cfb3c},
    {Sharing::Unique, State, Origin::Symbol, "PSKCWTN", 0x2277d798a428abac},
    {Sharing::Shared, 0, Origin::Symbol, "PSKC", 0x7bdad37bc94cfb3c},
    {Sharing::Shared, Path, Origin::Source, "PSKC", 0x7bdad37bc94cfb3c},
    {Sharing::Shared, State, Origin::Option, "PSKCWTN", 0xc613a158123202d4},
    {Sharing::UnitLocal, 0, Origin::Symbol, "PSKCU", 0x1c04e677c4c93485},
    {Sharing::UnitLocal, 0, Origin::Option, "PSKCT", 0x62ad8827761809c4},
    {Sharing::UnitLocal, 0, Origin::Source, "PSKCT", 0x0255d503b984c58d},
    {Sharing::UnitLocal, Path, Origin::Source, "PSKCTG", 0x69b0bb737f4aa5ae},
    {Sharing::UnitLocal, State, Origin::Source, "PSKCWTFN", 0x95dc54ab9615fbe5},
};

TEST(Scheme, PinsEachInput) {
  for (const Pinned &Name : Names) {
    SCOPED_TRACE(&Name - Names);
    Recipe Base;
    Base.Site.Share = Name.Share;
    Base.Site.Code.Reaches = Base.Neighbour.Code.Reaches = Name.Reaches;
    Base.Unit.From = Name.From;
    EXPECT_EQ(Base.hash(), Name.Hash);
    std::string Matter;
    for (const Input &Each : Inputs) {
      Recipe Changed = Base;
      Each.Change(Changed);
      if (Changed.hash() != Base.hash())
        Matter += Each.Letter;
    }
    EXPECT_EQ(Matter, Name.DependsOn);
  }
}

TEST(Scheme, CountsEqualSites) {
  Recipe Each;
  Scheme Unit = Each.scheme();
  EXPECT_EQ(Unit.nextHash(Each.Parent, Each.Site, ""), Each.hash());
  EXPECT_EQ(Unit.nextHash(Each.Parent, Each.Site, ""), 0x719ca45b761601f6U);
  EXPECT_EQ(Unit.nextHash(Each.Parent, Each.Site, ""), 0x43f97ea7e6de361eU);
}

TEST(Scheme, PinsTheNamesOfVariablesAndTables) {
  EXPECT_EQ(Recipe().scheme().unitHash(), 0x06d6fb199738ca05U);
  EXPECT_EQ(hashOfVirtualTable(1, "_ZTV5Shape"), 0xdcd7b0cfaab3fb18U);
}

} // namespace
} // namespace ompnames
