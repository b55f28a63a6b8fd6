//===- Run.cpp - ompnames run: a compiler launcher ------------------------===//
//
// This stands in front of every compile, and asking Clang for its version costs
// as much as compiling a small file. So the version is read off the file system
// where that is possible, and the compiler replaces this process.
//
//===----------------------------------------------------------------------===//

#include "cli/Subcommands.h"
#include "toolchain/Clang.h"
#include "toolchain/PluginFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>
#include <unistd.h>

using namespace llvm;

namespace ompnames {

/// The N of clang-N or clang++-N, or 0.
static unsigned majorInName(StringRef Path) {
  auto [Driver, Version] = sys::path::filename(Path).split('-');
  unsigned Major = 0;
  bool IsClang = Driver == "clang" || Driver == "clang++";
  return IsClang && !Version.getAsInteger(10, Major) ? Major : 0;
}

/// PREFIX/bin/clang has its headers in PREFIX/lib/clang/VERSION. Gives 0 unless
/// that settles it.
static unsigned majorOfResources(StringRef RealPath) {
  if (sys::path::filename(RealPath) != "clang")
    return 0;
  std::set<unsigned> Majors;
  std::error_code Failure;
  for (sys::fs::directory_iterator
           Entry(sys::path::parent_path(RealPath) + "/../lib/clang", Failure),
       End;
       !Failure && Entry != End; Entry.increment(Failure)) {
    StringRef Version = sys::path::filename(Entry->path());
    if (unsigned Major = 0; !Version.consumeInteger(10, Major))
      Majors.insert(Major);
  }
  return Majors.size() == 1 ? *Majors.begin() : 0;
}

static Expected<unsigned> findMajor(StringRef Name) {
  Expected<std::string> Path = findProgram(Name);
  if (!Path)
    return Path.takeError();
  SmallString<128> Real;
  if (!sys::fs::real_path(*Path, Real))
    for (unsigned Major :
         {majorInName(Real), majorOfResources(Real), majorInName(Name)})
      if (Major >= object::ClangAbi::OldestMajor)
        return Major;
  Expected<Clang> Compiler = Clang::find(Name);
  if (!Compiler)
    return Compiler.takeError();
  return Compiler->Abi.Major;
}

/// Another launcher, or one of ccache's KEY=VALUE settings.
static bool precedesCompiler(StringRef Word) {
  StringRef Name = sys::path::filename(Word);
  return Name == "ccache" || Name == "sccache" || Name == "distcc" ||
         Name == "icecc" || Word.split('/').first.contains('=');
}

static bool loadsPlugin(StringRef Arg) {
  return Arg.consume_front("-fplugin=") &&
         sys::path::filename(Arg).split('-').first == "libompnames";
}

static Error addPlugin(Command &Words) {
  auto Compiler = find_if_not(Words, precedesCompiler);
  if (Compiler == Words.end())
    return makeError(
        "no compiler to run; write `ompnames run -- clang ARG...`");
  // A second copy of the plugin would name each region again.
  if (any_of(Words, loadsPlugin))
    return Error::success();
  Expected<unsigned> Major = findMajor(*Compiler);
  if (!Major)
    return Major.takeError();
  Expected<std::string> Plugin = findPlugin(*Major);
  if (!Plugin)
    return Plugin.takeError();
  // Clang 14 to 16 would warn of the flag when they only assemble.
  Words.insert(Compiler + 1,
               {"--start-no-unused-arguments", "-fplugin=" + *Plugin,
                "--end-no-unused-arguments"});
  return Error::success();
}

/// Returns only on failure.
static Error replaceProcess(Command &Words) {
  std::vector<char *> Argv;
  for (std::string &Word : Words)
    Argv.push_back(Word.data());
  Argv.push_back(nullptr);
  execvp(Argv.front(), Argv.data());
  return makeError("can't run '" + Words.front() + "': " + sys::StrError());
}

int runLauncher(Arguments Args) {
  // The compiler's arguments, @file included, are not ours to parse.
  const auto *First = find_if(Args.drop_front(), [](StringRef Arg) {
    return Arg == "--" || Arg.substr(0, 1) != "-";
  });
  if (First != Args.begin() + 1) {
    cl::OptionCategory Category("Options");
    if (!parseArguments(
            Arguments(Args.begin(), First), Category,
            "Runs `-- [ccache] CLANG ARG...` with the plugin for that Clang.\n",
            "  make CC=\"ompnames run -- clang-19\"\n"
            "  cmake -DCMAKE_CXX_COMPILER_LAUNCHER=\"ompnames;run;--;ccache\" "
            "..\n"))
      return BadInput;
  }
  if (First != Args.end() && StringRef(*First) == "--")
    ++First;

  Command Words(First, Args.end());
  if (Error Failure = addPlugin(Words))
    return reportError(std::move(Failure));
  return reportError(replaceProcess(Words));
}

} // namespace ompnames
