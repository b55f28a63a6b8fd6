//===- Diff.cpp - ompnames diff: the kernels that two builds differ in ----===//

#include "cli/ListJson.h"
#include "cli/Subcommands.h"
#include "report/Differences.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ompnames {

using report::Change;
using report::Difference;

/// A binary is read through its JSON, so that it can't differ from its own
/// baseline.
static Expected<std::vector<report::Kernel>>
readBuild(const std::string &Path) {
  // A baseline may come through a pipe; a device could have no end.
  std::unique_ptr<MemoryBuffer> File;
  if (sys::fs::get_file_type(Path) != sys::fs::file_type::character_file)
    if (auto Read = MemoryBuffer::getFile(Path))
      File = std::move(*Read);
  StringRef Text = File ? File->getBuffer() : "";
  std::string Listed;
  if (!report::isBaseline(Text)) {
    Expected<std::vector<object::Input>> Inputs = readInputs(Path);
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

static std::string placeOf(const report::Kernel &Each) {
  if (!Each.Source.File.empty())
    return object::spell(Each.Source);
  return Each.Source.Line ? "line " + utostr(Each.Source.Line) : "-";
}

static bool isUnsure(const Difference &Each) {
  return Each.Old && Each.New && !Each.IsCodeCompared;
}

static void printLine(const Difference &Each) {
  const report::Kernel &Shown = Each.New ? *Each.New : *Each.Old;
  std::string Line = placeOf(Shown) + "  " +
                     (Shown.Title.empty() ? "" : Shown.Title + " in ") +
                     (Shown.Function.empty() ? Shown.Parent : Shown.Function);
  if (Each.Old && Each.New && placeOf(*Each.Old) != placeOf(Shown))
    Line += " (was at " + placeOf(*Each.Old) + ")";
  if (isUnsure(Each))
    Line += " (can't tell if its code is the same)";
  Line += "  " + (Each.Old && Each.New ? Each.Old->Name + " -> " : "");
  outs() << left_justify(wordFor(Each.Kind), 9) << printable(Line + Shown.Name)
         << '\n';
}

static json::Value asJson(const report::Kernel *Each) {
  if (!Each)
    return nullptr;
  return json::Object{
      {"name", jsonTextOrNull(Each->Name)},
      {"identity", jsonTextOrNull(Each->Identity)},
      {"title", jsonTextOrNull(Each->Title)},
      {"function",
       jsonTextOrNull(Each->Function.empty() ? Each->Parent : Each->Function)},
      {"file", jsonTextOrNull(Each->Source.File)},
      {"line", Each->Source.Line ? json::Value(Each->Source.Line) : nullptr}};
}

static void addDifference(json::OStream &Json, const Difference &Each) {
  Json.attribute("change", wordFor(Each.Kind));
  Json.attribute("code_compared", Each.IsCodeCompared);
  Json.attribute("old", asJson(Each.Old));
  Json.attribute("new", asJson(Each.New));
}

int runDiff(Arguments Args) {
  cl::OptionCategory Category("diff options");
  cl::opt<std::string> OldPath(cl::Positional, cl::Required, cl::desc("OLD"),
                               cl::cat(Category));
  cl::opt<std::string> NewPath(cl::Positional, cl::Required, cl::desc("NEW"),
                               cl::cat(Category));
  cl::opt<bool> AsJson("json", cl::desc("Print JSON"), cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Prints each kernel that was added, removed, changed or moved. OLD "
          "and NEW\nare binaries, or the saved output of `ompnames list "
          "--json`. The status\nis 0 if kernels at most moved, and else 1.\n",
          "  ompnames diff old/app new/app\n"
          "  ompnames diff kernels.json app\n"))
    return BadInput;
  auto Old = readBuild(OldPath);
  if (!Old)
    return reportError(Old.takeError());
  auto New = readBuild(NewPath);
  if (!New)
    return reportError(New.takeError());

  std::vector<Difference> Found = report::compareBuilds(*Old, *New);
  size_t Unsure = count_if(Found, isUnsure);
  erase_if(Found,
           [](const Difference &Each) { return Each.Kind == Change::None; });
  if (AsJson)
    printJson([&](json::OStream &Json) {
      Json.attribute("code_not_compared", int64_t(Unsure));
      Json.attributeArray("kernels", [&] {
        for (const Difference &Each : Found)
          Json.object([&] { addDifference(Json, Each); });
      });
    });
  else
    for_each(Found, printLine);
  int Status = finishOutput(
      all_of(Found,
             [](const Difference &Each) { return Each.Kind == Change::Moved; })
          ? Success
          : FaultsFound);
  if (Unsure)
    reportWarning("can't tell if the code of " + Twine(Unsure) +
                  (Unsure == 1 ? " kernel" : " kernels") +
                  " is the same: that needs the manifests of ompnames 0.2 or "
                  "later, from one major version of Clang");
  return Status;
}

} // namespace ompnames
