//===- Target.cpp - Is there an image for an expected target? -------------===//

#include "verify/checks/Checks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

namespace {
enum class Match { No, Maybe, Yes };
} // namespace

static Match matches(const Target &Image, const Target &Wanted) {
  if (Image.Triple.empty())
    return Match::Maybe;
  if (!Image.runsOn(Wanted))
    return Match::No;
  // A GPU's code is never generic, so this image just doesn't say.
  return Image.isGpu() && Image.Arch.empty() && !Wanted.Arch.empty()
             ? Match::Maybe
             : Match::Yes;
}

static void reportAbsent(Context &Audit, const Part &File, const Target &Wanted,
                         const Twine &Instead) {
  Audit.report(
      File, Severity::Fault, Id::MissingTarget,
      "it has no image for " + Wanted.str() + Instead +
          ", so it won't offload to that device",
      "compile and link for that target (-fopenmp-targets, --offload-arch "
      "or GCC's -foffload)");
}

/// Returns whether the table gives an answer.
static bool checkTable(Context &Audit, const HostFile &File,
                       const Table &Checked, const Target &Wanted) {
  Match Best = Match::No;
  std::vector<std::string> Present;
  for (const DeviceImage &Image : File.imagesAt(Checked.Images)) {
    Best = std::max(Best, matches(Image.Device, Wanted));
    Present.push_back(Image.target());
  }
  // Clang makes an image even where there is nothing to put in it.
  if (Checked.Entries.empty())
    return Best == Match::Yes;
  if (Best == Match::No)
    reportAbsent(Audit, File, Wanted,
                 " (only for " + join(Present, ", ") + ")");
  else if (Best == Match::Maybe)
    Audit.report(File, Severity::Unknown, Id::UnknownTarget,
                 "an image may be for " + Wanted.str() +
                     ", but does not say so",
                 "expect the triple alone");
  return true;
}

void checkTarget(Context &Audit, const Part &Whole, const HostFiles &Files,
                 const Target &Wanted) {
  bool IsAnswered = false;
  for (const HostFile &File : make_pointee_range(Files)) {
    if (File.HasGccBytecode)
      Audit.report(
          File, Severity::Unknown, Id::UnknownTarget,
          "GCC chooses the targets when it links, so an object can't show "
          "that it is for " +
              Wanted.str(),
          "verify the linked program");
    IsAnswered |= File.HasGccBytecode || !File.Doubts.empty();
    for (const Table &Each : File.Tables)
      if (!Each.Images.empty() &&
          (Each.IsRegistered || !File.IsLinked || !File.Doubts.empty()))
        IsAnswered |= checkTable(Audit, File, Each, Wanted);
  }
  if (!IsAnswered && any_of(Files, std::mem_fn(&HostFile::hasAnyForeignCode)))
    Audit.report(Whole, Severity::Unknown, Id::UnknownTarget,
                 "only CUDA, HIP or SYCL code could be for " + Wanted.str() +
                     ", and that is not read",
                 "give --expect only for OpenMP's code");
  else if (!IsAnswered)
    reportAbsent(Audit, Whole, Wanted, "");
}

} // namespace ompnames::verify
