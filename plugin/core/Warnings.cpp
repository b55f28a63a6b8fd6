//===- Warnings.cpp - The names by which users allow warnings -------------===//

#include "core/Warnings.h"
#include "ompnames/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace ompnames {

/// In the order of the bits.
static constexpr llvm::StringLiteral WarningNames[] = {
    "layout",           "captures",           "different-source",
    "host-only-region", "host-only-function", "host-only-variable",
    "missing-variable", "unused-label",       "inode-name",
    "host-only-module"};

llvm::StringRef nameOf(Warning Kind) {
  return WarningNames[llvm::Log2_32(Kind)];
}

llvm::Expected<WarningSet> parseWarnings(llvm::StringRef Names) {
  llvm::SmallVector<llvm::StringRef, 2> Listed;
  Names.split(Listed, ',');
  WarningSet Parsed = 0;
  for (llvm::StringRef Name : Listed) {
    const auto *Found = llvm::find(WarningNames, Name);
    if (Found == std::end(WarningNames))
      return makeError(
          "no warning is called '" + Name + "'; the names are " +
          llvm::join(std::begin(WarningNames), std::end(WarningNames), ", "));
    Parsed |= 1U << (Found - WarningNames);
  }
  return Parsed;
}

} // namespace ompnames
