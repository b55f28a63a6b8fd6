//===- Flags.cpp - ompnames flags: what to add to a compile ---------------===//

#include "cli/Subcommands.h"
#include "ompnames/Compat.h"
#include "toolchain/CompileCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace ompnames {

/// A quoted $CC is one word, which may hold a whole command.
static Command wordsOf(const std::string &Text) {
  if (!errorToBool(findProgram(Text).takeError()))
    return {Text};
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

int runFlags(Arguments Args) {
  // All that follows the program is its own.
  const auto *Rest = find_if(Args, [](StringRef Each) {
    return hasPrefix(Each.ltrim('-'), "clang") ||
           hasPrefix(Each.ltrim('-'), "flang") || Each == "--";
  });
  bool IsAfterDashes = Rest != Args.end() && StringRef(*Rest) == "--";
  if (Rest != Args.end())
    Rest = std::min(
        Args.end(),
        Rest + (IsAfterDashes || StringRef(*Rest).contains('=') ? 1 : 2));
  cl::OptionCategory Category("Options");
  cl::opt<std::string> Program(
      "clang",
      cl::desc("The command that will compile, with any launchers and flags "
               "(default: clang)"),
      cl::value_desc("WORD..."), cl::init("clang"), cl::cat(Category));
  cl::opt<std::string> Flang("flang", cl::desc("The same, for Fortran"),
                             cl::value_desc("WORD..."), cl::cat(Category));
  if (!parseArguments(
          Arguments(Args.begin(), Rest), Category,
          "Prints the flags that load the plugin, quoted for a shell.\n",
          "  ompnames flags --clang ccache clang-19 -m64\n"
          "  ompnames flags --flang flang-22\n"
          "  OMPNAMES := $(or $(shell ompnames flags --clang $(CC)),$(error no "
          "plugin))\n"))
    return BadInput;

  bool IsFlang = Flang.getNumOccurrences();
  Command Words =
      IsAfterDashes ? Command() : wordsOf(IsFlang ? Flang : Program);
  Words.insert(Words.end(), Rest, Args.end());
  Expected<std::string> Flag = findPluginFlag(std::move(Words), IsFlang);
  if (!Flag)
    return reportError(Flag.takeError());
  outs() << joinForShell(*Flag) << '\n';
  return Success;
}

} // namespace ompnames
