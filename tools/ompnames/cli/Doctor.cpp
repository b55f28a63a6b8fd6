//===- Doctor.cpp - ompnames doctor: can this machine offload? ------------===//

#include "cli/Subcommands.h"
#include "toolchain/Clang.h"
#include "toolchain/CompileCommand.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include <cstdlib>

using namespace llvm;

namespace ompnames {

namespace {

// Stock Clang gives the first region's name to the second, or one name to both.
// A run on the host would change Unmapped.
constexpr StringLiteral Probe = R"c(
#define REGION(Step)                                                           \
  _Pragma("omp target map(tofrom : Value) map(to : Unmapped)") {               \
    Value += Step;                                                             \
    Unmapped = 1;                                                              \
  }
#define DEAD_THEN_LIVE if (0) { REGION(1) } REGION(2) REGION(40)
int main(void) {
  int Value = 0, Unmapped = 0;
  DEAD_THEN_LIVE
  return Value != 42 || Unmapped;
}
)c";

/// Prints one line of the report, and says whether the part is there.
bool report(StringRef Part, Expected<std::string> Found) {
  bool IsThere = bool(Found);
  std::string Detail = IsThere ? *Found : toString(Found.takeError());
  auto [Summary, Rest] = StringRef(Detail).split('\n');
  outs() << left_justify(IsThere ? "ok" : "FAILED", 8) << left_justify(Part, 16)
         << printable(Summary) << '\n';
  relay(outs(), Rest, "    ");
  return IsThere;
}

Expected<std::string> findLinkerWrapper(const Clang &Compiler) {
  StringRef Name = Compiler.Abi.LinkTool;
  // One from elsewhere on PATH is likely another Clang's.
  std::string Beside = (Compiler.BinFolder + "/" + Name).str();
  if (sys::fs::can_execute(Beside))
    return Beside;
  return makeError("no " + Name + " in " + Compiler.BinFolder +
                   "; install it (Debian: apt install clang-tools-" +
                   Twine(Compiler.Abi.Major) + ")");
}

Error succeed(const Twine &Step, const Command &Words) {
  Expected<Outcome> Result = execute(Words);
  if (!Result)
    return Result.takeError();
  if (Result->Failure.empty())
    return Error::success();
  return makeError(Step + " failed: " + Result->Failure + "\n" +
                   Result->Output + Result->Errors);
}

/// Offloads to the host's own architecture, which needs no GPU.
Expected<std::string> tryProgram(const Clang &Compiler,
                                 const std::string &Plugin,
                                 const std::string &Runtime) {
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Expected<std::string> Source = Folder->write("probe.c", Probe);
  if (!Source)
    return Source.takeError();
  std::string Program = Folder->path("probe");
  Command Build = {Compiler.Path,
                   "-fopenmp",
                   "-fopenmp-targets=" + Compiler.Triple,
                   "-fplugin=" + Plugin,
                   "-xc",
                   *Source,
                   "-o",
                   Program};
  append_range(Build, Command{"-xnone", "-L" + Runtime});
  append_range(Build, runtimeLinkFlags(Runtime));
  append_range(Build, Compiler.ExtraArgs);
  if (Error Failure = succeed("building it", Build))
    return Failure;

  std::string Ran = "each region ran its own kernel on " + Compiler.Triple;
  setenv("OMP_TARGET_OFFLOAD", "mandatory", /*overwrite=*/1);
  if (!errorToBool(succeed("running it", {Program})))
    return Ran;
  // Clang 16 to 18 look for their device plugins where the loader does.
  setenv("LD_LIBRARY_PATH", Runtime.c_str(), /*overwrite=*/1);
  if (Error Failure = succeed("running it on the device", {Program}))
    return Failure;
  return Ran + "\nbut only with LD_LIBRARY_PATH=" + joinForShell(Runtime) +
         ", which your programs need too";
}

bool examine(StringRef ClangName, const std::vector<std::string> &ClangArgs) {
  Expected<Clang> Compiler = Clang::find(ClangName, ClangArgs);
  if (!Compiler)
    return report("compiler",
                  makeError(toString(Compiler.takeError()) +
                            "; install Clang (Debian: apt install clang-19), "
                            "and name it with --clang"));
  report("compiler",
         Compiler->Path + " is Clang " + std::to_string(Compiler->Abi.Major));

  Expected<std::string> Plugin = findPluginFor({Compiler->Path});
  Expected<std::string> Runtime = Compiler->findRuntime();
  std::string PluginPath = Plugin ? *Plugin : "";
  std::string RuntimePath = Runtime ? *Runtime : "";
  bool Complete = report("plugin", std::move(Plugin));
  Complete &= report("linker wrapper", findLinkerWrapper(*Compiler));
  Complete &= report("runtime", std::move(Runtime));
  return Complete &&
         report("test program", tryProgram(*Compiler, PluginPath, RuntimePath));
}

} // namespace

int runDoctor(Arguments Args) {
  cl::OptionCategory Category("Options");
  cl::opt<std::string> ClangName(
      "clang", cl::desc("The Clang to examine (default: clang)"),
      cl::value_desc("PROGRAM"), cl::init("clang"), cl::cat(Category));
  cl::list<std::string> ClangArgs(
      "clang-arg", cl::desc("Pass ARG to Clang, such as -LFOLDER; repeatable"),
      cl::value_desc("ARG"), cl::cat(Category));
  if (!parseArguments(Args, Category,
                      "Builds and runs a tiny offloading program with the "
                      "plugin, and says what is missing.\n",
                      "  ompnames doctor --clang clang-19\n"
                      "  ompnames doctor --clang-arg=-L/opt/llvm/lib\n"))
    return BadInput;
  return examine(ClangName, ClangArgs) ? Success : FaultsFound;
}

} // namespace ompnames
