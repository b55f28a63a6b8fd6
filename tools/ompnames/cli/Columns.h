//===- Columns.h - Fit text into a number of columns ----------------------===//

#ifndef OMPNAMES_TOOL_CLI_COLUMNS_H
#define OMPNAMES_TOOL_CLI_COLUMNS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace ompnames {

/// Of standard output, if that is a terminal.
std::optional<size_t> terminalWidth();

// These take valid UTF-8, as printable() gives.

size_t widthOf(llvm::StringRef Text);
/// Each puts "..." for what it leaves out.
std::string keepStart(llvm::StringRef Text, size_t Width);
std::string keepEnd(llvm::StringRef Text, size_t Width);

} // namespace ompnames

#endif
