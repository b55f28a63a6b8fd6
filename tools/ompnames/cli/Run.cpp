//===- Run.cpp - ompnames run: a compiler launcher ------------------------===//

#include "cli/Subcommands.h"
#include "toolchain/CompileCommand.h"
#include "toolchain/PluginFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include <cstdlib>
#include <unistd.h>

using namespace llvm;

namespace ompnames {

namespace {
enum class Others { Refuse, Pass };
} // namespace

static void keyCacheByDevices(CompileCommand &Compile) {
  Expected<std::string> Hash = hashDeviceText(Compile);
  if (errorToBool(Hash.takeError())) {
    // The compiler will say what is wrong, unless a cache answers for it.
    setenv("CCACHE_DISABLE", "1", /*overwrite=*/1);
    setenv("SCCACHE_RECACHE", "1", /*overwrite=*/1);
  } else if (!Hash->empty()) {
    // Clang ignores this flag, and a cache hashes it.
    Compile.addQuietly("--param=ompnames-devices=" + *Hash, /*AtEnd=*/true);
  }
  if (!Compile.keepOneSidedFlags())
    setenv("CCACHE_DISABLE", "1", /*overwrite=*/1);
}

static Error prepare(CompileCommand &Compile, Others Policy) {
  if (!Compile.loadsPlugin()) {
    std::optional<ClangKind> Kind;
    if (Error Failure = Compile.identify().moveInto(Kind))
      return Failure;
    if (!Kind)
      return Policy == Others::Pass && !Compile.hidesClang()
                 ? Error::success()
                 : Compile.notClang();
    Expected<std::string> Plugin = findPlugin(*Kind);
    if (!Plugin && Kind->IsFlang && Policy == Others::Pass) {
      reportWarning("Flang runs as it is: " + toString(Plugin.takeError()));
      return Error::success();
    }
    if (!Plugin)
      return Plugin.takeError();
    if (Kind->IsFlang) {
      Compile.add(Kind->pluginFlag() + *Plugin);
      return Error::success();
    }
    Compile.addQuietly(Kind->pluginFlag() + *Plugin);
  }
  if (Compile.mayBeCached())
    keyCacheByDevices(Compile);
  return Error::success();
}

/// Returns only on failure.
static Error replaceProcess(Command Words) {
  std::vector<char *> Argv;
  for (std::string &Word : Words)
    Argv.push_back(Word.data());
  Argv.push_back(nullptr);
  execvp(Argv.front(), Argv.data());
  return makeError("can't run '" + Words.front() + "': " + sys::StrError());
}

Expected<int> runLauncher(Arguments Args) {
  // The compiler's arguments, @file included, are not ours to parse.
  const auto *First = Args.begin() + 1;
  while (First < Args.end() && **First == '-' && StringRef(*First) != "--")
    First += StringRef(*First) == "--others" && First + 1 < Args.end() ? 2 : 1;
  cl::opt<Others> Policy(
      "others", cl::desc("What to do with a compiler that has no plugin"),
      cl::init(Others::Refuse),
      cl::values(clEnumValN(Others::Refuse, "error", "Fail (default)"),
                 clEnumValN(Others::Pass, "pass", "Run it as it is")));
  if (First != Args.begin() + 1 &&
      !parseArguments(
          Arguments(Args.begin(), First), "Options",
          "Runs `-- [LAUNCHER...] COMPILER ARG...` with the plugin for that "
          "Clang or Flang.\n",
          "  make CC=\"ompnames run -- clang-19\"\n"
          "  cmake -DCMAKE_CXX_COMPILER_LAUNCHER=\"ompnames;run;--;ccache\" "
          "..\n"))
    return BadInput;
  if (First != Args.end() && StringRef(*First) == "--")
    ++First;

  auto Compile = CompileCommand::parse(Command(First, Args.end()));
  if (!Compile)
    return Compile.takeError();
  if (Error Failure = prepare(*Compile, Policy))
    return Failure;
  return replaceProcess(Compile->words());
}

} // namespace ompnames
