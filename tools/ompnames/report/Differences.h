//===- Differences.h - Pair and compare the kernels of two builds ---------===//
//
// No one key pairs kernels that have no title:
//
//   forall(A);            forall(N);     // new, and writes what B does
//   forall(B);            forall(A);
//                         forall(B');    // edited
//
// So kernels pair by a series of keys, from strict to loose. A has its code;
// B' then has the same paired kernel before it as B, and N is left over.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_REPORT_DIFFERENCES_H
#define OMPNAMES_TOOL_REPORT_DIFFERENCES_H

#include "report/Baseline.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace ompnames::report {

enum class Change { None, Moved, Changed, Added, Removed };

struct Difference {
  Change Kind;
  /// One is null if the kernel was added or removed.
  const Kernel *Old;
  const Kernel *New;
  /// Whether both have a hash of their code, from one Clang major.
  bool IsCodeCompared;
  /// Whether only their order, or a weak sign, makes the two a pair.
  bool IsGuess = false;
};

/// One for each kernel of \p New in order, and then those that were removed.
std::vector<Difference> compareBuilds(llvm::ArrayRef<Kernel> Old,
                                      llvm::ArrayRef<Kernel> New);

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

/// What changed in the resources of the paired kernels.
GrowthReport compareResources(llvm::ArrayRef<Difference> Pairs);

} // namespace ompnames::report

#endif
