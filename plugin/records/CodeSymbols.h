//===- CodeSymbols.h - What a unit's kernels use --------------------------===//
//
// `verify` asks which variables and functions of other units a kernel reaches.
// A list for each kernel would be quadratic, so the manifest gets the graph,
// without the parts that lead to no such symbol.
//
// It is the host's code that is read, as the manifest is written before any
// device is compiled. Text that only a device sees is missing.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_RECORDS_CODESYMBOLS_H
#define OMPNAMES_PLUGIN_RECORDS_CODESYMBOLS_H

#include "ompnames/Manifest.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class GlobalValue;
} // namespace llvm

namespace ompnames {

struct CodeRoot {
  /// The host's version of a region, or a device function or variable.
  const llvm::GlobalValue *Symbol;
  unsigned Flags = 0;
};

std::vector<CodeSymbol> describeCode(llvm::ArrayRef<CodeRoot> Roots);

} // namespace ompnames

#endif
