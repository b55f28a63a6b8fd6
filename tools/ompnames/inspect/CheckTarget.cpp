//===- CheckTarget.cpp - Is there an image for an expected target? --------===//

#include "inspect/Checks.h"
#include "ompnames/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace ompnames::inspect {

namespace {
enum class Match { No, Maybe, Yes };
} // namespace

/// Only the machine counts: GCC and Clang spell the rest in different ways, and
/// a bare ELF image does not record it.
static StringRef machineOf(StringRef Triple) {
  StringRef Machine = Triple.split('-').first;
  return StringSwitch<StringRef>(Machine)
      .Case("nvptx", "nvptx64")
      .Case("amd64", "x86_64")
      .Case("arm64", "aarch64")
      .Case("ppc64le", "powerpc64le")
      .Default(Machine);
}

static Match matches(const DeviceImage &Image, StringRef Target) {
  auto [Triple, Arch] = Target.split(':');
  if (Image.Triple == "unknown")
    return Match::Maybe;
  if (machineOf(Image.Triple) != machineOf(Triple))
    return Match::No;
  // gfx90a is satisfied by gfx90a:xnack+, but not the other way round.
  if (Arch.empty() || Image.Arch == Arch ||
      hasPrefix(Image.Arch, (Arch + ":").str()))
    return Match::Yes;
  return Image.Arch.empty() ? Match::Maybe : Match::No;
}

static void reportAbsent(StringRef Target, const Twine &Instead,
                         const Reporter &Report) {
  Report(Severity::Fault, "missing-target",
         "it has no image for " + Target + Instead +
             ", so it won't offload to that device",
         "compile and link for that target (-fopenmp-targets, --offload-arch "
         "or GCC's -foffload)");
}

static void checkTable(const HostFile &File, const Table &Checked,
                       StringRef Target, const Reporter &Report) {
  Match Best = Match::No;
  std::vector<std::string> Present;
  for (unsigned Index : Checked.Images) {
    Best = std::max(Best, matches(File.Images[Index], Target));
    Present.push_back(File.Images[Index].target());
  }
  if (Best == Match::No)
    reportAbsent(Target, " (only for " + join(Present, ", ") + ")", Report);
  else if (Best == Match::Maybe)
    Report(Severity::Unknown, "unknown-target",
           "an image may be for " + Target + ", but does not say so",
           "expect the triple alone");
}

void checkTarget(const Input &Checked, StringRef Target, Findings &Into) {
  bool IsAnswered = false;
  for (const HostFile &File : Checked.Files) {
    Reporter Report{Into, Checked.Path, File.Name};
    if (File.HasGccBytecode)
      Report(Severity::Unknown, "unknown-target",
             "GCC chooses the targets when it links, so an object can't show "
             "that it is for " +
                 Target,
             "verify the linked program");
    IsAnswered |= File.HasGccBytecode || !File.Doubts.empty();
    if (!File.Doubts.empty())
      continue;
    for (const Table &Each : File.Tables)
      if (!Each.Images.empty() && (Each.IsRegistered || !File.IsLinked)) {
        IsAnswered = true;
        checkTable(File, Each, Target, Report);
      }
  }
  if (!IsAnswered)
    reportAbsent(Target, "", {Into, Checked.Path, Checked.Path});
}

} // namespace ompnames::inspect
