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

#ifndef OMPNAMES_PLUGIN_HASHING_CONDITIONALS_H
#define OMPNAMES_PLUGIN_HASHING_CONDITIONALS_H

#include "hashing/Piece.h"

namespace ompnames {

/// Notes where a body is written, and adds its text if that holds an #if.
void describeSource(Piece &Code, clang::SourceRange Body);

/// Adds the tokens of \p Range, and the macros that they name.
void describeSkippedText(Piece &Code, clang::SourceRange Range);
/// As that, if the text holds an #if.
void describeConditionalText(Piece &Code, clang::SourceRange Range);
/// Adds every definition that \p Name has had.
void describeMacro(Piece &Code, const clang::IdentifierInfo &Name);
/// Adds the one that it has at \p Place.
void describeMacroInForce(Piece &Code, const clang::IdentifierInfo &Name,
                          clang::SourceLocation Place);

/// Of the tokens as they are written.
uint64_t hashFile(const SourceView &View, clang::FileID File);

} // namespace ompnames

#endif
