//===- CommandLine.h - What the subcommands share at the terminal ---------===//

#ifndef OMPNAMES_TOOL_CLI_COMMANDLINE_H
#define OMPNAMES_TOOL_CLI_COMMANDLINE_H

#include "ompnames/Error.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CommandLine.h"

namespace ompnames {

/// A subcommand's arguments, starting with its name ("ompnames list").
using Arguments = llvm::ArrayRef<const char *>;

enum ExitStatus { Success = 0, FaultsFound = 1, BadInput = 2 };

/// Fills in the llvm::cl options that the calling subcommand has declared in
/// \p Category, expanding @file. --help prints \p Overview and \p Examples and
/// exits. Returns false after reporting a mistake.
bool parseArguments(Arguments Args, llvm::cl::OptionCategory &Category,
                    llvm::StringRef Overview, llvm::StringRef Examples);

void printVersion(llvm::raw_ostream &OS);

/// \p Text with control characters and broken UTF-8 escaped, so that a path or
/// a symbol can't drive the terminal.
std::string printable(llvm::StringRef Text);

/// Prints another program's messages, with control characters escaped.
void relay(llvm::raw_ostream &OS, llvm::StringRef Messages,
           llvm::StringRef Indent = "");

void reportWarning(const llvm::Twine &Message);

/// Prints each message in \p Failure and returns BadInput.
int reportError(llvm::Error Failure);

} // namespace ompnames

#endif
