//===- Bitcode.h - Symbols and embedded data of LLVM bitcode --------------===//
//
// LLVM's IR reader refuses bitcode from a later LLVM, and may crash on corrupt
// input. The container format and the few records read here have not changed
// since LLVM 5.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_BITCODE_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_BITCODE_H

#include "object/format/ReadGuard.h"
#include "object/format/Symbol.h"
#include <vector>

namespace ompnames::object {

struct BitcodeSummary {
  /// Like LLVM19.1.7.
  std::string Producer;
  std::string Triple;
  std::string Assembly;
  std::vector<Symbol> Symbols;
  /// The string constants that are offload binaries.
  std::vector<std::string> OffloadBinaries;
};

bool isBitcode(llvm::StringRef Bytes);

/// The symbols' names refer to \p Bytes.
BitcodeSummary readBitcode(llvm::StringRef Bytes, ReadGuard &Guard);

/// What the `.ascii` lines of \p Assembly put into the section \p Name.
std::string assembleSection(llvm::StringRef Assembly, llvm::StringRef Name);

} // namespace ompnames::object

#endif
