//===- Bitcode.h - Symbols and embedded data of LLVM bitcode --------------===//
//
// LLVM's reader refuses bitcode from a later LLVM, and may abort on corrupt
// input, as may its bitstream cursor in LLVM 14. The container format and the
// few records read here have not changed since LLVM 5.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_READ_BITCODE_H
#define OMPNAMES_TOOL_READ_BITCODE_H

#include "read/Guard.h"
#include "read/Symbol.h"
#include <vector>

namespace ompnames::inspect {

struct BitcodeSummary {
  std::string Triple;
  std::string Assembly;
  std::vector<Symbol> Symbols;
  /// The string constants that are offload binaries.
  std::vector<std::string> OffloadBinaries;
};

bool isBitcode(llvm::StringRef Bytes);

/// The symbols' names refer to \p Bytes.
BitcodeSummary readBitcode(llvm::StringRef Bytes, Guard &Limits);

/// What the `.ascii` lines of \p Assembly put into the section \p Name.
std::string assembleSection(llvm::StringRef Assembly, llvm::StringRef Name);

} // namespace ompnames::inspect

#endif
