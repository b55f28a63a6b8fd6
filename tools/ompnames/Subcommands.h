//===- Subcommands.h - Entry points; each returns an exit status ----------===//

#ifndef OMPNAMES_TOOL_SUBCOMMANDS_H
#define OMPNAMES_TOOL_SUBCOMMANDS_H

#include "CommandLine.h"

namespace ompnames {

// Subcommands that read binaries.

// Subcommands that make libraries.
int runDlink(Arguments Args);

// Subcommands that set up a build.
int runFlags(Arguments Args);
int runLauncher(Arguments Args);
int runDoctor(Arguments Args);

} // namespace ompnames

#endif
