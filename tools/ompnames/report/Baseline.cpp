//===- Baseline.cpp - The kernels of one build, from list --json ----------===//

#include "report/Baseline.h"
#include "ompnames/Compat.h"
#include "ompnames/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;

namespace ompnames::report {

static StringRef withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  return Text;
}

bool isBaseline(StringRef Bytes) {
  return hasPrefix(withoutByteOrderMark(Bytes).ltrim(), "{");
}

/// LLVM's parser recurses without a limit.
static bool nestsDeeperThan(int Limit, StringRef Json) {
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Json.size() && Depth <= Limit; ++At) {
    char Byte = Json[At];
    At += Byte == '\\';
    InString ^= Byte == '"';
    if (!InString)
      Depth +=
          int(Byte == '[' || Byte == '{') - int(Byte == ']' || Byte == '}');
  }
  return Depth > Limit;
}

static std::string textIn(const json::Object &Fields, StringRef Key) {
  auto Text = Fields.getString(Key);
  return Text ? Text->str() : "";
}

static SourcePoint pointIn(const json::Object *Fields) {
  auto Number = [&](StringRef Key) {
    auto Found = Fields->getInteger(Key);
    return Found ? static_cast<unsigned>(*Found) : 0;
  };
  if (!Fields)
    return {};
  return {textIn(*Fields, "file"), Number("line"), Number("column")};
}

static std::string capturesIn(const json::Array *Captures) {
  std::set<StringRef> Names;
  for (size_t Index = 0; Captures && Index != Captures->size(); ++Index)
    if (auto Name = (*Captures)[Index].getAsString())
      Names.insert(*Name);
  return join(Names, " ");
}

/// Returns false for a damaged figure, which must not pass for an unknown one.
static bool addResources(const json::Array *Images, Kernel &Into) {
  for (size_t Index = 0; Images && Index != Images->size(); ++Index) {
    const json::Object *Fields = (*Images)[Index].getAsObject();
    if (!Fields)
      return false;
    Resources Used;
    for (auto [Key, Figure] : zip(Resources::Keys, Used.Figures)) {
      auto Number = Fields->getInteger(Key);
      if (Number && isUInt<32>(*Number))
        Figure = *Number;
      // Not getNull(), whose result GCC and a Clang-built LLVM pass
      // differently.
      else if (Fields->get(Key) &&
               Fields->get(Key)->kind() != json::Value::Null)
        return false;
    }
    if (Fields->getBoolean("dynamic_stack"))
      Used.HasDynamicStack = *Fields->get("dynamic_stack") == true;
    Used.Mode = textIn(*Fields, "execution_mode");
    Into.Uses.emplace(textIn(*Fields, "target"), Used);
  }
  return true;
}

/// Only a hash's last six digits mean the same in every stored baseline.
static std::string codeIn(const json::Object &Entry, StringRef Key) {
  std::string Text = textIn(Entry, Key);
  auto [Major, Hash] = StringRef(Text).split('-');
  return Text.empty() ? "" : (Major + "-" + Hash.take_back(6)).str();
}

static Kernel kernelIn(const json::Object &Entry) {
  Kernel Read;
  Read.Name = textIn(Entry, "name");
  Read.Identity = textIn(Entry, "identity");
  Read.Code = codeIn(Entry, "code_hash");
  Read.MovableCode = codeIn(Entry, "movable_code_hash");
  if (auto Scheme = Entry.getInteger("scheme"))
    Read.Scheme = *Scheme;
  Read.Title = textIn(Entry, Entry.getString("label") ? "label" : "title");
  Read.Function = textIn(Entry, "function");
  Read.Parent = textIn(Entry, "parent");
  Read.ParentSymbol = textIn(Entry, "parent_symbol");
  Read.Captures = capturesIn(Entry.getArray("captures"));
  Read.Site = pointIn(Entry.getObject("site"));
  const json::Object *Source = Entry.getObject("source");
  Read.Source = Source ? pointIn(Source) : Read.Site;
  for (StringRef List : {"includes", "macros"})
    if (const json::Array *Steps = Entry.getArray(List))
      for (const json::Value &Step : *Steps)
        Read.Route += utostr(pointIn(Step.getAsObject()).Line) + " ";
  return Read;
}

Expected<std::vector<Kernel>> readBaseline(StringRef Json) {
  constexpr int MaxDepth = 64;
  if (nestsDeeperThan(MaxDepth, Json))
    return makeError("its JSON nests more than " + Twine(MaxDepth) + " deep");
  Expected<json::Value> Root = json::parse(withoutByteOrderMark(Json));
  if (!Root)
    return errorIn("its JSON is broken", Root.takeError());
  auto Refuse = [] {
    return makeError("it is not the output of `ompnames list --json`");
  };
  const json::Object *Top = Root->getAsObject();
  if (!Top || !Top->getInteger("schema_version") || !Top->getArray("files"))
    return Refuse();
  if (int64_t Version = *Top->getInteger("schema_version"); Version != 1)
    return makeError("it has schema version " + Twine(Version) +
                     ", and this ompnames reads version 1");

  std::vector<Kernel> Kernels;
  StringMap<size_t> Positions;
  for (const json::Value &File : *Top->getArray("files")) {
    const json::Array *Entries =
        File.getAsObject() ? File.getAsObject()->getArray("entries") : nullptr;
    if (!Entries)
      return Refuse();
    for (const json::Value &Element : *Entries) {
      const json::Object *Entry = Element.getAsObject();
      if (!Entry || !Entry->getString("kind"))
        return Refuse();
      if (textIn(*Entry, "kind") != "kernel")
        continue;
      // A stripped kernel of GCC's has no name.
      std::string Name = textIn(*Entry, "name");
      auto [Position, IsNew] = Positions.try_emplace(Name, Kernels.size());
      if (IsNew || Name.empty())
        Kernels.push_back(kernelIn(*Entry));
      if (!addResources(Entry->getArray("resources"),
                        Name.empty() ? Kernels.back()
                                     : Kernels[Position->second]))
        return makeError("a figure of " + Name +
                         " is not a whole number of 32 bits");
    }
  }
  stable_sort(Kernels, [](const Kernel &Left, const Kernel &Right) {
    return std::tie(Left.Source.File, Left.Source.Line, Left.Source.Column) <
           std::tie(Right.Source.File, Right.Source.Line, Right.Source.Column);
  });
  return Kernels;
}

} // namespace ompnames::report
