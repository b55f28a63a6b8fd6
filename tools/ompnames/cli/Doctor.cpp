//===- Doctor.cpp - ompnames doctor: can this machine offload? ------------===//

#include "cli/Subcommands.h"
#include "cli/Trial.h"
#include "toolchain/CompileCommand.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace ompnames {

namespace {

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

Trial::Step tryOnCpu(const Trial &Program) {
  for (auto Step : {&Trial::compile, &Trial::link})
    if (Trial::Step Done = (Program.*Step)(); !Done)
      return Done;
  return Program.run();
}

bool tryOnGpu(const Trial &Program) {
  return report("GPU compile", Program.compile()) &&
         report("GPU link", Program.link()) &&
         report("GPU image", Program.verify()) &&
         report("GPU run", Program.run());
}

bool examine(StringRef ClangName, const std::vector<std::string> &ClangArgs,
             ArrayRef<object::Target> Gpus) {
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
  if (!Complete)
    return false;
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return report("test program", Folder.takeError());
  auto TrialFor = [&](const object::Target &Device) {
    return Trial(*Compiler, PluginPath, RuntimePath, Device, *Folder);
  };
  Complete = report("test program", tryOnCpu(TrialFor({Compiler->Triple, ""})));
  for (const object::Target &Gpu : Gpus)
    Complete &= tryOnGpu(TrialFor(Gpu));
  return Complete;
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
  cl::list<std::string> Targets(
      "target",
      cl::desc("Also try this GPU, such as sm_80 or gfx90a; repeatable"),
      cl::value_desc("ARCH"), cl::cat(Category));
  if (!parseArguments(Args, Category,
                      "Builds and runs a tiny offloading program with the "
                      "plugin, and says what is missing.\n",
                      "  ompnames doctor --clang clang-19 --target sm_80\n"
                      "  ompnames doctor --clang-arg=-L/opt/llvm/lib\n"))
    return BadInput;
  std::vector<object::Target> Gpus;
  for (StringRef Text : Targets)
    if (!Gpus.emplace_back(object::Target::parse(Text)).isGpu() ||
        Gpus.back().Arch.empty())
      return reportError(makeError(
          "--target takes a GPU such as sm_80 or gfx90a, not '" + Text + "'"));
  return examine(ClangName, ClangArgs, Gpus) ? Success : FaultsFound;
}

} // namespace ompnames
