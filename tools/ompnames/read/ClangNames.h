//===- ClangNames.h - How Clang marks offloading in an object -------------===//

#ifndef OMPNAMES_TOOL_READ_CLANGNAMES_H
#define OMPNAMES_TOOL_READ_CLANGNAMES_H

#include "llvm/ADT/StringRef.h"

namespace ompnames {

inline constexpr llvm::StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr llvm::StringLiteral OldEntrySection = "omp_offloading_entries";
inline constexpr llvm::StringLiteral NewEntrySection = "llvm_offload_entries";

/// The offload kind in an entry and in a packed image.
inline constexpr uint16_t KindOpenMP = 1;

} // namespace ompnames

#endif
