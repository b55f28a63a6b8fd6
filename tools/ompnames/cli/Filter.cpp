//===- Filter.cpp - ompnames filter: readable sites in a log --------------===//
//
// Everything but the names passes through byte for byte, and as it arrives, so
// that the filter can sit behind a running program.
//
//===----------------------------------------------------------------------===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/Catalog.h"
#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

/// The plugin puts a label where the parent would be.
static std::string labelOf(const Item &Each) {
  std::optional<KernelName> Name = KernelName::parse(Each.Host->Name);
  if (!Each.trace() || !Name || !Each.Index ||
      Name->Parent == KernelName::fromHash(0, Each.Parent, 0).Parent)
    return "";
  return Name->Parent + " in ";
}

static std::string readableSite(const Item &Each) {
  std::string Text = labelOf(Each) + Each.ReadableParent + " at " + Each.site();
  if (Each.Host->Kind != EntryKind::Kernel)
    Text = spell(Each.Host->Kind).str() + " " + Text;
  if (const SourceTrace *Trace = Each.trace()) {
    for (const MacroExpansion &Macro : Trace->Macros)
      Text += " [macro " + Macro.Name + " " + spell(Macro.At) + "]";
    for (const SourcePoint &Include : Trace->Includes)
      Text += " [from " + spell(Include) + "]";
  } else {
    // Without a trace, only the name tells two regions on one line apart.
    auto [High, Rest] = Each.Host->Name.substr(KernelPrefix.size()).split('_');
    StringRef Last = Rest.rsplit('_').second;
    Text += (" [" + High + "_" + Rest.split('_').first +
             (all_of(Last, isDigit) ? " #" + Last : Twine()) + "]")
                .str();
  }
  return printable(Text);
}

static bool isNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$' || !isASCII(C);
}

namespace {

class Replacer {
public:
  explicit Replacer(ArrayRef<Item> Items) {
    constexpr size_t MaxAlternatives = 4;
    StringMap<SmallVector<std::string, 1>> Sites;
    for (const Item &Each : Items) {
      StringRef Name = Each.Host->Name;
      if (!hasPrefix(Name, KernelPrefix) || !Each.Line)
        continue;
      // Two libraries may have one name for different regions.
      SmallVector<std::string, 1> &Known = Sites[Name];
      if (Known.size() == MaxAlternatives || is_contained(Known, Each.site()))
        continue;
      Texts[Name] += (Known.empty() ? "" : " or ") + readableSite(Each);
      Known.push_back(Each.site());
      Longest = std::max(Longest, Name.size());
    }
  }

  /// Returns the end of \p Log that may be the start of a name.
  StringRef write(StringRef Log, bool IsComplete) const {
    size_t Open = 0;
    while (!IsComplete && Open != Log.size() &&
           isNameCharacter(Log[Log.size() - Open - 1]))
      ++Open;
    // Of an endless word, hold back no more than a name and its next byte.
    size_t Limit = Log.size() - std::min(Open, Longest + 2);

    size_t Done = 0;
    for (size_t At; (At = Log.find(KernelPrefix, Done)) < Limit;) {
      outs() << Log.slice(Done, At);
      Done = At +
             writeName(Log.substr(At, Longest + 2).take_while(isNameCharacter));
    }
    outs() << Log.slice(Done, Limit);
    return Log.substr(std::max(Done, Limit));
  }

private:
  /// \p Word may go on after the name, as in NAME_debug__. Returns how much of
  /// it was dealt with.
  size_t writeName(StringRef Word) const {
    constexpr unsigned MaxSuffixParts = 16;
    StringRef Name = Word;
    for (unsigned Parts = 0; Parts != MaxSuffixParts; ++Parts) {
      if (auto Found = Texts.find(Name); Found != Texts.end()) {
        outs() << Found->second;
        return Name.size();
      }
      size_t Cut = Name.rfind('_');
      // NAME_1 is another region, in stock Clang.
      if (Cut == StringRef::npos ||
          (Cut + 1 != Name.size() && isDigit(Name[Cut + 1])))
        break;
      Name = Name.take_front(Cut);
    }
    outs() << Word;
    return Word.size();
  }

  StringMap<std::string> Texts;
  size_t Longest = KernelPrefix.size();
};

} // namespace

static Error copyLog(const Replacer &Names) {
  constexpr size_t ChunkSize = 1 << 16;
  std::string Pending;
  for (size_t Received = 1; Received && !outs().has_error();) {
    size_t Held = Pending.size();
    Pending.resize(Held + ChunkSize);
    if (Error Failure = sys::fs::readNativeFile(sys::fs::getStdinHandle(),
                                                {&Pending[Held], ChunkSize})
                            .moveInto(Received))
      return makeError("can't read the input: " + toString(std::move(Failure)));
    Pending.resize(Held + Received);
    Pending = Names.write(Pending, /*IsComplete=*/Received == 0).str();
    outs().flush();
  }
  return Error::success();
}

int runFilter(Arguments Args) {
  cl::OptionCategory Category("filter options");
  cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                              cl::desc("FILE..."), cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Copies standard input to standard output, and replaces the names "
          "of\n"
          "the kernels in each FILE with their functions and sites.\n",
          "  LIBOMPTARGET_INFO=16 ./app 2>&1 | ompnames filter app\n"
          "  ompnames filter app libsolver.so < profile.txt\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs = readInputs(Paths);
  if (!Inputs)
    return reportError(Inputs.takeError());
  Catalog Items(filesOf(*Inputs));
  Items.demangleParents();
  if (Error Failure = copyLog(Replacer(Items.items())))
    return reportError(std::move(Failure));
  return finishOutput(Success);
}

} // namespace ompnames
