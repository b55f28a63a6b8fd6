//===- Flags.cpp - ompnames flags: what to add to a compile ---------------===//

#include "cli/RelinkOptions.h"
#include "ompnames/Compat.h"
#include "toolchain/CompileCommand.h"

using namespace llvm;

namespace ompnames {

/// A quoted $CC is one word, which may hold a whole command.
static Command wordsOf(const std::string &Text) {
  if (!errorToBool(findProgram(Text).takeError()))
    return {Text};
  return splitCommand(Text);
}

Expected<int> runFlags(Arguments Args) {
  // All that follows the program is its own.
  const auto *Rest = find_if(Args, [](StringRef Word) {
    return hasPrefix(Word.ltrim('-'), "clang") ||
           hasPrefix(Word.ltrim('-'), "flang") || Word == "--";
  });
  bool IsAfterDashes = Rest != Args.end() && StringRef(*Rest) == "--";
  if (Rest != Args.end())
    Rest = std::min(
        Args.end(),
        Rest + (IsAfterDashes || StringRef(*Rest).contains('=') ? 1 : 2));
  cl::opt<std::string> Program(
      "clang",
      cl::desc("The command that will compile, with any launchers and flags "
               "(default: clang)"),
      cl::value_desc("WORD..."), cl::init("clang"));
  cl::opt<std::string> Flang("flang", cl::desc("The same, for Fortran"),
                             cl::value_desc("WORD..."));
  cl::opt<bool> IsLink("link",
                       cl::desc("Print the flags for a link with --cache, "
                                "which serve every Clang and Flang"));
  RelinkOptions Relink;
  // They need no compiler, so one that is named has no words of its own.
  if (is_contained(Args, StringRef("--link")) && !IsAfterDashes)
    Rest = Args.end();
  if (!parseArguments(
          Arguments(Args.begin(), Rest), "Options",
          "Prints the flags that load the plugin, quoted for a shell.\n",
          "  ompnames flags --clang ccache clang-19 -m64\n"
          "  ompnames flags --flang flang-22\n"
          "  ompnames flags --link --cache build/kept\n"
          "  OMPNAMES := $(or $(shell ompnames flags --clang $(CC)),$(error no "
          "plugin))\n"))
    return BadInput;

  if (IsLink == Relink.Cache.empty())
    return makeError("give --link and --cache FOLDER together");
  if (IsLink) {
    Expected<Command> Flags = dlink::relinkFlags(Relink.settings());
    if (!Flags)
      return Flags.takeError();
    outs() << joinForShell(*Flags) << '\n';
    return Success;
  }

  bool IsFlang = Flang.getNumOccurrences();
  Command Words =
      IsAfterDashes ? Command() : wordsOf(IsFlang ? Flang : Program);
  Words.insert(Words.end(), Rest, Args.end());
  Expected<std::string> Flag = findPluginFlag(std::move(Words), IsFlang);
  if (!Flag)
    return Flag.takeError();
  outs() << joinForShell(*Flag) << '\n';
  return Success;
}

} // namespace ompnames
