//===- DiffResources.cpp - ompnames diff --resources: what grew -----------===//

#include "cli/CommandLine.h"
#include "cli/Diff.h"
#include "cli/InputOutput.h"
#include "report/Growth.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ompnames {

static std::string plainText(const json::Value &Figure) {
  auto Text = Figure.getAsString();
  return Text ? Text->str() : formatv("{0}", Figure).str();
}

static StringRef wordFor(const report::ResourceChanges &Kernel,
                         double Tolerance) {
  double Worst = Kernel.Changes.front().Growth;
  return Worst > Tolerance ? "grew" : Worst < 0 ? "shrank" : "changed";
}

static void printChanges(const report::ResourceChanges &Kernel,
                         double Tolerance) {
  std::vector<std::string> Changes;
  Changes.reserve(Kernel.Changes.size());
  for (const report::ResourceChange &Change : Kernel.Changes)
    Changes.push_back(Change.What.str() + " " + plainText(Change.Old) + " -> " +
                      plainText(Change.New));
  outs() << left_justify(wordFor(Kernel, Tolerance), 9)
         << printable(describeKernel(*Kernel.Pair->New) +
                      (Kernel.Pair->IsGuess ? GuessNote.str() : "") + "  " +
                      StringRef(Kernel.Target).split(':').second.str() + "  " +
                      join(Changes, ", "))
         << '\n';
}

static void addChanges(json::OStream &Json,
                       const report::ResourceChanges &Kernel,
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

int reportResources(ArrayRef<report::Difference> Pairs, double Tolerance,
                    bool AsJson) {
  report::GrowthReport Growths = report::compareResources(Pairs);
  if (Growths.NotCompared && !Growths.Compared)
    return reportError(makeError(
        "no kernel has figures for one GPU in both builds; they need linked "
        "machine code, or a baseline of that from ompnames 0.3 or later"));
  if (AsJson)
    printJson([&](json::OStream &Json) {
      Json.attribute("not_compared", int64_t(Growths.NotCompared));
      Json.attributeArray("kernels", [&] {
        for (const report::ResourceChanges &Kernel : Growths.Kernels)
          Json.object([&] { addChanges(Json, Kernel, Tolerance); });
      });
    });
  else
    for (const report::ResourceChanges &Kernel : Growths.Kernels)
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

} // namespace ompnames
