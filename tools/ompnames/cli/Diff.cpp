//===- Diff.cpp - ompnames diff: the kernels that two builds differ in ----===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "report/Differences.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ompnames {

using report::Change;
using report::Difference;
using report::ResourceChanges;

static constexpr const char *GuessNote = " (paired by a guess)";

/// A binary is read through its JSON, so that it can't differ from its own
/// baseline.
static Expected<std::vector<report::Kernel>> readBuild(const std::string &Path,
                                                       bool WithNeeded) {
  // A baseline may come through a pipe; a device could have no end.
  std::unique_ptr<MemoryBuffer> File;
  if (sys::fs::get_file_type(Path) != sys::fs::file_type::character_file)
    if (auto Read = MemoryBuffer::getFile(Path))
      File = std::move(*Read);
  StringRef Text = File ? File->getBuffer() : "";
  std::string Listed;
  if (!report::isBaseline(Text)) {
    Expected<std::vector<object::Input>> Inputs = readInputs(Path, WithNeeded);
    if (!Inputs)
      return Inputs.takeError();
    warnOfDoubts(*Inputs);
    object::Catalog Items(filesOf(*Inputs));
    Items.demangleParents();
    raw_string_ostream OS(Listed);
    json::OStream Json(OS);
    Json.object([&] {
      Json.attribute("schema_version", JsonSchemaVersion);
      addFiles(Json, *Inputs, Items);
    });
    Text = OS.str();
  }
  auto Kernels = report::readBaseline(Text);
  return Kernels ? std::move(Kernels) : errorIn(Path, Kernels.takeError());
}

static StringRef wordFor(Change Kind) {
  constexpr StringLiteral Words[] = {"same", "moved", "changed", "added",
                                     "removed"};
  return Words[static_cast<unsigned>(Kind)];
}

static std::string placeOf(const report::Kernel &Shown) {
  if (!Shown.Source.File.empty())
    return object::spell(Shown.Source);
  return Shown.Source.Line ? "line " + utostr(Shown.Source.Line) : "-";
}

static bool isUnsure(const Difference &Pair) {
  return Pair.Old && Pair.New && !Pair.IsCodeCompared;
}

static const std::string &functionOf(const report::Kernel &Shown) {
  return Shown.Function.empty() ? Shown.Parent : Shown.Function;
}

static std::string describeKernel(const report::Kernel &Shown) {
  return placeOf(Shown) + "  " +
         (Shown.Title.empty() ? "" : Shown.Title + " in ") + functionOf(Shown);
}

static void printLine(const Difference &Pair) {
  const report::Kernel &Shown = Pair.New ? *Pair.New : *Pair.Old;
  std::string Line = describeKernel(Shown);
  if (Pair.Old && !Pair.Old->Function.empty() && !Shown.Function.empty() &&
      Pair.Old->Function != Shown.Function)
    Line += " (was in " + Pair.Old->Function + ")";
  if (Pair.Old && Pair.New && placeOf(*Pair.Old) != placeOf(Shown))
    Line += " (was at " + placeOf(*Pair.Old) + ")";
  if (isUnsure(Pair))
    Line += " (can't tell if its code is the same)";
  if (Pair.IsGuess)
    Line += GuessNote;
  Line += "  " + (Pair.Old && Pair.New ? Pair.Old->Name + " -> " : "");
  outs() << left_justify(wordFor(Pair.Kind), 9) << printable(Line + Shown.Name)
         << '\n';
}

static json::Value asJson(const report::Kernel *Shown) {
  if (!Shown)
    return nullptr;
  return json::Object{
      {"name", jsonTextOrNull(Shown->Name)},
      {"identity", jsonTextOrNull(Shown->Identity)},
      {"title", jsonTextOrNull(Shown->Title)},
      {"function", jsonTextOrNull(functionOf(*Shown))},
      {"file", jsonTextOrNull(Shown->Source.File)},
      {"line", Shown->Source.Line ? json::Value(Shown->Source.Line) : nullptr}};
}

static void addPair(json::OStream &Json, const Difference &Pair) {
  Json.attribute("guessed", Pair.IsGuess);
  Json.attribute("old", asJson(Pair.Old));
  Json.attribute("new", asJson(Pair.New));
}

static void addDifference(json::OStream &Json, const Difference &Pair) {
  Json.attribute("change", wordFor(Pair.Kind));
  Json.attribute("code_compared", Pair.IsCodeCompared);
  addPair(Json, Pair);
}

static std::string plainText(const json::Value &Figure) {
  auto Text = Figure.getAsString();
  return Text ? Text->str() : formatv("{0}", Figure).str();
}

static StringRef wordFor(const ResourceChanges &Kernel, double Tolerance) {
  double Worst = Kernel.Changes.front().Growth;
  return Worst > Tolerance ? "grew" : Worst < 0 ? "shrank" : "changed";
}

static void printChanges(const ResourceChanges &Kernel, double Tolerance) {
  std::vector<std::string> Changes;
  Changes.reserve(Kernel.Changes.size());
  for (const report::ResourceChange &Change : Kernel.Changes)
    Changes.push_back(Change.What.str() + " " + plainText(Change.Old) + " -> " +
                      plainText(Change.New));
  outs() << left_justify(wordFor(Kernel, Tolerance), 9)
         << printable(describeKernel(*Kernel.Pair->New) +
                      (Kernel.Pair->IsGuess ? GuessNote : "") + "  " +
                      StringRef(Kernel.Target).split(':').second.str() + "  " +
                      join(Changes, ", "))
         << '\n';
}

static void addChanges(json::OStream &Json, const ResourceChanges &Kernel,
                       double Tolerance) {
  Json.attribute("change", wordFor(Kernel, Tolerance));
  addPair(Json, *Kernel.Pair);
  Json.attribute("target", Kernel.Target);
  Json.attributeArray("resources", [&] {
    for (const report::ResourceChange &Change : Kernel.Changes)
      Json.value(json::Object{
          {"name", Change.What}, {"old", Change.Old}, {"new", Change.New}});
  });
}

static Expected<int> reportResources(ArrayRef<Difference> Pairs,
                                     double Tolerance, bool AsJson) {
  report::GrowthReport Growths = report::compareResources(Pairs);
  if (Growths.NotCompared && !Growths.Compared)
    return makeError(
        "no kernel has figures for one GPU in both builds; they need linked "
        "machine code, or a baseline of that from ompnames 0.3 or later");
  if (AsJson)
    printJson([&](json::OStream &Json) {
      Json.attribute("not_compared", int64_t(Growths.NotCompared));
      Json.attributeArray("kernels", [&] {
        for (const ResourceChanges &Kernel : Growths.Kernels)
          Json.object([&] { addChanges(Json, Kernel, Tolerance); });
      });
    });
  else
    for (const ResourceChanges &Kernel : Growths.Kernels)
      printChanges(Kernel, Tolerance);
  bool Grew = !Growths.Kernels.empty() &&
              Growths.Kernels.front().Changes.front().Growth > Tolerance;
  int Status = finishOutput(Grew ? FaultsFound : Success);
  if (!Growths.Compared)
    reportWarning("neither build has a kernel in a linked GPU image");
  else if (Growths.NotCompared)
    reportWarning("not compared, as only one build has their figures: " +
                  Twine(Growths.NotCompared) + " of " +
                  Twine(Growths.Compared + Growths.NotCompared) + " kernels");
  return Status;
}

Expected<int> runDiff(Arguments Args) {
  cl::opt<std::string> OldPath(cl::Positional, cl::Required, cl::desc("OLD"));
  cl::opt<std::string> NewPath(cl::Positional, cl::Required, cl::desc("NEW"));
  cl::opt<bool> AsJson("json", cl::desc("Print JSON"));
  cl::opt<bool> Needed("needed",
                       cl::desc("Add the libraries that each program needs"));
  cl::opt<bool> OfResources(
      "resources",
      cl::desc("Print what changed in the GPU kernels' registers, stack and "
               "the like; the status is 1 if any grew"));
  cl::opt<double> Tolerance(
      "tolerance", cl::value_desc("PERCENT"),
      cl::desc("With --resources, allow this much growth"));
  if (!parseArguments(
          Args, "diff options",
          "Prints each kernel that was added, removed, changed or moved. OLD "
          "and NEW\nare binaries, or the saved output of `ompnames list "
          "--json`. The status\nis 0 if kernels at most moved, and else 1.\n",
          "  ompnames diff old/app new/app\n"
          "  ompnames diff kernels.json app\n"
          "  ompnames diff --resources --tolerance 5 kernels.json app\n"))
    return BadInput;
  if (Tolerance.getNumOccurrences() && !(OfResources && Tolerance >= 0))
    return makeError("--tolerance goes with --resources, and is 0 or more");
  auto Old = readBuild(OldPath, Needed);
  if (!Old)
    return Old.takeError();
  auto New = readBuild(NewPath, Needed);
  if (!New)
    return New.takeError();

  std::vector<Difference> Differences = report::compareBuilds(*Old, *New);
  if (OfResources)
    return reportResources(Differences, Tolerance, AsJson);
  size_t Unsure = count_if(Differences, isUnsure);
  erase_if(Differences,
           [](const Difference &Pair) { return Pair.Kind == Change::None; });
  if (AsJson)
    printJson([&](json::OStream &Json) {
      Json.attribute("code_not_compared", int64_t(Unsure));
      addObjects(Json, "kernels", Differences, addDifference);
    });
  else
    for_each(Differences, printLine);
  int Status = finishOutput(
      all_of(Differences,
             [](const Difference &Pair) { return Pair.Kind == Change::Moved; })
          ? Success
          : FaultsFound);
  if (Unsure)
    reportWarning("can't tell if the code of " + Twine(Unsure) +
                  (Unsure == 1 ? " kernel" : " kernels") +
                  " is the same: that needs the plugin's manifests, from one "
                  "naming scheme and one major version of Clang");
  return Status;
}

} // namespace ompnames
