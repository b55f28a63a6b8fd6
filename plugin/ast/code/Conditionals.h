//===- Conditionals.h - Hash text that only the device may compile --------===//
//
// The host names a kernel, but its AST lacks some of the kernel's code:
//
//   #ifdef __NVPTX__
//     x *= FACTOR;
//   #endif
//
// Such text counts by its raw tokens, and those of the macros that it names.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_CODE_CONDITIONALS_H
#define OMPNAMES_PLUGIN_AST_CODE_CONDITIONALS_H

#include "ast/code/Piece.h"

namespace ompnames {

/// Notes where a body is written, and adds its text if that holds an #if.
void describeSource(Piece &Code, clang::SourceRange Body);

/// For text that the preprocessor skipped. A macro that it defines may be used
/// anywhere later, so each name counts with all of its definitions.
uint64_t hashSkippedText(const SourceView &View,
                         llvm::ArrayRef<clang::SourceRange> Skipped);

} // namespace ompnames

#endif
