//===- Matching.cpp - Pair the host's sites with the device's -------------===//

#include "pairing/Matching.h"
#include "ompnames/Hasher.h"
#include <cassert>

namespace ompnames {

using Key = MatchKeys;

static constexpr Evidence Everything = {Key::Declaration, Key::Text, true};

std::string Evidence::str() const {
  constexpr std::array<const char *, Key::FunctionKeys> Functions = {
      "declaration", "signature", "definition", "template", "symbol"};
  constexpr std::array<const char *, Key::PlaceKeys> Places = {
      "text", "macros", "position", "use", "line"};
  return std::string(Functions[Function]) + (Code ? ", " : " and ") +
         Places[Place] + (Code ? " and code" : "");
}

static uint64_t keyOf(const MatchKeys &Keys, Evidence By) {
  return hashOf(Keys.Function[By.Function], Keys.Place[By.Place],
                By.Code ? Keys.Code : 0);
}

Matcher::Matcher(std::vector<MatchKeys> HostKeys)
    : Host(std::move(HostKeys)), HostMatched(Host.size()),
      Unmatched(Host.size()), Exact(indexOf(Host, Everything)) {}

Matcher::Index Matcher::indexOf(llvm::ArrayRef<MatchKeys> Side, Evidence By) {
  Index Groups(Side.size());
  for (size_t I = 0; I < Side.size(); ++I)
    Groups[keyOf(Side[I], By)].Sites.push_back(I);
  return Groups;
}

std::optional<size_t> Matcher::firstFree(Index &OnHost, const MatchKeys &Keys,
                                         Evidence By) {
  auto Found = OnHost.find(keyOf(Keys, By));
  if (Found == OnHost.end())
    return std::nullopt;
  for (Group &Equal = Found->second; Equal.Next < Equal.Sites.size();)
    if (size_t Site = Equal.Sites[Equal.Next++]; !HostMatched[Site])
      return Site;
  return std::nullopt;
}

void Matcher::take(size_t HostIndex) {
  assert(!HostMatched[HostIndex] && "a site has one partner");
  HostMatched[HostIndex] = true;
  --Unmatched;
}

void Matcher::pair(size_t HostIndex, size_t DeviceIndex, Evidence Reason) {
  take(HostIndex);
  DeviceMatched[DeviceIndex] = true;
  Reason.Code &= Host[HostIndex].Code != 0;
  Pairs.push_back({HostIndex, DeviceIndex, Reason});
}

void Matcher::pairWithFirst(Index &OnHost, size_t DeviceIndex, Evidence By) {
  if (DeviceMatched[DeviceIndex])
    return;
  if (auto Site = firstFree(OnHost, Device[DeviceIndex], By))
    pair(*Site, DeviceIndex, By);
}

void Matcher::addRegion(const MatchKeys &Keys, bool AtOnce) {
  Device.push_back(Keys);
  DeviceMatched.push_back(false);
  if (AtOnce)
    pairWithFirst(Exact, Device.size() - 1, Everything);
}

std::optional<size_t> Matcher::matchGlobal(const MatchKeys &Keys) {
  std::optional<size_t> Site = firstFree(Exact, Keys, Everything);
  for (Key::FunctionKey Function : {Key::Signature, Key::Definition}) {
    if (Site)
      break;
    Evidence By = {Function, Key::Macros, false};
    if (Loose[Function].empty())
      Loose[Function] = indexOf(Host, By);
    Site = firstFree(Loose[Function], Keys, By);
  }
  if (Site)
    take(*Site);
  return Site;
}

std::vector<size_t> Matcher::unmatchedRegions() const {
  std::vector<size_t> Regions;
  for (size_t I = 0; I < Device.size(); ++I)
    if (!DeviceMatched[I])
      Regions.push_back(I);
  return Regions;
}

/// A group includes the sites that are already paired, so that what is left of
/// two lists of rows is not taken for one region.
void Matcher::forEachGroup(Evidence By,
                           llvm::function_ref<void(Sites, Sites)> Visit) {
  if (allMatched())
    return;
  Index OnHost = indexOf(Host, By);
  for (auto &[Shared, Regions] : indexOf(Device, By)) {
    if (By.Function == Key::Symbol)
      sortByLambdas(OnHost[Shared], Regions);
    Visit(OnHost[Shared].Sites, Regions.Sites);
  }
}

/// Clang pairs by the lambdas' numbers, and not by the order of instantiation.
void Matcher::sortByLambdas(Group &OnHost, Group &OnDevice) {
  auto IsFree = [&](size_t Site) { return !HostMatched[Site]; };
  if (!ParentOnDevice || llvm::count_if(OnHost.Sites, IsFree) < 2 ||
      llvm::any_of(OnHost.Sites,
                   [&](size_t Site) { return Host[Site].Parent.empty(); }))
    return;
  for (size_t Region : OnDevice.Sites)
    Device[Region].Parent = ParentOnDevice(Region);
  for (auto [Sorted, Side] :
       {std::pair(&OnHost, &Host), std::pair(&OnDevice, &Device)})
    llvm::stable_sort(Sorted->Sites,
                      [&, Side = Side](size_t Left, size_t Right) {
                        return llvm::StringRef((*Side)[Left].Parent)
                                   .compare_numeric((*Side)[Right].Parent) < 0;
                      });
}

/// Clang knows a fragment by its file, though another may be in its place.
void Matcher::matchFragments(Key::FunctionKey Function) {
  Evidence By = {Function, Key::Text, false};
  Evidence InPlace = {By.Function, Key::Position, false};
  Index Places = allMatched() ? Index() : indexOf(Device, InPlace);
  std::unordered_map<uint64_t, std::array<Group, 2>> Fragments;
  for (const std::vector<MatchKeys> *Side : {&Host, &Device})
    for (size_t I = 0; I < Side->size(); ++I)
      if (const MatchKeys &Keys = (*Side)[I]; Keys.Fragment)
        Fragments[hashOf(Keys.Function[By.Function], Keys.Fragment, Keys.Code)]
                 [Side == &Device]
                     .Sites.push_back(I);
  for (const auto &[OnHost, OnDevice] : llvm::make_second_range(Fragments))
    if (OnHost.Sites.size() == 1 && OnDevice.Sites.size() == 1 &&
        !HostMatched[OnHost.Sites[0]] && !DeviceMatched[OnDevice.Sites[0]] &&
        Places.count(keyOf(Host[OnHost.Sites[0]], InPlace)))
      pair(OnHost.Sites[0], OnDevice.Sites[0], By);
}

void Matcher::matchByCode() {
  Evidence By = {Key::Template, Key::Position, true};
  Index OnHost = allMatched() ? Index() : indexOf(Host, By);
  for (size_t I = 0; I < Device.size(); ++I)
    if (Device[I].Code)
      pairWithFirst(OnHost, I, By);
}

void Matcher::matchByText(Evidence By) {
  // One use of a macro may make several regions. But if the same macros lead to
  // two of them with other arguments, those are other rows of a list.
  auto MayBeOneOfMany = [&](size_t Site, size_t Region) {
    return By.Place == Key::Use &&
           (Host[Site].MacroNames != Device[Region].MacroNames ||
            Host[Site].MacroUses == Device[Region].MacroUses);
  };
  forEachGroup(By, [&](Sites OnHost, Sites OnDevice) {
    if (OnHost.size() != OnDevice.size())
      return;
    for (auto [Site, Region] : llvm::zip(OnHost, OnDevice))
      if (!HostMatched[Site] && !DeviceMatched[Region] &&
          (OnHost.size() == 1 || MayBeOneOfMany(Site, Region)))
        pair(Site, Region, By);
  });
}

/// Clang counts the regions of a line, and the lambdas of a function, in order.
void Matcher::matchAsClangWould() {
  Evidence By = {Key::Symbol, Key::Line, false};
  forEachGroup(By, [&](Sites AllOnHost, Sites OnDevice) {
    auto OnHost = llvm::to_vector<2>(AllOnHost);
    if (OnHost.size() > OnDevice.size())
      llvm::erase_if(OnHost,
                     [&](size_t Site) { return !Host[Site].IsLaunched; });
    // A region that is another site's partner may serve this one too, unless
    // the count shows that the device lacks one.
    for (auto [Site, Region] : llvm::zip(OnHost, OnDevice))
      if (!HostMatched[Site] &&
          (!DeviceMatched[Region] || OnHost.size() <= OnDevice.size()))
        pair(Site, Region, By);
  });
}

void Matcher::matchRest(std::function<std::string(size_t)> ParentOf) {
  ParentOnDevice = std::move(ParentOf);
  size_t Earlier = Pairs.size();
  for (size_t I = 0; I < Device.size(); ++I)
    pairWithFirst(Exact, I, Everything);
  matchFragments(Key::Signature);
  matchFragments(Key::Symbol);
  matchByText({Key::Signature, Key::Text, false});
  matchByText({Key::Definition, Key::Macros, false});
  matchByCode();
  matchByText({Key::Definition, Key::Use, false});
  matchByText({Key::Symbol, Key::Use, false});
  matchAsClangWould();
  std::sort(Pairs.begin() + Earlier, Pairs.end(),
            [](const Pair &Left, const Pair &Right) {
              return std::tie(Left.DeviceIndex, Left.HostIndex) <
                     std::tie(Right.DeviceIndex, Right.HostIndex);
            });
}

} // namespace ompnames
