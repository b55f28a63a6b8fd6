//===- Differences.cpp - Pair and compare the kernels of two builds -------===//

#include "report/Differences.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <cmath>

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

static double growthOf(double Old, double New) {
  return Old == 0 ? HUGE_VAL : (New - Old) * 100 / Old;
}

static bool isWorse(const ResourceChange &Left, const ResourceChange &Right) {
  return Left.Growth > Right.Growth;
}

static std::vector<ResourceChange> changesOf(const Resources &Old,
                                             const Resources &New) {
  std::vector<ResourceChange> Changes;
  for (auto [Key, From, To] : zip(Resources::Keys, Old.Figures, New.Figures))
    if (From && To && *From != *To)
      Changes.push_back({Key, *From, *To, growthOf(*From, *To)});
  if (auto From = Old.HasDynamicStack, To = New.HasDynamicStack;
      From && To && *From != *To)
    Changes.push_back({"dynamic_stack", *From, *To, growthOf(*From, *To)});
  if (!Old.Mode.empty() && !New.Mode.empty() && Old.Mode != New.Mode)
    Changes.push_back({"execution_mode", Old.Mode, New.Mode, 0});
  stable_sort(Changes, isWorse);
  return Changes;
}

static const Resources *figuresFor(const Kernel *Of,
                                   const std::string &Target) {
  if (!Of || !Of->Uses.count(Target))
    return nullptr;
  const Resources &Used = Of->Uses.at(Target);
  return Used.Figures[Resources::Registers] ? &Used : nullptr;
}

GrowthReport compareResources(ArrayRef<Difference> Pairs) {
  GrowthReport Report;
  for (const Difference &Pair : Pairs) {
    std::map<std::string, Resources> Targets;
    for (const Kernel *Side : {Pair.Old, Pair.New})
      if (Side)
        Targets.insert(Side->Uses.begin(), Side->Uses.end());
    for (const std::string &Target : make_first_range(Targets)) {
      const Resources *Old = figuresFor(Pair.Old, Target);
      const Resources *New = figuresFor(Pair.New, Target);
      ++(Old && New ? Report.Compared : Report.NotCompared);
      if (!Old || !New)
        continue;
      if (auto Changes = changesOf(*Old, *New); !Changes.empty())
        Report.Kernels.push_back({&Pair, Target, std::move(Changes)});
    }
  }
  // Of those that grew from zero, one that now spills is the worst.
  auto Rank = [](const ResourceChanges &Of) {
    const ResourceChange &Worst = Of.Changes.front();
    return std::pair(-Worst.Growth, find(Resources::Keys, Worst.What));
  };
  stable_sort(Report.Kernels, [&](const auto &Left, const auto &Right) {
    return Rank(Left) < Rank(Right);
  });
  return Report;
}

} // namespace ompnames::report
