//===- Differences.h - Pair the kernels of two builds ---------------------===//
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

} // namespace ompnames::report

#endif
