//===- Trial.cpp - Build and run the program that doctor tries ------------===//

#include "cli/Trial.h"
#include "ompnames/Devices.h"
#include "verify/Verifier.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace ompnames {

// Stock Clang gives the first region's name to the second, or one name to both.
// A run on the host would change Unmapped.
static constexpr StringLiteral TrialSource = R"c(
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
static constexpr StringLiteral FortranSource = R"f(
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
static constexpr StringLiteral FortranCpuRuntime = R"f(
integer function init() bind(c, name="__kmpc_target_init")
!$omp declare target
init = -1
end
subroutine deinit() bind(c, name="__kmpc_target_deinit")
!$omp declare target
end
)f";

static constexpr StringLiteral NoDevice = "exit status 77";

/// By what Clang says of it.
static StringRef nameMissingPart(StringRef Messages) {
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

Trial::Trial(const Driver &Compiler, bool IsFlang, std::string PluginFlag,
             std::string Runtime, object::Target Device, const Scratch &Folder)
    : Compiler(Compiler), IsFlang(IsFlang), PluginFlag(std::move(PluginFlag)),
      Runtime(std::move(Runtime)), Device(std::move(Device)), Folder(Folder) {}

Error Trial::build(const Command &Arguments) const {
  Command Words = {Compiler.Path, "-w", "-fopenmp",
                   "-fopenmp-targets=" + Device.Triple};
  if (!Device.Arch.empty() && IsFlang)
    Words.push_back("--offload-arch=" + Device.Arch);
  else if (!Device.Arch.empty())
    append_range(Words, Command{"-Xopenmp-target", "-march=" + Device.Arch});
  if (IsFlang)
    Words.push_back("-J" + Folder.path(""));
  append_range(Words, Arguments);
  append_range(Words, Compiler.ExtraArgs);
  Expected<Outcome> Result = execute(Words);
  if (!Result || Result->Failure.empty())
    return Result.takeError();
  StringRef Part = Device.isGpu() ? nameMissingPart(Result->Errors) : "";
  return makeError((Part.empty() ? "building it failed: " + Result->Failure
                                 : Device.Arch + " needs " + Part.str()) +
                   "\n" + Result->Output + Result->Errors);
}

Trial::Step Trial::compile() const {
  Expected<std::string> Source = IsFlang
                                     ? Folder.write("probe.f90", FortranSource)
                                     : Folder.write("probe.c", TrialSource);
  if (!Source)
    return Source;
  if (Error Failure = build({PluginFlag, "-c", IsFlang ? "-xf95" : "-xc",
                             *Source, "-xnone", "-o", Folder.path("probe.o")}))
    return Failure;
  return "for " + Device.str();
}

Trial::Step Trial::link() const {
  Command Arguments = {Folder.path("probe.o"), "-o", Folder.path("probe"),
                       "-L" + Runtime};
  if (IsFlang && !Device.isGpu())
    if (Error Failure = Folder.write("cpu.f90", FortranCpuRuntime)
                            .moveInto(Arguments.emplace_back()))
      return Failure;
  append_range(Arguments, runtimeLinkFlags(Runtime));
  if (Error Failure = build(Arguments))
    return Failure;
  return "for " + Device.str();
}

Trial::Step Trial::verify() const {
  std::string Faults;
  for (const verify::Report &Judged : verify::verifyPaths(
           Folder.path("probe"), {{Device}, verify::Required::All}))
    for (const verify::Finding &Found : Judged.Found)
      if (Found.Level != verify::Severity::Note)
        Faults += Found.Message + "\n";
  if (!Faults.empty())
    return makeError(Faults);
  return "the program has each kernel";
}

Trial::Step Trial::run() const {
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

} // namespace ompnames
