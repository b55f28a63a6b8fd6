//===- Doctor.cpp - ompnames doctor: can this machine offload? ------------===//

#include "cli/Subcommands.h"
#include "toolchain/Clang.h"
#include "toolchain/CompileCommand.h"
#include "toolchain/Scratch.h"
#include "verify/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace ompnames {

namespace {

// Stock Clang gives the first region's name to the second, or one name to both.
// A run on the host would change Unmapped.
constexpr StringLiteral TrialSource = R"c(
#define REGION(Step)                                                           \
  _Pragma("omp target map(tofrom : Value) map(to : Unmapped)") {               \
    Value += Step;                                                             \
    Unmapped = 1;                                                              \
  }
#define DEAD_THEN_LIVE if (0) { REGION(1) } REGION(2) REGION(40)
int omp_get_num_devices(void);
int main(void) {
  if (!omp_get_num_devices())
    return 77;
  int Value = 0, Unmapped = 0;
  DEAD_THEN_LIVE
  return Value != 42 || Unmapped;
}
)c";

// Flang 23 can't pass a CPU's kernel an argument.
constexpr StringLiteral FortranSource = R"f(
module probe
  integer :: value = 0
  !$omp declare target(value)
end
use probe
interface
  integer function omp_get_num_devices() bind(c)
  end
end interface
if (omp_get_num_devices() == 0) stop 77
!$omp target
value = 42
!$omp end target
if (value /= 0) stop 1
!$omp target update from(value)
if (value /= 42) stop 1
end
)f";

// Flang calls these two of the GPU's runtime even where the device is a CPU.
constexpr StringLiteral FortranCpuRuntime = R"f(
integer function init() bind(c, name="__kmpc_target_init")
!$omp declare target
init = -1
end
subroutine deinit() bind(c, name="__kmpc_target_deinit")
!$omp declare target
end
)f";

constexpr StringLiteral NoDevice = "exit status 77";

/// By what Clang says of it.
StringRef nameMissingPart(StringRef Messages) {
  constexpr StringLiteral
      NewerClang = "a Clang that knows this GPU",
      Library = "OpenMP's library for this GPU, which this Clang lacks or "
                "doesn't link",
      Cuda = "CUDA, and a Clang that knows this GPU; give CUDA's folder as "
             "--clang-arg=--cuda-path=FOLDER",
      Rocm = "ROCm's device libraries; give their folder as "
             "--clang-arg=--rocm-path=FOLDER, or do without maths "
             "functions by --clang-arg=-nogpulib "
             "--clang-arg=-lomptarget.devicertl",
      Lld = "LLVM's linker, lld";
  constexpr std::pair<StringLiteral, StringLiteral> Parts[] = {
      {"gpu architecture", NewerClang},
      {"invalid target ID", NewerClang},
      {"unknown target CPU", NewerClang},
      {"ROCm device lib", Rocm},
      {"libdevice", Cuda},
      {"CUDA installation", Cuda},
      {"libomptarget-", Library},
      {"devicertl", Library},
      {"-lompdevice", Library},
      {"__kmpc_", Library},
      {"__omp_rtl_", Library},
      {"ptxas", "a ptxas, from CUDA, that suits this GPU and this Clang"},
      {"nvlink", "an nvlink, from CUDA, that suits this GPU"},
      {"lld\"", Lld},
      {"'lld'", Lld}};
  for (auto [Sign, Part] : Parts)
    if (Messages.contains(Sign))
      return Part;
  return "";
}

/// The program that doctor tries. Each step gives what to report of it.
struct Trial {
  using Step = Expected<std::string>;

  const Driver &Compiler;
  bool IsFlang;
  std::string PluginFlag, Runtime;
  object::Target Device;
  const Scratch &Folder;

  Step build(const Command &Arguments) const {
    Command Words = {Compiler.Path, "-w", "-fopenmp",
                     "-fopenmp-targets=" + Device.Triple};
    if (!Device.Arch.empty() && IsFlang)
      Words.push_back("--offload-arch=" + Device.Arch);
    else if (!Device.Arch.empty())
      append_range(Words, Command{"-Xopenmp-target", "-march=" + Device.Arch});
    if (IsFlang)
      Words.push_back("-J" + Folder.path(""));
    Expected<Outcome> Result =
        execute(commandOf({Words, Arguments, Compiler.ExtraArgs}));
    if (!Result)
      return Result.takeError();
    if (Result->Failure.empty())
      return "for " + Device.str();
    StringRef Part = Device.isGpu() ? nameMissingPart(Result->Errors) : "";
    return makeError((Part.empty() ? "building it failed: " + Result->Failure
                                   : Device.Arch + " needs " + Part.str()) +
                     "\n" + Result->Output + Result->Errors);
  }

  Step compile() const {
    Expected<std::string> Source =
        IsFlang ? Folder.write("probe.f90", FortranSource)
                : Folder.write("probe.c", TrialSource);
    if (!Source)
      return Source;
    return build({PluginFlag, "-c", IsFlang ? "-xf95" : "-xc", *Source,
                  "-xnone", "-o", Folder.path("probe.o")});
  }

  Step link() const {
    Command Arguments = {Folder.path("probe.o"), "-o", Folder.path("probe"),
                         "-L" + Runtime};
    if (IsFlang && !Device.isGpu())
      if (Error Failure = Folder.write("cpu.f90", FortranCpuRuntime)
                              .moveInto(Arguments.emplace_back()))
        return Failure;
    return build(commandOf({Arguments, runtimeLinkFlags(Runtime)}));
  }

  Step verify() const {
    std::string Faults;
    for (const verify::Report &Judged : verify::verifyPaths(
             Folder.path("probe"), {{Device}, verify::Required::All}))
      for (const verify::Finding &Issue : Judged.Found)
        if (Issue.Level != verify::Severity::Note)
          Faults += Issue.Message + "\n";
    if (!Faults.empty())
      return makeError(Faults);
    return "the program has each kernel";
  }

  /// A GPU may be absent.
  Step run() const {
    Command Words = {"/usr/bin/env", "OMP_TARGET_OFFLOAD=mandatory",
                     Folder.path("probe")};
    std::string Ran = "each region ran its own kernel on " + Device.str();
    Expected<Outcome> Result = execute(Words);
    if (Result && !Result->Failure.empty()) {
      // Clang 16 to 18 look for their device plugins where the loader does.
      auto Given = sys::Process::GetEnv("LD_LIBRARY_PATH");
      Words.insert(Words.begin() + 1,
                   "LD_LIBRARY_PATH=" + Runtime + (Given ? ":" + *Given : ""));
      Ran += "\nbut only with LD_LIBRARY_PATH=" + joinForShell(Runtime) +
             ", which your programs need too";
      Result = execute(Words);
    }
    if (!Result)
      return Result.takeError();
    if (Result->Failure.empty())
      return Ran;
    if (Device.isGpu() && Result->Failure == NoDevice)
      return "not run, as the runtime finds no " + Device.Arch +
             " on this machine";
    return makeError("running it on the device failed: " + Result->Failure +
                     "\n" + Result->Output + Result->Errors);
  }
};

/// Prints one line of the report, and says whether the part is there.
bool report(StringRef Part, Expected<std::string> Result) {
  bool IsThere = bool(Result);
  std::string Detail = IsThere ? *Result : toString(Result.takeError());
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
  Expected<Clang> Beside = Clang::findBeside(Flang);
  if (Beside)
    return *Beside;
  report("Clang", makeError(toString(Beside.takeError()) +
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
    return Trial{Examined, IsFlang, PluginFlag, RuntimePath, Device, *Folder};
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

Expected<int> runDoctor(Arguments Args) {
  cl::opt<std::string> ClangName(
      "clang", cl::desc("The Clang to examine (default: clang)"),
      cl::value_desc("PROGRAM"), cl::init("clang"));
  cl::opt<std::string> FlangName("flang",
                                 cl::desc("Examine this Flang, and no Clang"),
                                 cl::value_desc("PROGRAM"));
  cl::list<std::string> ClangArgs(
      "clang-arg",
      cl::desc("Pass ARG to the compiler, such as -LFOLDER; repeatable"),
      cl::value_desc("ARG"));
  cl::list<std::string> Targets(
      "target",
      cl::desc("Also try this GPU, such as sm_80 or gfx90a; repeatable"),
      cl::value_desc("ARCH"));
  if (!parseArguments(Args, "Options",
                      "Builds and runs a tiny offloading program with the "
                      "plugin, and says what is missing.\n",
                      "  ompnames doctor --clang clang-19 --target sm_80\n"
                      "  ompnames doctor --clang-arg=-L/opt/llvm/lib\n"))
    return BadInput;
  std::vector<object::Target> Gpus;
  for (StringRef Text : Targets)
    if (!Gpus.emplace_back(object::Target::parse(Text)).isGpu() ||
        Gpus.back().Arch.empty())
      return makeError("--target takes a GPU such as sm_80 or gfx90a, not '" +
                       Text + "'");
  bool IsFlang = FlangName.getNumOccurrences();
  if (IsFlang && ClangName.getNumOccurrences())
    return makeError("give --clang or --flang, not both");
  return examine({IsFlang ? FlangName : ClangName, ClangArgs}, IsFlang, Gpus)
             ? Success
             : FaultsFound;
}

} // namespace ompnames
