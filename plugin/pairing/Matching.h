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
// So evidence comes first: equal code in one place, or the same source text.
// Where that runs out, a region gets the partner that stock Clang would give
// it. docs/internals/sides.md has the rounds as a table.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_PAIRING_MATCHING_H
#define OMPNAMES_PLUGIN_PAIRING_MATCHING_H

#include "core/Site.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>
#include <optional>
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

struct Pair {
  size_t HostIndex;
  /// Among the regions that the matcher was given.
  size_t DeviceIndex;
  Evidence Reason;

  /// Whether nothing but Clang's own key speaks for it.
  bool isByLineAlone() const { return Reason.Place == MatchKeys::Line; }
};

class Matcher {
public:
  explicit Matcher(std::vector<MatchKeys> HostKeys);

  /// Takes the device's next region. With \p AtOnce, pairs it if a site agrees
  /// in everything, which needs no knowledge of the regions still to be parsed.
  void addRegion(const MatchKeys &Keys, bool AtOnce);

  /// A variable or function can't wait: Clang names it at once. Returns the
  /// index of the host's site.
  std::optional<size_t> matchGlobal(const MatchKeys &Keys);

  /// For when all regions have been added. \p ParentOf gives the symbol that
  /// stock Clang would give the parent of one.
  void matchRest(std::function<std::string(size_t)> ParentOf = {});

  /// A host's site has one partner at most, but a device's region may have two.
  llvm::ArrayRef<Pair> pairs() const { return Pairs; }
  const MatchKeys &keysOfRegion(size_t Index) const { return Device[Index]; }
  std::vector<size_t> unmatchedRegions() const;
  bool isMatched(size_t HostIndex) const { return HostMatched[HostIndex]; }
  bool allMatched() const { return Unmatched == 0; }

private:
  /// The sites of one side that have one key.
  struct Group {
    llvm::SmallVector<size_t, 1> Sites;
    /// Those before this one are matched.
    size_t Next = 0;
  };
  using Index = std::unordered_map<uint64_t, Group>;
  using Sites = llvm::ArrayRef<size_t>;

  static Index indexOf(llvm::ArrayRef<MatchKeys> Side, Evidence By);
  std::optional<size_t> firstFree(Index &OnHost, const MatchKeys &Keys,
                                  Evidence By);
  void take(size_t HostIndex);
  void pair(size_t HostIndex, size_t DeviceIndex, Evidence Reason);
  void pairWithFirst(Index &OnHost, size_t DeviceIndex, Evidence By);
  void
  forEachGroup(Evidence By,
               llvm::function_ref<void(Sites OnHost, Sites OnDevice)> Visit);
  void sortByLambdas(Group &OnHost, Group &OnDevice);
  void matchFragments(MatchKeys::FunctionKey Function);
  void matchByCode();
  void matchByText(Evidence By);
  void matchAsClangWould();

  std::vector<MatchKeys> Host, Device;
  std::vector<bool> HostMatched, DeviceMatched;
  size_t Unmatched;
  std::vector<Pair> Pairs;
  std::function<std::string(size_t)> ParentOnDevice;
  Index Exact;
  /// Made when a global first needs them.
  std::array<Index, MatchKeys::FunctionKeys> Loose;
};

} // namespace ompnames

#endif
