//===- Explain.cpp - ompnames explain: where one kernel came from ---------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/Catalog.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

static void printPlace(StringRef Place) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(Place) << ": ";
}

static void printNote(StringRef Place, const Twine &Text) {
  printPlace(Place);
  WithColor(outs(), raw_ostream::CYAN, /*Bold=*/true) << "note: ";
  outs() << printable(Text.str()) << '\n';
}

static void printOrigins(const Item &Each) {
  for (const MacroExpansion &Macro : Each.trace()->Macros)
    printNote(spell(Macro.At), "expanded from macro '" + Macro.Name + "'");
  for (const Origin &From : Each.Origins) {
    for (const SourcePoint &Include : From.Record->Trace.Includes)
      printNote(spell(Include), "in file included from here");
    printNote(Each.File->Name, "compiled in unit '" + From.Unit->Unit + "'");
  }
}

static void explain(const Item &Each) {
  const HostFile &File = *Each.File;
  printPlace(Each.trace() ? Each.site() : File.Name);
  outs() << spell(Each.Host->Kind) << ' ' << printable(Each.Host->Name)
         << (Each.Host->Kind == EntryKind::Kernel ? " in '" : " for '")
         << printable(Each.ReadableParent) << '\'';
  if (!Each.trace() && Each.Line)
    outs() << " at line " << Each.Line;
  outs() << '\n';

  if (Each.trace())
    printOrigins(Each);
  else if (Each.Owner->Producer == Compiler::Gcc)
    printNote(File.Name, "GCC records no source position");
  else if (Each.Named == Namer::Flang)
    printNote(File.Name, "Flang records no source position");
  else if (Each.Named == Namer::Clang)
    printNote(File.Name, "compiled without the ompnames plugin, so there is no "
                         "include or macro trace");
  else
    printNote(File.Name, "no manifest covers it, so there is no include or "
                         "macro trace");

  for (unsigned Index : Each.Owner->Images)
    printNote(File.Name,
              Twine(Each.isIn(File.Images[Index]) ? "in" : "not in") +
                  " image " + Twine(Index) + " (" +
                  File.Images[Index].target() + ")");
}

static SetVector<StringRef> findNames(ArrayRef<Item> Items, StringRef Part) {
  SetVector<StringRef> Names;
  for (const Item &Each : Items)
    if (Each.Host->Name.contains(Part))
      Names.insert(Each.Host->Name);
  // A whole name may also be part of another: _l1 of _l12.
  if (Names.count(Part))
    Names.remove_if([&](StringRef Name) { return Name != Part; });
  return Names;
}

static Error ambiguity(StringRef Path, StringRef Part,
                       ArrayRef<StringRef> Names) {
  constexpr size_t MaxShown = 10;
  std::string Message = (Path + ": " + Twine(Names.size()) +
                         " names contain '" + Part + "'; give more of one:")
                            .str();
  for (StringRef Name : Names.take_front(MaxShown))
    Message += (" " + Name).str();
  return makeError(Message + (Names.size() > MaxShown ? " ..." : ""));
}

int runExplain(Arguments Args) {
  cl::OptionCategory Category("explain options");
  cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("FILE"),
                            cl::cat(Category));
  cl::opt<std::string> Part(cl::Positional, cl::Required, cl::desc("NAME"),
                            cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Shows the site of one kernel or variable, with the includes and\n"
          "macro expansions that lead to it. NAME may be a unique part of its "
          "name.\n",
          "  ompnames explain app __omp_offloading_9d1c03f2_77b0e4a1_main_l12\n"
          "  ompnames explain app 9d1c03f2\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs = readInputs(Path.getValue());
  if (!Inputs)
    return reportError(Inputs.takeError());
  Catalog Items(filesOf(*Inputs));
  SetVector<StringRef> Names = findNames(Items.items(), Part);
  if (Names.empty()) {
    reportError(makeError(Path + ": no name contains '" + Part +
                          "'; `ompnames list` shows them all"));
    return NoMatch;
  }
  if (Names.size() > 1)
    return reportError(ambiguity(Path, Part, Names.getArrayRef()));

  Items.demangleParents();
  for (const Item &Each : Items.items())
    if (Each.Host->Name == Names.front())
      explain(Each);
  return finishOutput(Success);
}

} // namespace ompnames
