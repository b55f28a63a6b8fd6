//===- Growth.cpp - What changed in the kernels' resources ----------------===//

#include "report/Growth.h"
#include <cmath>

using namespace llvm;

namespace ompnames::report {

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
  if (!Of)
    return nullptr;
  auto Found = Of->Uses.find(Target);
  return Found != Of->Uses.end() && Found->second.Figures[Resources::Registers]
             ? &Found->second
             : nullptr;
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
