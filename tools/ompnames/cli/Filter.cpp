//===- Filter.cpp - ompnames filter: readable sites in a log --------------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/format/Isolation.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "ompnames/FlangNames.h"
#include "ompnames/Hash.h"
#include "ompnames/KernelName.h"
#include "report/Replacer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

static constexpr size_t ShortWidth = 80, MaxAlternatives = 4;

static std::string kindUnlessKernel(const Item &Listed) {
  return Listed.Index ? "" : spell(Listed.Host->Kind).str() + " ";
}

/// As in " [2b_41c07e #1]". Two names always differ in it, or in their
/// functions.
static std::string hashIn(StringRef Name) {
  auto [High, Rest] = Name.substr(KernelPrefix.size()).split('_');
  StringRef Last = Rest.rsplit('_').second;
  return (" [" + High + "_" + Rest.split('_').first +
          (all_of(Last, isDigit) ? " #" + Last : Twine()) + "]")
      .str();
}

static std::string readableSite(const Item &Listed) {
  std::string Text = kindUnlessKernel(Listed) + Listed.headline() + " at ";
  if (const SourcePoint *Source = Listed.source())
    return printable(Text + spell(*Source) + " [region " + Listed.site() + "]");
  Text += Listed.site();
  if (const SourceTrace *Trace = Listed.trace()) {
    for (const MacroExpansion &Macro : Trace->Macros)
      Text += " [macro " + Macro.Name + " " + spell(Macro.At) + "]";
    for (const SourcePoint &Include : Trace->Includes)
      Text += " [from " + spell(Include) + "]";
  } else {
    // Without a trace, only the name tells two regions on one line apart.
    Text += hashIn(Listed.Host->Name);
  }
  return printable(Text);
}

static std::string shortSite(const Item &Listed) {
  std::string What = Listed.title();
  if (What.empty())
    What =
        Listed.details() ? Listed.details()->Function : Listed.ReadableParent;
  What = printable(kindUnlessKernel(Listed) + What);
  const SourcePoint *At = Listed.authorsLine();
  std::string Where =
      At ? printable(spell({At->File, At->Line})) : Listed.site();
  constexpr size_t Room = ShortWidth - (sizeof(" at ") - 1);
  if (widthOf(What) + widthOf(Where) > Room)
    Where = sys::path::filename(Where).str();
  Where = keepEnd(Where, Room - std::min(widthOf(What), Room / 2));
  return keepStart(What, Room - widthOf(Where)) + " at " + Where;
}

/// A profile would add up the times of two kernels with one text.
static void tellApart(std::map<StringRef, std::string> &Texts, bool Short) {
  StringMap<unsigned> Counts;
  for (const std::string &Text : make_second_range(Texts))
    ++Counts[Text];
  for (auto &[Name, Text] : Texts)
    if (Counts[Text] > 1) {
      std::string Mark = " [" + hexDigits(hashBytes(Name)).substr(0, 8) + "]";
      if (Short)
        Text = keepStart(Text, ShortWidth - Mark.size());
      Text += Mark;
    }
}

/// What a name says by itself.
static std::string describeName(StringRef Name) {
  if (size_t Marker = Name.find(report::GccMarker); Marker != StringRef::npos)
    return printable(
        demangleAll({Name.take_front(Marker).rtrim(".$").str()}).front() +
        " region " + Name.substr(Name.rfind('.') + 1).str());
  std::optional<KernelName> Parsed = KernelName::parse(Name);
  if (!Parsed)
    return "";
  std::string Parent = demangleAll({hasPrefix(Parsed->Parent, "_Z")
                                        ? Parsed->Parent
                                        : demangleProcedure(Parsed->Parent)})
                           .front();
  return printable(Parent + " at line " + utostr(Parsed->Line) + hashIn(Name));
}

static void addGccKernels(Catalog &Items,
                          std::map<StringRef, std::string> &Texts,
                          StringSaver &Names) {
  Items.readDebugLines();
  for (const Item &Kernel : Items.items()) {
    if (!Kernel.Index || !Kernel.Host->Name.contains(report::GccMarker))
      continue;
    std::string Name = Kernel.Host->Name.str();
    std::replace(Name.begin(), Name.end(), '$', '.');
    std::string Shown =
        printable(Kernel.ReadableParent +
                  (Kernel.DebugLine.Line
                       ? " at " + spell(Kernel.DebugLine)
                       : " region " + Name.substr(Name.rfind('.') + 1)));
    // Two files may each have a static function of one name.
    std::string &Text = Texts[Names.save(Name)];
    if (!is_contained(split(Text, " or "), Shown) &&
        StringRef(Text).count(" or ") + 1 < MaxAlternatives)
      Text += (Text.empty() ? "" : " or ") + Shown;
  }
}

static std::map<StringRef, std::string> textsOf(ArrayRef<Item> Items,
                                                bool Short, bool Identity) {
  std::map<StringRef, std::string> Texts;
  DenseMap<StringRef, SmallVector<std::string, 1>> Sites;
  for (const Item &Listed : Items) {
    StringRef Name = Listed.Host->Name;
    if (!hasPrefix(Name, KernelPrefix) || !Listed.Line ||
        (Identity && !Listed.Index))
      continue;
    std::string Shown = Identity ? Listed.Identity : "";
    if (Short)
      Shown += (Identity ? " " : "") + shortSite(Listed);
    else if (!Identity)
      Shown = readableSite(Listed);
    // Two libraries may have one name for different regions.
    SmallVector<std::string, 1> &Earlier = Sites[Name];
    if (Earlier.size() == MaxAlternatives ||
        is_contained(Earlier, Listed.site() + Listed.title()))
      continue;
    std::string &Text = Texts[Name];
    Text += (Earlier.empty() ? "" : " or ") + Shown;
    if (Short && !Identity)
      Text = keepStart(Text, ShortWidth);
    Earlier.push_back(Listed.site() + Listed.title());
  }
  return Texts;
}

static Error copyLog(report::Replacer Names, bool HasFiles) {
  std::vector<char> Chunk(1 << 16);
  for (size_t Received = 1; Received && !outs().has_error();) {
    if (Error Failure =
            sys::fs::readNativeFile(sys::fs::getStdinHandle(), Chunk)
                .moveInto(Received))
      return makeError("can't read the input: " + toString(std::move(Failure)));
    outs() << Names.feed({Chunk.data(), Received});
    outs().flush();
  }
  if (Names.Unknown)
    reportWarning(Twine(Names.Unknown) + " of the input's kernel names " +
                  (HasFiles ? "are not in these files, or are" : "are") +
                  " cut too short to tell, and are left as they are");
  else if (!Names.Replaced)
    reportWarning("the input has no kernel name; if it is in UTF-16, convert "
                  "it with iconv");
  return Error::success();
}

Expected<int> runFilter(Arguments Args) {
  using report::Format;
  cl::list<std::string> Paths(cl::Positional, cl::desc("[FILE-OR-FOLDER...]"));
  cl::opt<bool> Short(
      "short",
      cl::desc("Print the title or function, and FILE:LINE, in 80 characters"));
  cl::opt<bool> Identity(
      "identity",
      cl::desc("Print what a kernel is known by from build to build"));
  cl::opt<Format> Syntax(
      "format", cl::desc("What the input is, and must stay"),
      cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "Any text (default)"),
                 clEnumValN(Format::Csv, "csv",
                            "Fields between commas, semicolons or tabs"),
                 clEnumValN(Format::Json, "json", "JSON, or lines of it")));
  cl::opt<bool> NoNeeded("no-needed",
                         cl::desc("Leave out the libraries that a file needs"));
  if (!parseArguments(
          Args, "filter options",
          "Copies standard input to standard output, and replaces the names "
          "of\n"
          "the kernels in each FILE with their functions and sites. Without a\n"
          "FILE it shows the function and the line that a name holds.\n",
          "  LIBOMPTARGET_INFO=16 ./app 2>&1 | ompnames filter --short app\n"
          "  ompnames filter --format csv app libsolver.so < profile.csv\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs = readInputs(Paths, !NoNeeded);
  if (!Inputs)
    return Inputs.takeError();
  Catalog Items(filesOf(*Inputs));
  Items.demangleParents();
  BumpPtrAllocator Memory;
  StringSaver Names(Memory);
  auto Texts = textsOf(Items.items(), Short, Identity);
  if (!Identity)
    addGccKernels(Items, Texts, Names);
  tellApart(Texts, Short && !Identity);
  if (Error Failure = copyLog(
          {std::move(Texts), Syntax, Paths.empty() ? describeName : nullptr},
          !Paths.empty()))
    return Failure;
  return Success;
}

} // namespace ompnames
