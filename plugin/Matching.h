//===- Matching.h - Pair the host's sites with the device's ---------------===//
//
// The two compiles may see one function under different signatures, and one
// region through different macros. Each site therefore has several keys, from
// strict to loose. A pair is made only when a key fits exactly one unpaired
// site on each side: a site left over is reported, where a guess could run the
// wrong kernel.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_MATCHING_H
#define OMPNAMES_PLUGIN_MATCHING_H

#include "Site.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <unordered_map>

namespace ompnames {

class Matcher {
public:
  explicit Matcher(std::vector<MatchKeys> HostKeys);

  /// Pairs one device site by its strictest key, which needs no knowledge of
  /// the sites still to be parsed. Returns the index of the host's site.
  std::optional<size_t> matchExactly(const MatchKeys &Device);

  /// Pairs the remaining device sites by all keys.
  std::vector<std::optional<size_t>>
  matchRest(llvm::ArrayRef<MatchKeys> Device);

  bool isMatched(size_t HostIndex) const { return Matched[HostIndex]; }
  bool allMatched() const { return Unmatched == 0; }

private:
  /// A key's site; empty if several have that key.
  using Index = std::unordered_map<uint64_t, std::optional<size_t>>;

  Index indexUnmatchedHost(size_t Function, size_t Place) const;
  std::optional<size_t> take(const Index &Candidates, uint64_t Key);

  std::vector<MatchKeys> Host;
  std::vector<bool> Matched;
  size_t Unmatched;
  Index Exact;
};

} // namespace ompnames

#endif
