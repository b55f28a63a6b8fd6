//===- Verify.cpp - ompnames verify: a gate for CI and packagers ----------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "verify/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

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
    {"note", "sound", "note", "sound", raw_ostream::CYAN, Success},
    {"unknown", "unknown", "warning", "can't tell", raw_ostream::MAGENTA,
     BadInput},
    {"fault", "faulty", "error", "faulty", raw_ostream::RED, FaultsFound},
    {"unreadable", "unreadable", "error", "unreadable", raw_ostream::RED,
     BadInput}};

} // namespace

static const Rating &ratingOf(Severity Level) {
  return Ratings[static_cast<unsigned>(Level)];
}

static void printReport(const Report &Judged) {
  for (const Finding &Issue : Judged.Found) {
    if (Issue.Level == Severity::Unreadable)
      return;
    const Rating &Style = ratingOf(Issue.Level);
    printDiagnostic(Issue.File, Style.Color, Style.Label,
                    Issue.Message + " [" + spell(Issue.Kind) + "]");
    outs() << "  remedy: " << printable(Issue.Remedy) << '\n';
  }
  outs() << printable(Judged.Path) << ": " << ratingOf(Judged.worst()).Verdict;
  if (Judged.worst() == Severity::Note && !Judged.gaps().empty())
    outs() << " (not checked: " << printable(join(Judged.gaps(), "; ")) << ')';
  else if (!Judged.Offloads)
    outs() << " (no offloading)";
  outs() << '\n';
}

static void addFinding(json::OStream &Json, const Finding &Issue) {
  Json.attribute("severity", ratingOf(Issue.Level).JsonSeverity);
  Json.attribute("id", spell(Issue.Kind));
  Json.attribute("file", jsonText(Issue.File));
  Json.attribute("entry", jsonTextOrNull(Issue.Entry));
  Json.attribute("message", jsonText(Issue.Message));
  Json.attribute("remedy", jsonText(Issue.Remedy));
}

static void addReport(json::OStream &Json, const Report &Judged) {
  Json.attribute("path", jsonText(Judged.Path));
  Json.attribute("verdict", ratingOf(Judged.worst()).JsonVerdict);
  Json.attribute("offloads", Judged.worst() == Severity::Unreadable
                                 ? json::Value(nullptr)
                                 : json::Value(Judged.Offloads));
  Json.attributeArray("not_checked", [&] {
    for (StringRef Gap : Judged.gaps())
      Json.value(jsonText(Gap));
  });
  addObjects(Json, "findings", Judged.Found, addFinding);
}

static Expected<object::Target> parseExpected(StringRef Text) {
  object::Target Wanted = object::Target::parse(Text);
  // An image with no setting suits both, so a mistyped feature would pass.
  bool HasKnownFeatures =
      all_of(drop_begin(split(Wanted.Arch, ':')), [](StringRef Feature) {
        return (Feature.consume_back("+") || Feature.consume_back("-")) &&
               (Feature == "xnack" || Feature == "sramecc");
      });
  if (Wanted.Triple.empty() || Text.back() == ':' || Text.contains(',') ||
      !HasKnownFeatures)
    return makeError("--expect takes one TRIPLE or TRIPLE:ARCH, or a GPU's "
                     "target ID, not '" +
                     Text + "'");
  return Wanted;
}

Expected<int> runVerify(Arguments Args) {
  cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                              cl::desc("FILE-OR-FOLDER..."));
  cl::opt<bool> AsJson("json", cl::desc("Print JSON"));
  cl::list<std::string> Targets(
      "expect", cl::value_desc("triple[:arch]"),
      cl::desc("Require an image for this target; may be repeated"));
  cl::opt<std::string> RequirePlugin(
      "require-plugin", cl::ValueOptional, cl::value_desc("all"),
      cl::init("false"),
      cl::desc("Fail on any of Clang's kernels that the plugin did not name; "
               "with =all, on Flang's too"));
  cl::opt<bool> NoNeeded(
      "no-needed",
      cl::desc("Leave out the shared libraries that a file needs"));
  cl::list<std::string> Objects(
      "object", cl::value_desc("file"),
      cl::desc(
          "An object that the first FILE was linked from; may be repeated"));
  if (!parseArguments(
          Args, "verify options",
          "Checks that each FILE will launch the right kernels, without "
          "running it.\n"
          "Objects and archives are taken as one link, in their order. In a "
          "FOLDER,\neach program and library is checked.\n"
          "Exit status: 0 sound, 1 faults, 2 can't tell or bad input.\n",
          "  ompnames verify build\n"
          "  ompnames verify --require-plugin app libsolver.so\n"
          "  ompnames verify --expect nvptx64-nvidia-cuda:sm_80 app\n"
          "  ompnames verify --json *.o libsolver.a\n"))
    return BadInput;
  std::string Value = StringRef(RequirePlugin).lower();
  auto Coverage = StringSwitch<std::optional<Required>>(Value)
                      .Case("all", Required::All)
                      .Case("", Required::Clang)
                      .Case("1", Required::Clang)
                      .Case("true", Required::Clang)
                      .Case("0", Required::None)
                      .Case("false", Required::None)
                      .Default(std::nullopt);
  if (!Coverage)
    return makeError("--require-plugin takes no value, or the value 'all'");
  verify::Options Wanted{{}, *Coverage, !NoNeeded, Objects};
  for (StringRef Text : Targets)
    if (Error Failure =
            parseExpected(Text).moveInto(Wanted.Expected.emplace_back()))
      return Failure;

  std::vector<Report> Reports = verifyPaths(Paths, Wanted);
  Severity Worst = Severity::Note;
  for (const Report &Judged : Reports) {
    Worst = std::max(Worst, Judged.worst());
    if (Judged.worst() == Severity::Unreadable)
      reportError(makeError(Judged.Found.front().Message));
  }

  if (AsJson)
    printJson([&](json::OStream &Json) {
      Json.attribute("verdict", ratingOf(Worst).JsonVerdict);
      addObjects(Json, "files", Reports, addReport);
    });
  else
    for_each(Reports, printReport);
  return ratingOf(Worst).Status;
}

} // namespace ompnames
