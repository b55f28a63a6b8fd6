//===- Diff.h - What the two forms of diff share --------------------------===//

#ifndef OMPNAMES_TOOL_CLI_DIFF_H
#define OMPNAMES_TOOL_CLI_DIFF_H

#include "report/Differences.h"
#include "llvm/Support/JSON.h"

namespace ompnames {

/// Its line, its title and its function.
std::string describeKernel(const report::Kernel &Shown);
inline constexpr llvm::StringLiteral GuessNote = " (paired by a guess)";

/// Adds the fields `guessed`, `old` and `new`.
void addPair(llvm::json::OStream &Json, const report::Difference &Pair);

/// `diff --resources`. Returns the exit status.
int reportResources(llvm::ArrayRef<report::Difference> Pairs, double Tolerance,
                    bool AsJson);

} // namespace ompnames

#endif
