//===- Terminal.h - Text that is safe to show, and fits -------------------===//

#ifndef OMPNAMES_TOOL_CLI_TERMINAL_H
#define OMPNAMES_TOOL_CLI_TERMINAL_H

#include "ompnames/Error.h"
#include <optional>

namespace ompnames {

/// \p Text with control characters and broken UTF-8 escaped, so that a path or
/// a symbol can't drive the terminal.
std::string printable(llvm::StringRef Text);

/// Prints another program's messages, with control characters escaped.
void relay(llvm::raw_ostream &OS, llvm::StringRef Messages,
           llvm::StringRef Indent = "");

void reportWarning(const llvm::Twine &Message);
void reportNote(const llvm::Twine &Message);
/// Prints each message in \p Failure.
void reportError(llvm::Error Failure);

/// Prints "PLACE: LABEL: TEXT", as a compiler does.
void printDiagnostic(llvm::StringRef Place, llvm::raw_ostream::Colors Color,
                     llvm::StringRef Label, const llvm::Twine &Text);
void printBold(const llvm::Twine &Text);

/// Of standard output, if that is a terminal.
std::optional<size_t> terminalWidth();

// These take valid UTF-8, as printable() gives.

size_t widthOf(llvm::StringRef Text);
/// Each puts "..." for what it leaves out.
std::string keepStart(llvm::StringRef Text, size_t Width);
std::string keepEnd(llvm::StringRef Text, size_t Width);

} // namespace ompnames

#endif
