//===- Explain.cpp - ompnames explain: where one kernel came from ---------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/Catalog.h"
#include "ompnames/Compat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <array>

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

static void printSubject(const Item &Each) {
  printPlace(Each.trace() ? spell(*Each.authorsLine()) : Each.File->Name);
  if (!Each.source()) {
    outs() << spell(Each.Host->Kind) << ' ' << printable(Each.Host->Name)
           << (Each.Host->Kind == EntryKind::Kernel ? " in '" : " for '")
           << printable(Each.ReadableParent) << '\'';
    if (!Each.trace() && Each.Line)
      outs() << " at line " << Each.Line;
    outs() << '\n';
    return;
  }
  const KernelDetails &Kernel = *Each.details();
  outs() << "kernel " << printable(Each.headline()) << '\n';
  if (Kernel.Call.Line)
    printNote(spell(Kernel.Call),
              "passed to a template here" +
                  (Kernel.Title.empty() ? "" : ", as \"" + Kernel.Title + '"'));
  printNote(Each.site(), "its region is in '" + Each.ReadableParent + "'");
  printNote(Each.File->Name, "named " + Each.Host->Name);
}

static void explain(const Item &Each) {
  const HostFile &File = *Each.File;
  printSubject(Each);
  if (Each.trace())
    printOrigins(Each);
  else if (Each.Owner->Producer == Compiler::Gcc)
    printNote(File.Name, "GCC records no source position");
  else if (Each.Named == Namer::Flang)
    printNote(File.Name, "no manifest covers it, and Flang records no file");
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

/// Whether \p Given is \p Whole, or its end from a \p Separator on.
static bool isTailOf(StringRef Given, StringRef Whole, StringRef Separator) {
  return Whole.consume_back(Given) &&
         (Whole.empty() || hasSuffix(Whole, Separator));
}

static bool isAt(const Item &Each, StringRef Place) {
  if (!Each.trace() || !Place.contains(':'))
    return false;
  SmallVector<SourcePoint, 3> Points = {Each.trace()->Site};
  if (Each.source())
    Points.append({*Each.source(), Each.details()->Call});
  Place = sys::path::remove_leading_dotslash(Place);
  return any_of(Points, [&](const SourcePoint &At) {
    // The manifest may have more of the path than was given, or less.
    return any_of(
        std::array{spell(At), spell({At.File, At.Line})}, [&](StringRef Known) {
          return At.Line &&
                 (isTailOf(Place, Known, "/") || isTailOf(Known, Place, "/"));
        });
  });
}

static bool isInFunction(const Item &Each, StringRef Function) {
  StringRef Parent = Each.ReadableParent;
  // Past a template's return type.
  StringRef Plain = Parent.take_front(Parent.find_first_of("<("));
  Plain = Plain.substr(Plain.rfind(' ') + 1);
  return Function == Parent || Function == Each.Parent ||
         isTailOf(Function, Plain, "::") ||
         (Each.details() && isTailOf(Function, Each.details()->Function, "::"));
}

template <typename Test>
static SetVector<StringRef> namesWhere(ArrayRef<Item> Items, Test Matches) {
  SetVector<StringRef> Names;
  for (const Item &Each : Items)
    if (Matches(Each))
      Names.insert(Each.Host->Name);
  return Names;
}

/// Those that \p Text names exactly, in the first way that it names any.
static SetVector<StringRef> findExactly(ArrayRef<Item> Items, StringRef Text) {
  using Test = bool (*)(const Item &, StringRef);
  const std::array<Test, 4> Ways = {
      [](const Item &Each, StringRef Given) {
        return Each.Host->Name == Given || Each.Identity == Given;
      },
      [](const Item &Each, StringRef Given) {
        return Each.title() == Given ||
               (Each.details() && Each.details()->Title == Given);
      },
      isAt, isInFunction};
  SetVector<StringRef> Names;
  for (Test Matches : Ways)
    if (Names.empty() && !Text.empty())
      Names = namesWhere(Items,
                         [&](const Item &Each) { return Matches(Each, Text); });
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
  cl::opt<std::string> Wanted(cl::Positional, cl::Required, cl::desc("KERNEL"),
                              cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Shows where a kernel or variable is written, with the includes and\n"
          "macros that lead to it. KERNEL is a title, a label, a function,\n"
          "FILE:LINE, an identity, or a unique part of a name.\n",
          "  ompnames explain app axpy\n"
          "  ompnames explain app step.cpp:42\n"
          "  ompnames explain app 9d1c03f2\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs = readInputs(Path.getValue());
  if (!Inputs)
    return reportError(Inputs.takeError());
  Catalog Items(filesOf(*Inputs));
  Items.demangleParents();
  SetVector<StringRef> Names = findExactly(Items.items(), Wanted);
  if (Names.empty()) {
    // As a narrow table or a profiler has cut it.
    StringRef Part = StringRef(Wanted).rtrim('.');
    Names = namesWhere(Items.items(), [&](const Item &Each) {
      return Each.Host->Name.contains(Part);
    });
    if (Names.size() > 1)
      return reportError(ambiguity(Path, Part, Names.getArrayRef()));
  }
  if (Names.empty()) {
    reportError(makeError(Path + ": no name contains '" + Wanted +
                          "', and no title, function or line is that; "
                          "`ompnames list` shows them all"));
    return NoMatch;
  }
  for (const Item &Each : Items.items())
    if (Names.count(Each.Host->Name))
      explain(Each);
  return Success;
}

} // namespace ompnames
