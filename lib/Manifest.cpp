//===- Manifest.cpp - Where each offload entry came from ------------------===//
//
// docs/internals/manifest.md gives the bytes. Stored manifests must open in
// every later release, so a change of layout needs a new FormatVersion and a
// second decoder.
//
//===----------------------------------------------------------------------===//

#include "ompnames/Manifest.h"
#include "ompnames/Compat.h"
#include "ompnames/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"
#include <climits>

using namespace llvm;

namespace ompnames {

static constexpr StringLiteral Magic = "OMPN";
static constexpr unsigned FormatVersion = 1;
/// Each of these begins a tail, at which an older reader stops.
static constexpr char DetailsFollow = 1, FactsFollow = 2, SourcesFollow = 3,
                      EndsFollow = 4;
/// Only dlink of release 0.3 reads it, and then keeps all units in one image.
static constexpr StringLiteral UnusedFact = "?";

/// One byte can refer to a long string, so a small body could stand for
/// gigabytes of text. A body may stand for this many times its own size.
static constexpr uint64_t MaxExpansion = 64;

// The enumerators' values are the stored ones.
static_assert(static_cast<int>(EntryKind::Kernel) == 0 &&
              static_cast<int>(EntryKind::Variable) == 1 &&
              static_cast<int>(EntryKind::Constructor) == 2 &&
              static_cast<int>(EntryKind::Destructor) == 3 &&
              static_cast<int>(EntryKind::IndirectFunction) == 4);
static_assert(static_cast<int>(Access::Read) == 0 &&
              static_cast<int>(Access::Escapes) == 1 &&
              static_cast<int>(Access::Written) == 2);

static void appendNumber(std::string &Bytes, uint64_t Number) {
  uint8_t Buffer[10];
  Bytes += toStringRef({Buffer, encodeULEB128(Number, Buffer)});
}

namespace {

/// The fields of a body, for a BodyWriter to store or a BodyReader to fill in.
template <typename Coder> class BodyLayout {
public:
  explicit BodyLayout(Coder &Body) : Body(Body) {}

  void unit(Manifest &Unit) {
    Body.number(Unit.SchemeVersion);
    Body.text(Unit.Unit);
    for (ManifestRecord &Record : Body.list(Unit.Records, SmallestRecord))
      record(Record);
    if (!Body.tail(DetailsFollow, Unit.ClangMajor != 0))
      return;
    Body.number(Unit.ClangMajor);
    for (ManifestRecord &Record : Unit.Records) {
      bool HasDetails = Record.Details.has_value();
      Body.number(HasDetails, true);
      if (HasDetails)
        details(filled(Record.Details));
    }
    if (Body.tail(FactsFollow, Unit.Facts.has_value()))
      facts(filled(Unit.Facts));
    if (!Body.tail(SourcesFollow, !Unit.SourceFile.empty()))
      return;
    Body.text(Unit.SourceFile);
    for (ManifestRecord &Record : Unit.Records)
      if (Record.Details)
        sources(*Record.Details);
    if (Body.tail(EndsFollow, true))
      for (ManifestRecord &Record : Unit.Records)
        if (Record.Details)
          Body.number(Record.Details->LastLine);
  }

private:
  static constexpr size_t SmallestPoint = 3;
  static constexpr size_t SmallestNamedPoint = 1 + SmallestPoint;
  static constexpr size_t SmallestRecord = 5 + SmallestPoint;
  static constexpr size_t SmallestSymbol = 3, SmallestUse = 2;

  template <typename Part> static Part &filled(std::optional<Part> &Slot) {
    return Slot ? *Slot : Slot.emplace();
  }

  void point(SourcePoint &Point) {
    Body.text(Point.File);
    Body.number(Point.Line);
    Body.number(Point.Column);
  }

  void record(ManifestRecord &Record) {
    Body.number(Record.Kind, EntryKind::IndirectFunction);
    Body.text(Record.Name);
    Body.text(Record.Parent);
    SourceTrace &Trace = Record.Trace;
    point(Trace.Site);
    for (SourcePoint &Include : Body.list(Trace.Includes, SmallestPoint))
      point(Include);
    for (MacroExpansion &Macro : Body.list(Trace.Macros, SmallestNamedPoint)) {
      Body.text(Macro.Name);
      point(Macro.At);
    }
  }

  void details(KernelDetails &Kernel) {
    point(Kernel.Source);
    point(Kernel.Call);
    Body.text(Kernel.Function);
    Body.text(Kernel.Title);
    Body.text(Kernel.Label);
    Body.hash(Kernel.Identity);
    Body.number(Kernel.Ordinal);
    Body.hash(Kernel.Code);
  }

  void facts(UnitFacts &Facts) {
    Body.number(Facts.RegionsWithoutTarget);
    Body.number(Facts.HasSharedMemory, true);
    std::string Unused = UnusedFact.str();
    Body.text(Unused);
    for (CodeSymbol &Symbol : Body.list(Facts.Code, SmallestSymbol)) {
      Body.text(Symbol.Name);
      Body.number(Symbol.Flags);
      for (auto &[Index, Done] : Body.list(Symbol.Uses, SmallestUse)) {
        Body.number(Index, unsigned(Facts.Code.size() - 1));
        Body.number(Done, Access::Written);
      }
    }
  }

  void sources(KernelDetails &Kernel) {
    Body.hash(Kernel.MovableCode);
    for (std::string &Name : Body.list(Kernel.Captures, 1))
      Body.text(Name);
    for (KernelCall &Call : Body.list(Kernel.Calls, SmallestNamedPoint)) {
      point(Call.At);
      Body.text(Call.Title);
    }
  }

  Coder &Body;
};

class BodyWriter {
public:
  std::string write(const Manifest &Unit) {
    // With a writer, the layout changes nothing.
    BodyLayout(*this).unit(const_cast<Manifest &>(Unit));
    std::string Body;
    appendNumber(Body, Indices.size());
    Body += Strings;
    Body += Fields;
    // Padding keeps even the most repetitive unit within the readers' limit.
    Body.resize(std::max(Body.size(),
                         size_t(divideCeil(ReferencedBytes, MaxExpansion))));
    return Body;
  }

  template <typename Field> void number(Field Number, Field /*Largest*/ = {}) {
    appendNumber(Fields, static_cast<uint64_t>(Number));
  }

  void text(StringRef Text) {
    // With terminators, `strings` and `grep` show each kernel's name apart.
    Text = Text.split('\0').first;
    auto [Entry, IsNew] = Indices.try_emplace(Text, Indices.size());
    if (IsNew)
      Strings.append(Text.begin(), Text.end()).push_back('\0');
    ReferencedBytes += Text.size();
    number(Entry->second);
  }

  void hash(uint64_t Hash) {
    Fields.resize(Fields.size() + sizeof(Hash));
    support::endian::write64le(&Fields[Fields.size() - sizeof(Hash)], Hash);
  }

  template <typename List> List &list(List &Items, size_t /*ItemSize*/) {
    number(Items.size());
    return Items;
  }

  bool tail(char Mark, bool IsWanted) {
    if (IsWanted)
      Fields += Mark;
    return IsWanted;
  }

private:
  StringMap<unsigned> Indices;
  std::string Strings;
  std::string Fields;
  uint64_t ReferencedBytes = 0;
};

/// After the first problem every read gives zero or nothing.
class BodyReader {
public:
  BodyReader(StringRef Body, Error &Problem)
      : Data(extractorOf(Body)), Problem(Problem),
        TextBudget(Body.size() * MaxExpansion) {}

  Manifest read() {
    for (StringRef &String : list(Strings, 1))
      String = Data.getCStrRef(&Offset, &Problem);
    Manifest Unit;
    BodyLayout(*this).unit(Unit);
    return Unit;
  }

  template <typename Field> void number(Field &Into, Field Largest = UINT_MAX) {
    uint64_t Number = Data.getULEB128(&Offset, &Problem);
    if (Number > static_cast<uint64_t>(Largest))
      fail("a number is out of range");
    Into = static_cast<Field>(Problem ? 0 : Number);
  }

  void text(std::string &Into) {
    unsigned Index = 0;
    number(Index);
    if (Index >= Strings.size())
      fail("a string is missing");
    else if (Strings[Index].size() > TextBudget)
      fail("it stands for too much text");
    Into = Problem ? "" : Strings[Index];
    TextBudget -= Into.size();
  }

  void hash(uint64_t &Into) { Into = Data.getU64(&Offset, &Problem); }

  /// Makes room for the items, which take at least \p ItemSize bytes each.
  template <typename List> List &list(List &Items, size_t ItemSize) {
    unsigned Count = 0;
    number(Count);
    if (Count > (Data.size() - Offset) / ItemSize)
      fail("a list is longer than its data");
    Items.resize(Problem ? 0 : Count);
    return Items;
  }

  bool tail(char Mark, bool /*IsWanted*/) {
    bool IsNext = hasPrefix(Data.getData().substr(Offset), {&Mark, 1});
    Offset += IsNext;
    return IsNext;
  }

private:
  void fail(const char *Why) {
    if (!Problem)
      Problem = makeError(Why);
  }

  DataExtractor Data;
  uint64_t Offset = 0;
  Error &Problem;
  std::vector<StringRef> Strings;
  uint64_t TextBudget;
};

} // namespace

std::string encodeManifest(const Manifest &Unit) {
  std::string Body = BodyWriter().write(Unit);
  std::string Bytes = Magic.str();
  appendNumber(Bytes, FormatVersion);
  appendNumber(Bytes, Body.size());
  return Bytes + Body;
}

Expected<std::vector<Manifest>> decodeManifests(StringRef Section) {
  std::vector<Manifest> Units;
  for (StringRef Rest = Section.ltrim('\0'); !Rest.empty();) {
    auto Refuse = [&](const Twine &Why) {
      return makeError("the manifest at offset " +
                       Twine(Section.size() - Rest.size()) + " of " +
                       ManifestSectionName + " " + Why);
    };
    if (Rest.take_front(Magic.size()) != Magic)
      return Refuse("is corrupt: its magic number is wrong");
    DataExtractor Header = extractorOf(Rest);
    uint64_t Offset = Magic.size();
    uint64_t Version = Header.getULEB128(&Offset);
    if (Version > FormatVersion)
      return Refuse("has format version " + Twine(Version) +
                    ", and this ompnames reads up to version " +
                    Twine(FormatVersion) + "; use a newer ompnames");
    if (Version == 0)
      return Refuse("is corrupt: it has no format version");
    Error Problem = Error::success();
    uint64_t Size = Header.getULEB128(&Offset, &Problem);
    Units.push_back(
        BodyReader(Header.getBytes(&Offset, Size, &Problem), Problem).read());
    if (Problem)
      return Refuse("is corrupt: " + toString(std::move(Problem)));
    Rest = Rest.substr(Offset).ltrim('\0');
  }
  return Units;
}

} // namespace ompnames
