//===- Matching.h - Pair the host's sites with the device's ---------------===//
//
// The two compiles may see one region through different macros, or different
// regions in one place:
//
//   #ifdef __NVPTX__
//   #define ROWS(X) X(2) X(4)
//   #else
//   #define ROWS(X) X(1) X(2)      // only X(2) has a partner
//   #endif
//
// So a pair needs evidence: equal code in one place, or the same source text.
// Order decides only among sites that agree in that. A site left over is
// reported, where a guess could run the wrong kernel. docs/sides.md has the
// rounds as a table.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_MATCHING_H
#define OMPNAMES_PLUGIN_MATCHING_H

#include "MatchKeys.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <unordered_map>

namespace ompnames {

/// The keys in which two sites agree.
struct Evidence {
  MatchKeys::FunctionKey Function;
  MatchKeys::PlaceKey Place;
  bool Code;

  /// As in "signature, text and code".
  std::string str() const;
};

struct Partner {
  size_t HostIndex;
  Evidence Reason;
};

class Matcher {
public:
  explicit Matcher(std::vector<MatchKeys> HostKeys);

  /// Pairs a region that agrees in everything, which needs no knowledge of the
  /// regions still to be parsed.
  std::optional<Partner> matchExactly(const MatchKeys &Device);

  /// A variable or function can't wait: Clang names it at once.
  std::optional<Partner> matchGlobal(const MatchKeys &Device);

  /// Takes all of the device's regions, and fills in the missing \p Partners.
  void matchRest(llvm::ArrayRef<MatchKeys> Device,
                 llvm::MutableArrayRef<std::optional<Partner>> Partners);

  bool isMatched(size_t HostIndex) const { return Matched[HostIndex]; }
  bool allMatched() const { return Unmatched == 0; }

private:
  /// The host's sites that have one key.
  struct Group {
    llvm::SmallVector<size_t, 1> Sites;
    /// Those before this one are matched.
    size_t Next = 0;
  };
  using Index = std::unordered_map<uint64_t, Group>;

  Index indexHost(Evidence By) const;
  Partner take(size_t HostIndex, Evidence Reason);
  std::optional<Partner> takeFirst(Index &Sites, const MatchKeys &Device,
                                   Evidence By);
  void matchByText(Evidence By, llvm::ArrayRef<MatchKeys> Device,
                   llvm::MutableArrayRef<std::optional<Partner>> Partners);

  std::vector<MatchKeys> Host;
  std::vector<bool> Matched;
  size_t Unmatched;
  Index Exact;
  /// Made when a global first needs them.
  std::array<Index, MatchKeys::FunctionKeys> Loose;
};

} // namespace ompnames

#endif
