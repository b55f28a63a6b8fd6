//===- RelinkOptions.h - The options of a link that keeps its code --------===//

#ifndef OMPNAMES_TOOL_CLI_RELINKOPTIONS_H
#define OMPNAMES_TOOL_CLI_RELINKOPTIONS_H

#include "cli/Subcommands.h"
#include "dlink/relink/Relink.h"

namespace ompnames {

/// For `dlink`, `flags` and the stand-in for clang-linker-wrapper.
struct RelinkOptions {
  RelinkOptions();

  dlink::RelinkSettings settings() const {
    return {Cache, Policy, Jobs, Verbose};
  }

  llvm::cl::opt<std::string> Cache, Policy;
  llvm::cl::opt<unsigned> Jobs;
  llvm::cl::alias LongJobs;
  llvm::cl::opt<bool> Verbose;
};

} // namespace ompnames

#endif
