//===- Matching.cpp - Pair the host's sites with the device's -------------===//

#include "Matching.h"
#include "Hasher.h"

namespace ompnames {

static uint64_t keyAt(const MatchKeys &Keys, size_t Function, size_t Place) {
  return hashOf(Keys.Function[Function], Keys.Place[Place]);
}

template <typename Index>
static void addToIndex(Index &Sites, uint64_t Key, size_t SiteIndex) {
  auto [Slot, IsNew] = Sites.try_emplace(Key, SiteIndex);
  if (!IsNew)
    Slot->second.reset();
}

Matcher::Matcher(std::vector<MatchKeys> HostKeys)
    : Host(std::move(HostKeys)), Matched(Host.size()), Unmatched(Host.size()),
      Exact(indexUnmatchedHost(0, 0)) {}

Matcher::Index Matcher::indexUnmatchedHost(size_t Function,
                                           size_t Place) const {
  Index Sites;
  for (size_t I = 0; I < Host.size(); ++I)
    if (!Matched[I])
      addToIndex(Sites, keyAt(Host[I], Function, Place), I);
  return Sites;
}

std::optional<size_t> Matcher::take(const Index &Candidates, uint64_t Key) {
  auto Found = Candidates.find(Key);
  if (Found == Candidates.end() || !Found->second || Matched[*Found->second])
    return std::nullopt;
  Matched[*Found->second] = true;
  --Unmatched;
  return Found->second;
}

std::optional<size_t> Matcher::matchExactly(const MatchKeys &Device) {
  return take(Exact, keyAt(Device, 0, 0));
}

std::vector<std::optional<size_t>>
Matcher::matchRest(llvm::ArrayRef<MatchKeys> Device) {
  std::vector<std::optional<size_t>> Partners(Device.size());
  constexpr size_t Places = MatchKeys().Place.size();
  constexpr size_t Rounds = MatchKeys().Function.size() * Places;
  for (size_t Round = 0; Round < Rounds && !allMatched(); ++Round) {
    size_t Function = Round / Places;
    size_t Place = Round % Places;
    Index HostSites = indexUnmatchedHost(Function, Place);
    Index DeviceSites;
    for (size_t I = 0; I < Device.size(); ++I)
      if (!Partners[I])
        addToIndex(DeviceSites, keyAt(Device[I], Function, Place), I);
    for (const auto &[Key, Only] : DeviceSites)
      if (Only)
        Partners[*Only] = take(HostSites, Key);
  }
  return Partners;
}

} // namespace ompnames
