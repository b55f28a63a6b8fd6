//===- Warnings.h - The names by which users allow warnings ---------------===//

#ifndef OMPNAMES_PLUGIN_CORE_WARNINGS_H
#define OMPNAMES_PLUGIN_CORE_WARNINGS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ompnames {

/// Each is one bit of a WarningSet.
enum Warning : unsigned {
  LayoutWarning = 1 << 0,
  CapturesWarning = 1 << 1,
  DifferentSourceWarning = 1 << 2,
  HostOnlyRegionWarning = 1 << 3,
  HostOnlyFunctionWarning = 1 << 4,
  HostOnlyVariableWarning = 1 << 5,
  MissingVariableWarning = 1 << 6,
  UnusedLabelWarning = 1 << 7,
  InodeNameWarning = 1 << 8,
  HostOnlyModuleWarning = 1 << 9,
};
using WarningSet = unsigned;

/// The disagreements between the sides, which the option `mismatch` governs.
inline constexpr WarningSet Mismatches = UnusedLabelWarning - 1;

llvm::StringRef nameOf(Warning Kind);

/// Takes names with commas between them.
llvm::Expected<WarningSet> parseWarnings(llvm::StringRef Names);

} // namespace ompnames

#endif
