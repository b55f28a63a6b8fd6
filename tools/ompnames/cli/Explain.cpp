//===- Explain.cpp - ompnames explain: where one kernel came from ---------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/KernelResources.h"
#include "object/format/Isolation.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "report/Replacer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <array>

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

static void printNote(StringRef Place, const Twine &Text) {
  printDiagnostic(Place, raw_ostream::CYAN, "note", Text);
}

static void printOrigins(const Item &Listed) {
  for (const MacroExpansion &Macro : Listed.trace()->Macros)
    printNote(spell(Macro.At), "expanded from macro '" + Macro.Name + "'");
  for (const Origin &From : Listed.Origins) {
    for (const SourcePoint &Include : From.Record->Trace.Includes)
      printNote(spell(Include), "in file included from here");
    const Manifest &Unit = *From.Unit;
    printNote(Listed.File->Name,
              "compiled in unit '" +
                  (Unit.SourceFile.empty() ? Unit.Unit : Unit.SourceFile) +
                  "'");
  }
}

static void printSubject(const Item &Listed) {
  const SourcePoint *At = Listed.authorsLine();
  printBold(printable(At ? spell(*At) : Listed.File->Name) + ": ");
  if (!Listed.source()) {
    outs() << spell(Listed.Host->Kind) << ' ' << printable(Listed.Host->Name)
           << (Listed.Host->Kind == EntryKind::Kernel ? " in '" : " for '")
           << printable(Listed.ReadableParent) << '\'';
    if (!Listed.trace() && Listed.Line)
      outs() << " at line " << Listed.Line;
    outs() << '\n';
    return;
  }
  outs() << "kernel " << printable(Listed.headline()) << '\n';
  for (const KernelCall &Call : Listed.calls())
    printNote(spell(Call.At),
              "passed to a template here" +
                  (Call.Title.empty() ? "" : ", as \"" + Call.Title + '"'));
  printNote(Listed.site(), "its region is in '" + Listed.ReadableParent + "'");
  printNote(Listed.File->Name, "named " + Listed.Host->Name);
}

static std::string asWords(std::string Key) {
  std::replace(Key.begin(), Key.end(), '_', ' ');
  return Key;
}

static void printResources(const Item &Kernel, KernelResources &Measured) {
  for (const ImageResources &In : Measured.of(Kernel)) {
    std::vector<std::string> Figures;
    for (auto [Key, Figure] : zip(Resources::Keys, In.Used.Figures))
      if (Figure)
        Figures.push_back(utostr(*Figure) + " " + asWords(Key.str()));
    if (!Figures.empty())
      printNote(Kernel.File->Name, "on " +
                                       In.Holder->Images[In.Image].Device.Arch +
                                       " it takes " + join(Figures, ", "));
  }
}

static void explain(const Item &Listed) {
  const HostFile &File = *Listed.File;
  printSubject(Listed);
  if (Listed.trace())
    printOrigins(Listed);
  else if (Listed.Owner->Producer == Compiler::Gcc)
    printNote(File.Name, Listed.DebugLine.Line
                             ? "GCC records no include or macro trace"
                             : "GCC records no source position without -g");
  else if (Listed.Named == Namer::Flang)
    printNote(File.Name, "no manifest covers it, and Flang records no file");
  else if (Listed.Named == Namer::Clang)
    printNote(File.Name, "compiled without the ompnames plugin, so there is no "
                         "include or macro trace");
  else
    printNote(File.Name, "no manifest covers it, so there is no include or "
                         "macro trace");

  for (unsigned Index : Listed.Owner->Images)
    printNote(File.Name,
              Twine(Listed.isIn(File.Images[Index]) ? "in" : "not in") +
                  " image " + Twine(Index) + " (" +
                  File.Images[Index].target() + ")");
}

/// Whether \p Given is \p Whole, or its end from a \p Separator on.
static bool isTailOf(StringRef Given, StringRef Whole, StringRef Separator) {
  return Whole.consume_back(Given) &&
         (Whole.empty() || hasSuffix(Whole, Separator));
}

static bool isAt(const Item &Listed, StringRef Place) {
  if (!Listed.trace() || !Place.contains(':'))
    return false;
  SmallVector<SourcePoint, 3> Points = {Listed.trace()->Site};
  if (Listed.source())
    Points.push_back(*Listed.source());
  for (const KernelCall &Call : Listed.calls())
    Points.push_back(Call.At);
  Place = sys::path::remove_leading_dotslash(Place);
  return any_of(Points, [&](const SourcePoint &At) {
    // The manifest may have more of the path than was given, or less.
    return any_of(std::array{spell(At), spell({At.File, At.Line})},
                  [&](StringRef Recorded) {
                    return At.Line && (isTailOf(Place, Recorded, "/") ||
                                       isTailOf(Recorded, Place, "/"));
                  });
  });
}

static bool isInFunction(const Item &Listed, StringRef Function) {
  std::string Lower = Function.lower();
  if (Listed.isFortran() && Function != Listed.Parent)
    Function = Lower;
  StringRef Parent = Listed.ReadableParent;
  // Past a template's return type.
  StringRef Plain = Parent.take_front(Parent.find_first_of("<("));
  Plain = Plain.substr(Plain.rfind(' ') + 1);
  return Function == Parent || Function == Listed.Parent ||
         isTailOf(Function, Plain, "::") ||
         (Listed.details() &&
          isTailOf(Function, Listed.details()->Function, "::"));
}

/// As a tool prints it: NAME.kd, NAME_debug__ or <NAME+0x1c>.
static bool isNamedIn(const Item &Listed, StringRef Text) {
  StringRef Name = Listed.Host->Name;
  size_t At = Text.find(Name);
  if (Name.empty() || At == StringRef::npos)
    return false;
  StringRef Rest = Text.substr(At + Name.size());
  return hasPrefix(Name, KernelPrefix)
             ? !report::makesAnotherName(Rest) && !report::isCutHere(Rest)
             : At == 0 && (Rest == ".kd" || hasPrefix(Rest, "+"));
}

template <typename Test>
static SetVector<StringRef> namesWhere(ArrayRef<Item> Items, Test Matches) {
  SetVector<StringRef> Names;
  for (const Item &Listed : Items)
    if (Matches(Listed))
      Names.insert(Listed.Host->Name);
  return Names;
}

/// The innermost kernels around FILE:LINE. Where a manifest doesn't say where a
/// region ends, that is the last one before it.
static SetVector<StringRef> findAround(ArrayRef<Item> Items, StringRef Place,
                                       bool InTemplates) {
  auto [File, Rest] = sys::path::remove_leading_dotslash(Place).split(':');
  unsigned Line = 0, Nearest = 0;
  bool IsEndKnown = true;
  SetVector<StringRef> Names;
  if (Rest.consumeInteger(10, Line))
    return Names;
  auto IsBefore = [&, File = File](const SourcePoint *Start) {
    return Start && Start->Line <= Line &&
           (isTailOf(File, Start->File, "/") ||
            isTailOf(Start->File, File, "/"));
  };
  // A template's region has ended where a later kernel is written.
  for (const Item &Listed : Items)
    if (InTemplates && Listed.Index && IsBefore(Listed.authorsLine()))
      Nearest = std::max(Nearest, Listed.authorsLine()->Line);
  for (const Item &Listed : Items) {
    const SourcePoint *Start = Listed.Index ? Listed.authorsLine() : nullptr;
    unsigned End = Listed.details() ? Listed.details()->LastLine : 0;
    if (InTemplates) {
      Start = Listed.source() ? &Listed.trace()->Site : nullptr;
      End = 0;
    }
    if (!IsBefore(Start) || Start->Line < Nearest || (End && End < Line))
      continue;
    if (std::exchange(Nearest, Start->Line) != Start->Line)
      Names.clear();
    Names.insert(Listed.Host->Name);
    IsEndKnown = End;
  }
  if (!IsEndKnown)
    reportNote("this is the last region before that line; where it ends is not "
               "recorded");
  return Names;
}

/// A manifest has no folder of a file that was named by its absolute path. But
/// it has a symbol of the unit, which the file that \p Place names may show.
static void keepThoseOfFile(SetVector<StringRef> &Names, ArrayRef<Item> Items,
                            StringRef Place) {
  StringRef Path = Place.split(':').first;
  if (Names.size() < 2 || !Path.contains('/') ||
      !sys::fs::is_regular_file(Path))
    return;
  auto Text = MemoryBuffer::getFile(Path);
  SetVector<StringRef> Kept = namesWhere(Items, [&](const Item &Listed) {
    if (!Text || !Names.count(Listed.Host->Name) || Listed.Origins.empty())
      return false;
    std::string Symbol =
        demangleAll({Listed.Origins.front().Unit->Unit}).front();
    StringRef Name = StringRef(Symbol).split('(').first;
    return (*Text)->getBuffer().contains(Name.substr(Name.rfind(':') + 1));
  });
  if (!Kept.empty())
    Names = std::move(Kept);
}

/// Those that \p Text names exactly, in the first way that it names any.
static SetVector<StringRef> findExactly(ArrayRef<Item> Items, StringRef Text) {
  using Test = bool (*)(const Item &, StringRef);
  const std::array<Test, 5> Ways = {
      [](const Item &Listed, StringRef Given) {
        return Listed.Host->Name == Given || Listed.Identity == Given;
      },
      isNamedIn,
      [](const Item &Listed, StringRef Given) {
        return Listed.title() == Given ||
               any_of(Listed.calls(), [&](const KernelCall &Call) {
                 return Call.Title == Given;
               });
      },
      isAt, isInFunction};
  SetVector<StringRef> Names;
  for (Test Matches : Ways)
    if (Names.empty() && !Text.empty())
      Names = namesWhere(
          Items, [&](const Item &Listed) { return Matches(Listed, Text); });
  for (bool InTemplates : {false, true})
    if (Names.empty())
      Names = findAround(Items, Text, InTemplates);
  keepThoseOfFile(Names, Items, Text);
  return Names;
}

static Error ambiguity(StringRef Path, StringRef Part,
                       ArrayRef<StringRef> Names) {
  constexpr size_t MaxShown = 10;
  return makeError(
      Path + ": " + Twine(Names.size()) + " names contain '" + Part +
      "'; give more of one: " + join(Names.take_front(MaxShown), " ") +
      (Names.size() > MaxShown ? " ..." : ""));
}

Expected<int> runExplain(Arguments Args) {
  cl::opt<std::string> Path(cl::Positional, cl::Required,
                            cl::desc("FILE-OR-FOLDER"));
  cl::opt<std::string> Wanted(cl::Positional, cl::Required, cl::desc("KERNEL"));
  cl::opt<bool> NoNeeded("no-needed",
                         cl::desc("Leave out the libraries that a file needs"));
  if (!parseArguments(
          Args, "explain options",
          "Shows where a kernel or variable is written, with the includes and\n"
          "macros that lead to it. KERNEL is a title, a label, a function,\n"
          "FILE:LINE, an identity, or a unique part of a name.\n",
          "  ompnames explain app axpy\n"
          "  ompnames explain app step.cpp:42\n"
          "  ompnames explain app 9d1c03f2\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs = readInputs(Path.getValue(), !NoNeeded);
  if (!Inputs)
    return Inputs.takeError();
  Catalog Items(filesOf(*Inputs));
  Items.demangleParents();
  Items.readDebugLines();
  if (StringRef(Wanted).contains(report::GccMarker) &&
      findExactly(Items.items(), Wanted).empty())
    std::replace(Wanted.begin(), Wanted.end(), '$', '.');
  SetVector<StringRef> Names = findExactly(Items.items(), Wanted);
  if (Names.empty()) {
    // As a narrow table or a profiler has cut it.
    StringRef Part = StringRef(Wanted).rtrim('.');
    Part.consume_back(report::Ellipsis);
    Names = namesWhere(Items.items(), [&](const Item &Listed) {
      return Listed.Host->Name.contains(Part);
    });
    if (Names.size() > 1)
      return ambiguity(Path, Part, Names.getArrayRef());
  }
  if (Names.empty()) {
    reportError(makeError(Path + ": no name contains '" + Wanted +
                          "', and no title, function or line is that; "
                          "`ompnames list` shows them all"));
    return NoMatch;
  }
  KernelResources Measured(filesOf(*Inputs));
  for (const Item &Listed : Items.items())
    if (Names.count(Listed.Host->Name)) {
      explain(Listed);
      if (Listed.Index)
        printResources(Listed, Measured);
    }
  return Success;
}

} // namespace ompnames
