//===- Growth.h - What changed in the kernels' resources ------------------===//

#ifndef OMPNAMES_TOOL_REPORT_GROWTH_H
#define OMPNAMES_TOOL_REPORT_GROWTH_H

#include "report/Differences.h"
#include "llvm/Support/JSON.h"

namespace ompnames::report {

struct ResourceChange {
  /// As JSON calls it.
  llvm::StringRef What;
  llvm::json::Value Old, New;
  /// In percent: infinite from zero, and 0 for a mode.
  double Growth;
};

/// Of one kernel on one target.
struct ResourceChanges {
  const Difference *Pair;
  std::string Target;
  /// The worst first; never empty.
  std::vector<ResourceChange> Changes;
};

struct GrowthReport {
  /// The worst first.
  std::vector<ResourceChanges> Kernels;
  /// These count each kernel once for each target.
  size_t Compared = 0, NotCompared = 0;
};

GrowthReport compareResources(llvm::ArrayRef<Difference> Pairs);

} // namespace ompnames::report

#endif
