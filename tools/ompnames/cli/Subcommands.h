//===- Subcommands.h - Entry points; each returns an exit status ----------===//

#ifndef OMPNAMES_TOOL_CLI_SUBCOMMANDS_H
#define OMPNAMES_TOOL_CLI_SUBCOMMANDS_H

#include "cli/Terminal.h"
#include "llvm/Support/CommandLine.h"

namespace ompnames {

/// A subcommand's arguments, starting with its name ("ompnames list").
using Arguments = llvm::ArrayRef<const char *>;

enum ExitStatus { Success = 0, FaultsFound = 1, BadInput = 2 };

/// Fills in the llvm::cl options that the calling subcommand has declared,
/// expanding @file. --help prints \p Overview, the options under \p Heading,
/// and \p Examples, and exits. Returns false after reporting a mistake.
bool parseArguments(Arguments Args, llvm::StringRef Heading,
                    llvm::StringRef Overview, llvm::StringRef Examples);

/// Returns \p Status, unless standard output could not be written.
int finishOutput(int Status);

// Subcommands that read binaries.
llvm::Expected<int> runList(Arguments Args);
llvm::Expected<int> runExplain(Arguments Args);
llvm::Expected<int> runFilter(Arguments Args);
llvm::Expected<int> runLookup(Arguments Args);
llvm::Expected<int> runDiff(Arguments Args);
llvm::Expected<int> runVerify(Arguments Args);

// Subcommands that make libraries.
llvm::Expected<int> runDlink(Arguments Args);
/// Not a subcommand: see dlink/relink/Relink.h.
llvm::Expected<int> runLinkerWrapper(Arguments Args);

// Subcommands that set up a build.
llvm::Expected<int> runFlags(Arguments Args);
llvm::Expected<int> runLauncher(Arguments Args);
llvm::Expected<int> runDoctor(Arguments Args);

} // namespace ompnames

#endif
