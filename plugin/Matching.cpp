//===- Matching.cpp - Pair the host's sites with the device's -------------===//

#include "Matching.h"
#include "Hasher.h"
#include <cassert>

namespace ompnames {

using Key = MatchKeys;

static constexpr Evidence Everything = {Key::Declaration, Key::Text, true};

std::string Evidence::str() const {
  constexpr std::array<const char *, Key::FunctionKeys> Functions = {
      "declaration", "signature", "lambdas",
      "definition",  "instance",  "template"};
  constexpr std::array<const char *, Key::PlaceKeys> Places = {
      "text", "macros", "statement", "position"};
  return std::string(Functions[Function]) + (Code ? ", " : " and ") +
         Places[Place] + (Code ? " and code" : "");
}

static uint64_t keyOf(const MatchKeys &Keys, Evidence By) {
  return hashOf(Keys.Function[By.Function], Keys.Place[By.Place],
                By.Code ? Keys.Code : 0);
}

Matcher::Matcher(std::vector<MatchKeys> HostKeys)
    : Host(std::move(HostKeys)), Matched(Host.size()), Unmatched(Host.size()),
      Exact(indexHost(Everything)) {}

Matcher::Index Matcher::indexHost(Evidence By) const {
  Index Sites(Host.size());
  for (size_t I = 0; I < Host.size(); ++I)
    Sites[keyOf(Host[I], By)].Sites.push_back(I);
  return Sites;
}

Partner Matcher::take(size_t HostIndex, Evidence Reason) {
  assert(!Matched[HostIndex] && "a site has one partner");
  Matched[HostIndex] = true;
  --Unmatched;
  Reason.Code &= Host[HostIndex].Code != 0;
  return {HostIndex, Reason};
}

std::optional<Partner> Matcher::takeFirst(Index &Sites, const MatchKeys &Device,
                                          Evidence By) {
  auto Found = Sites.find(keyOf(Device, By));
  if (Found == Sites.end())
    return std::nullopt;
  for (Group &Equal = Found->second; Equal.Next < Equal.Sites.size();)
    if (size_t Site = Equal.Sites[Equal.Next++]; !Matched[Site])
      return take(Site, By);
  return std::nullopt;
}

std::optional<Partner> Matcher::matchExactly(const MatchKeys &Device) {
  return takeFirst(Exact, Device, Everything);
}

std::optional<Partner> Matcher::matchGlobal(const MatchKeys &Device) {
  std::optional<Partner> Found = matchExactly(Device);
  for (Key::FunctionKey Function : {Key::Signature, Key::Definition}) {
    if (Found)
      break;
    Evidence By = {Function, Key::Macros, false};
    if (Loose[Function].empty())
      Loose[Function] = indexHost(By);
    Found = takeFirst(Loose[Function], Device, By);
  }
  return Found;
}

/// Sites that are already paired still count, so that what is left of two lists
/// of rows is not taken for one region.
void Matcher::matchByText(
    Evidence By, llvm::ArrayRef<MatchKeys> Device,
    llvm::MutableArrayRef<std::optional<Partner>> Partners) {
  // One text stands for several regions only where a pack or `#line` repeats
  // it.
  bool MayRepeat = By.Place == Key::Text && By.Function <= Key::Signature;
  Index OnHost = indexHost(By), OnDevice;
  for (size_t I = 0; I < Device.size(); ++I)
    OnDevice[keyOf(Device[I], By)].Sites.push_back(I);
  for (const auto &[Shared, Regions] : OnDevice) {
    llvm::ArrayRef<size_t> Others = OnHost[Shared].Sites;
    if (Others.size() != Regions.Sites.size() ||
        (Others.size() > 1 && !MayRepeat))
      continue;
    for (auto [Region, Other] : llvm::zip(Regions.Sites, Others))
      if (!Partners[Region] && !Matched[Other])
        Partners[Region] = take(Other, By);
  }
}

void Matcher::matchRest(
    llvm::ArrayRef<MatchKeys> Device,
    llvm::MutableArrayRef<std::optional<Partner>> Partners) {
  auto MatchByCode = [&](Key::FunctionKey Function) {
    Evidence By = {Function, Key::Position, true};
    Index OnHost = allMatched() ? Index() : indexHost(By);
    for (size_t I = 0; I < Device.size(); ++I)
      if (!Partners[I] && Device[I].Code)
        Partners[I] = takeFirst(OnHost, Device[I], By);
  };
  for (size_t I = 0; I < Device.size(); ++I)
    if (!Partners[I])
      Partners[I] = matchExactly(Device[I]);
  MatchByCode(Key::Instance);
  for (Key::FunctionKey Function :
       {Key::Declaration, Key::Signature, Key::Lambdas, Key::Definition})
    for (Key::PlaceKey Place : {Key::Text, Key::Macros, Key::Statement})
      if (!allMatched())
        matchByText({Function, Place, false}, Device, Partners);
  MatchByCode(Key::Template);
}

} // namespace ompnames
