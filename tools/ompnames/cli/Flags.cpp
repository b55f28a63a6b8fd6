//===- Flags.cpp - ompnames flags: what to add to a compile ---------------===//

#include "cli/Subcommands.h"
#include "toolchain/Clang.h"
#include "toolchain/PluginFile.h"

using namespace llvm;

namespace ompnames {

int runFlags(Arguments Args) {
  cl::OptionCategory Category("Options");
  cl::opt<std::string> ClangName(
      "clang", cl::desc("The Clang that will compile (default: clang)"),
      cl::value_desc("PROGRAM"), cl::init("clang"), cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Prints the flags that load the plugin, quoted for a shell.\n",
          "  clang-19 -fopenmp -fopenmp-targets=nvptx64 $(ompnames flags "
          "--clang clang-19) -c a.c\n"
          "  CFLAGS += $(shell ompnames flags --clang $(CC))\n"))
    return BadInput;

  Expected<Clang> Compiler = Clang::find(ClangName);
  if (!Compiler)
    return reportError(Compiler.takeError());
  Expected<std::string> Plugin = findPlugin(Compiler->Abi.Major);
  if (!Plugin)
    return reportError(Plugin.takeError());
  outs() << joinForShell("-fplugin=" + *Plugin) << '\n';
  return Success;
}

} // namespace ompnames
