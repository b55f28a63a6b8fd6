//===- Doctor.cpp - ompnames doctor: can this machine offload? ------------===//

#include "cli/RelinkOptions.h"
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

/// Reports on the compiler, and gives the Clang that links for it.
std::optional<Clang> findClang(StringRef Name, const Command &ExtraArgs) {
  Expected<Clang> Chosen = Clang::find(Name, ExtraArgs);
  if (!Chosen) {
    report("compiler",
           makeError(toString(Chosen.takeError()) +
                     "; install Clang (Debian: apt install clang-19), and name "
                     "it with --clang"));
    return std::nullopt;
  }
  report("compiler",
         Chosen->Path + " is Clang " + std::to_string(Chosen->Abi.Major));
  return *Chosen;
}

Expected<std::string> describeFlang(Driver &Flang) {
  std::string Banner;
  if (Error Failure = findProgram(Flang.Path).moveInto(Flang.Path))
    return Failure;
  if (Error Failure = Flang.ask("--version").moveInto(Banner))
    return Failure;
  if (std::optional<ClangKind> Kind = parseFlangBanner(Banner))
    return Flang.Path + " is " + Kind->str();
  return makeError("'" + Flang.Path + "' is not Flang");
}

std::optional<Clang> findClangOf(Driver &Flang) {
  if (!report("compiler", describeFlang(Flang)))
    return std::nullopt;
  Expected<Clang> Found = Clang::findBeside(Flang);
  if (Found)
    return *Found;
  report("Clang", makeError(toString(Found.takeError()) +
                            "; Flang links device code with the Clang of its "
                            "version, so install that"));
  return std::nullopt;
}

bool examine(Driver Examined, bool IsFlang, ArrayRef<object::Target> Gpus) {
  std::optional<Clang> Compiler =
      IsFlang ? findClangOf(Examined)
              : findClang(Examined.Path, Examined.ExtraArgs);
  if (!Compiler)
    return false;
  if (!IsFlang)
    Examined.Path = Compiler->Path;

  Expected<std::string> Flag = findPluginFlag({Examined.Path}, IsFlang);
  Expected<std::string> Runtime = Compiler->findRuntime();
  std::string PluginFlag = Flag ? *Flag : "";
  std::string RuntimePath = Runtime ? *Runtime : "";
  if (Flag)
    Flag->erase(0, Flag->find('=') + 1);
  bool Complete = report("plugin", std::move(Flag));
  Complete &= report("linker wrapper", findLinkerWrapper(*Compiler));
  Complete &= report("runtime", std::move(Runtime));
  if (!Complete)
    return false;
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return report("test program", Folder.takeError());
  auto TrialFor = [&](const object::Target &Device) {
    return Trial(Examined, IsFlang, PluginFlag, RuntimePath, Device, *Folder);
  };
  Complete = report("test program", tryOnCpu(TrialFor({Compiler->Triple, ""})));
  if (IsFlang)
    reportNote("for a CPU, Flang's kernels also need __kmpc_target_init and "
               "__kmpc_target_deinit; the test program brought its own, as "
               "fortran.md in the manual shows");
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
  cl::opt<std::string> FlangName("flang",
                                 cl::desc("Examine this Flang, and no Clang"),
                                 cl::value_desc("PROGRAM"), cl::cat(Category));
  cl::list<std::string> ClangArgs(
      "clang-arg",
      cl::desc("Pass ARG to the compiler, such as -LFOLDER; repeatable"),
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
  bool IsFlang = FlangName.getNumOccurrences();
  if (IsFlang && ClangName.getNumOccurrences())
    return reportError(makeError("give --clang or --flang, not both"));
  return examine({IsFlang ? FlangName : ClangName, ClangArgs}, IsFlang, Gpus)
             ? Success
             : FaultsFound;
}

} // namespace ompnames
