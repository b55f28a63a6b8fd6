//===- Subcommands.h - Entry points; each returns an exit status ----------===//

#ifndef OMPNAMES_TOOL_CLI_SUBCOMMANDS_H
#define OMPNAMES_TOOL_CLI_SUBCOMMANDS_H

#include "cli/CommandLine.h"

namespace ompnames {

// Subcommands that read binaries.
int runList(Arguments Args);
int runExplain(Arguments Args);
int runFilter(Arguments Args);
int runLookup(Arguments Args);
int runDiff(Arguments Args);
int runVerify(Arguments Args);

// Subcommands that make libraries.
int runDlink(Arguments Args);
/// Not a subcommand: see dlink/relink/Relink.h.
int runLinkerWrapper(Arguments Args);

// Subcommands that set up a build.
int runFlags(Arguments Args);
int runLauncher(Arguments Args);
int runDoctor(Arguments Args);

} // namespace ompnames

#endif
