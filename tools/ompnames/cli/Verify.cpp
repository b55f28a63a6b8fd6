//===- Verify.cpp - ompnames verify: a gate for CI and packagers ----------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "verify/Checks.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace ompnames::object;
using namespace ompnames::verify;

namespace ompnames {

namespace {

struct Rating {
  /// For a finding, and for a file whose worst finding it is.
  StringLiteral JsonSeverity;
  StringLiteral JsonVerdict;
  StringLiteral Label;
  StringLiteral Verdict;
  raw_ostream::Colors Color;
  ExitStatus Status;
};

/// In the order of Severity.
constexpr Rating Ratings[] = {
    {"note", "sound", "note", "sound", raw_ostream::Colors::CYAN, Success},
    {"unknown", "unknown", "warning", "can't tell",
     raw_ostream::Colors::MAGENTA, BadInput},
    {"fault", "faulty", "error", "faulty", raw_ostream::Colors::RED,
     FaultsFound},
    {"unreadable", "unreadable", "error", "unreadable",
     raw_ostream::Colors::RED, BadInput}};

struct FileReport {
  StringRef Path;
  /// Null if it could not be read.
  const Input *Read = nullptr;
  Findings Found;
  Severity Worst = Severity::Note;
};

} // namespace

static const Rating &ratingOf(Severity Level) {
  return Ratings[static_cast<unsigned>(Level)];
}

static void printLine(StringRef File, const Rating &Style, const Twine &Text) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(File) << ": ";
  WithColor(outs(), Style.Color, /*Bold=*/true) << Style.Label << ": ";
  outs() << printable(Text.str()) << '\n';
}

static void printReport(const FileReport &Report) {
  for (const Finding &Each : Report.Found) {
    if (Each.Level == Severity::Unreadable)
      return;
    printLine(Each.File, ratingOf(Each.Level),
              Each.Message + " [" + Each.Id + "]");
    outs() << "  remedy: " << printable(Each.Remedy) << '\n';
  }
  outs() << printable(Report.Path) << ": " << ratingOf(Report.Worst).Verdict
         << (Report.Read->Files.empty() ? " (no offloading)\n" : "\n");
}

static void addReport(json::OStream &Json, const FileReport &Report) {
  Json.attribute("path", jsonText(Report.Path));
  Json.attribute("verdict", ratingOf(Report.Worst).JsonVerdict);
  Json.attribute("offloads", Report.Read
                                 ? json::Value(!Report.Read->Files.empty())
                                 : json::Value(nullptr));
  Json.attributeArray("findings", [&] {
    for (const Finding &Each : Report.Found)
      Json.object([&] {
        Json.attribute("severity", ratingOf(Each.Level).JsonSeverity);
        Json.attribute("id", Each.Id);
        Json.attribute("file", jsonText(Each.File));
        Json.attribute("entry", jsonTextOrNull(Each.Entry));
        Json.attribute("message", jsonText(Each.Message));
        Json.attribute("remedy", jsonText(Each.Remedy));
      });
  });
}

/// A file that can't be read becomes a finding, and the rest are still checked.
static std::vector<FileReport> judge(ArrayRef<std::string> Paths,
                                     ArrayRef<std::string> Targets,
                                     std::vector<Input> &Inputs) {
  std::vector<FileReport> Reports;
  StringMap<size_t> Positions;
  Findings Found;
  for (const std::string &Path : Paths) {
    if (!Positions.try_emplace(Path, Reports.size()).second)
      continue;
    Reports.emplace_back().Path = Path;
    Expected<Input> Read = readInput(Path);
    if (Read) {
      Inputs.push_back(std::move(*Read));
      continue;
    }
    std::string Why = toString(Read.takeError());
    reportError(makeError(Why));
    Reporter{Found, Path, Path}(Severity::Unreadable, "unreadable", Why,
                                "give an intact object, archive, shared "
                                "library or executable");
  }

  for (const Input &Each : Inputs)
    Reports[Positions[Each.Path]].Read = &Each;
  append_range(Found, runChecks(Inputs, Targets));
  for (Finding &Each : Found) {
    FileReport &Report = Reports[Positions[Each.Path]];
    Report.Worst = std::max(Report.Worst, Each.Level);
    Report.Found.push_back(std::move(Each));
  }
  return Reports;
}

int runVerify(Arguments Args) {
  cl::OptionCategory Category("verify options");
  cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                              cl::desc("FILE..."), cl::cat(Category));
  cl::opt<bool> AsJson("json", cl::desc("Print JSON"), cl::cat(Category));
  cl::list<std::string> Targets(
      "expect", cl::value_desc("triple[:arch]"), cl::cat(Category),
      cl::desc("Require an image for this target; may be repeated"));
  if (!parseArguments(
          Args, Category,
          "Checks that each FILE will launch the right kernels, without "
          "running "
          "it.\nObjects and archives are taken to be parts of one program.\n"
          "Exit status: 0 sound, 1 faults, 2 can't tell or bad input.\n",
          "  ompnames verify app libsolver.so\n"
          "  ompnames verify --expect nvptx64-nvidia-cuda:sm_80 app\n"
          "  ompnames verify --json *.o libsolver.a\n"))
    return BadInput;
  for (StringRef Target : Targets)
    if (Target.empty() || Target.front() == ':' || Target.back() == ':' ||
        Target.contains(','))
      return reportError(makeError("--expect takes one TRIPLE or TRIPLE:ARCH, "
                                   "not '" +
                                   Target + "'"));

  std::vector<Input> Inputs;
  std::vector<FileReport> Reports = judge(Paths, Targets, Inputs);
  Severity Worst = Severity::Note;
  for (const FileReport &Each : Reports)
    Worst = std::max(Worst, Each.Worst);

  if (AsJson)
    printJson([&](json::OStream &Json) {
      Json.attribute("verdict", ratingOf(Worst).JsonVerdict);
      Json.attributeArray("files", [&] {
        for (const FileReport &Each : Reports)
          Json.object([&] { addReport(Json, Each); });
      });
    });
  else
    for_each(Reports, printReport);
  return finishOutput(ratingOf(Worst).Status);
}

} // namespace ompnames
