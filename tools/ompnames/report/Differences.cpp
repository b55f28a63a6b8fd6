//===- Differences.cpp - Pair the kernels of two builds -------------------===//

#include "report/Differences.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ompnames::report {

namespace {

enum KeyPart : unsigned {
  ByName = 1 << 0,
  ByIdentity = 1 << 1,
  ByCode = 1 << 2,
  ByFunction = 1 << 3,
  ByTitle = 1 << 4,
  /// The last paired kernel before it in its function.
  ByNeighbour = 1 << 5,
  ByParent = 1 << 6,
  ByLine = 1 << 7,
  ByRoute = 1 << 8,
  ByCaptures = 1 << 9,
  /// The name of the file that its author wrote it in.
  ByFile = 1 << 10,
  /// And the line there.
  ByPlace = 1 << 11,
  ByMovableCode = 1 << 12,
  OnlyTitled = 1 << 13,
  /// Nothing in the key speaks for the function or the code.
  IsWeak = 1 << 14,
};

constexpr unsigned DetailedKeys[] = {ByIdentity | ByCode,
                                     ByIdentity | ByCaptures | ByNeighbour,
                                     ByIdentity | ByCaptures,
                                     ByIdentity | ByNeighbour,
                                     ByIdentity,
                                     ByFunction | ByCode,
                                     ByTitle | ByMovableCode | ByFile,
                                     ByTitle | ByMovableCode,
                                     ByFunction | ByTitle | ByNeighbour,
                                     ByTitle | ByFile | OnlyTitled | IsWeak,
                                     ByTitle | ByCaptures | ByFile | ByPlace |
                                         IsWeak};

/// For where one side is from stock Clang or GCC, or has no details.
constexpr unsigned PlainKeys[] = {ByName, ByParent | ByLine | ByRoute,
                                  ByParent | ByLine, ByParent};

constexpr size_t Unpaired = SIZE_MAX;

struct Build {
  ArrayRef<Kernel> Kernels;
  /// For each, the index of its pair in the old build.
  std::vector<size_t> Pairs = std::vector<size_t>(Kernels.size(), Unpaired);
  std::vector<bool> Guesses = std::vector<bool>(Kernels.size());
};

enum class Among { Detailed, Plain, All };

} // namespace

static std::string keyOf(const Kernel &Listed, unsigned Parts,
                         size_t Neighbour) {
  std::string Key;
  auto Add = [&](KeyPart Part, const Twine &Text) {
    if (Parts & Part)
      (Key += Text.str()) += '\0';
  };
  Add(ByName, Listed.Name);
  // What follows the dot is only the order.
  Add(ByIdentity, StringRef(Listed.Identity).split('.').first);
  Add(ByCode, Listed.Code);
  Add(ByMovableCode,
      Listed.MovableCode.empty() ? Listed.Code : Listed.MovableCode);
  Add(ByFunction, Listed.Function);
  Add(ByTitle, Listed.Title);
  Add(ByNeighbour, Twine(Neighbour));
  Add(ByCaptures, Listed.Captures);
  Add(ByFile, sys::path::filename(Listed.Source.File));
  Add(ByPlace, Twine(Listed.Source.Line));
  Add(ByParent, Listed.ParentSymbol);
  Add(ByLine, Twine(Listed.Site.Line));
  Add(ByRoute, sys::path::filename(Listed.Site.File) + " " + Listed.Route);
  return Key;
}

/// The unpaired kernels under each key, in order.
static StringMap<SmallVector<size_t, 1>>
groupsOf(const Build &Side, Among Wanted, unsigned Parts) {
  StringMap<SmallVector<size_t, 1>> Groups;
  StringMap<size_t> Neighbours;
  for (size_t Index = 0; Index != Side.Kernels.size(); ++Index) {
    const Kernel &Listed = Side.Kernels[Index];
    size_t Neighbour = 0;
    if (Parts & ByNeighbour) {
      size_t &Last = Neighbours[Listed.Function];
      Neighbour = Last =
          Side.Pairs[Index] == Unpaired ? Last : Side.Pairs[Index] + 1;
    }
    if (Side.Pairs[Index] == Unpaired &&
        (Wanted == Among::All ||
         Listed.Code.empty() == (Wanted == Among::Plain)) &&
        !(Parts & OnlyTitled && Listed.Title.empty()))
      Groups[keyOf(Listed, Parts, Neighbour)].push_back(Index);
  }
  return Groups;
}

static void pairBy(unsigned Parts, Build &Old, Among InOld, Build &New,
                   Among InNew) {
  auto Before = groupsOf(Old, InOld, Parts);
  if (Before.empty())
    return;
  for (const auto &After : groupsOf(New, InNew, Parts))
    if (auto Earlier = Before.find(After.first()); Earlier != Before.end())
      for (auto [From, To] : zip(Earlier->second, After.second)) {
        Old.Pairs[From] = New.Pairs[To] = From;
        // Among one function's kernels of equal code, any choice will do.
        bool AreAlike = Parts & ByCode && Parts & (ByIdentity | ByFunction);
        bool IsByOrder = Earlier->second.size() + After.second.size() > 2;
        New.Guesses[To] = Parts & IsWeak || (IsByOrder && !AreAlike);
      }
}

static Difference compare(const Kernel &Old, const Kernel &New) {
  auto Compiler = [](StringRef Code) { return Code.split('-').first; };
  bool HasSameCode =
      Old.Code == New.Code ||
      (!Old.MovableCode.empty() && Old.MovableCode == New.MovableCode);
  bool IsCompared = !Old.Code.empty() &&
                    Compiler(Old.Code) == Compiler(New.Code) &&
                    (HasSameCode || Old.Scheme == New.Scheme);
  // A build without details knows only the site.
  bool Stayed =
      Old.Name == New.Name &&
      (Old.Code.empty() || New.Code.empty() ||
       (Old.Source.Line == New.Source.Line && Old.Title == New.Title));
  return {IsCompared && !HasSameCode ? Change::Changed
          : Stayed                   ? Change::None
                                     : Change::Moved,
          &Old, &New, IsCompared};
}

std::vector<Difference> compareBuilds(ArrayRef<Kernel> OldKernels,
                                      ArrayRef<Kernel> NewKernels) {
  Build Old{OldKernels}, New{NewKernels};
  for (unsigned Parts : DetailedKeys)
    pairBy(Parts, Old, Among::Detailed, New, Among::Detailed);
  for (unsigned Parts : PlainKeys) {
    pairBy(Parts, Old, Among::Plain, New, Among::All);
    pairBy(Parts, Old, Among::All, New, Among::Plain);
  }

  std::vector<Difference> Differences;
  for (auto [Listed, Pair] : zip(NewKernels, New.Pairs)) {
    Differences.push_back(
        Pair == Unpaired ? Difference{Change::Added, nullptr, &Listed, false}
                         : compare(OldKernels[Pair], Listed));
    Differences.back().IsGuess = New.Guesses[Differences.size() - 1];
  }
  for (auto [Listed, Pair] : zip(OldKernels, Old.Pairs))
    if (Pair == Unpaired)
      Differences.push_back({Change::Removed, &Listed, nullptr, false});
  return Differences;
}

} // namespace ompnames::report
