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
  Bytes.append(Buffer, Buffer + encodeULEB128(Number, Buffer));
}

namespace {

class BodyWriter {
public:
  std::string write(const Manifest &Unit) {
    number(Unit.SchemeVersion);
    text(Unit.Unit);
    number(Unit.Records.size());
    for (const ManifestRecord &Record : Unit.Records)
      record(Record);
    if (Unit.ClangMajor) {
      Fields += DetailsFollow;
      number(Unit.ClangMajor);
      for (const ManifestRecord &Record : Unit.Records)
        details(Record.Details);
      if (Unit.Facts)
        facts(*Unit.Facts);
      if (!Unit.SourceFile.empty())
        sources(Unit);
    }

    std::string Body;
    appendNumber(Body, Indices.size());
    Body += Strings;
    Body += Fields;
    // Padding keeps even the most repetitive unit within the readers' limit.
    Body.resize(std::max(Body.size(),
                         size_t(divideCeil(ReferencedBytes, MaxExpansion))));
    return Body;
  }

private:
  void number(uint64_t Number) { appendNumber(Fields, Number); }

  void text(StringRef Text) {
    // With terminators, `strings` and `grep` show each kernel's name apart.
    Text = Text.split('\0').first;
    auto [Entry, IsNew] = Indices.try_emplace(Text, Indices.size());
    if (IsNew)
      Strings.append(Text.begin(), Text.end()).push_back('\0');
    ReferencedBytes += Text.size();
    number(Entry->second);
  }

  void point(const SourcePoint &Point) {
    text(Point.File);
    number(Point.Line);
    number(Point.Column);
  }

  void record(const ManifestRecord &Record) {
    number(static_cast<unsigned>(Record.Kind));
    text(Record.Name);
    text(Record.Parent);
    point(Record.Trace.Site);
    number(Record.Trace.Includes.size());
    for (const SourcePoint &Include : Record.Trace.Includes)
      point(Include);
    number(Record.Trace.Macros.size());
    for (const MacroExpansion &Macro : Record.Trace.Macros) {
      text(Macro.Name);
      point(Macro.At);
    }
  }

  void hash(uint64_t Hash) {
    Fields.resize(Fields.size() + sizeof(Hash));
    support::endian::write64le(&Fields[Fields.size() - sizeof(Hash)], Hash);
  }

  void details(const std::optional<KernelDetails> &Kernel) {
    number(Kernel.has_value());
    if (!Kernel)
      return;
    point(Kernel->Source);
    point(Kernel->Call);
    text(Kernel->Function);
    text(Kernel->Title);
    text(Kernel->Label);
    hash(Kernel->Identity);
    number(Kernel->Ordinal);
    hash(Kernel->Code);
  }

  void facts(const UnitFacts &Facts) {
    Fields += FactsFollow;
    number(Facts.RegionsWithoutTarget);
    number(Facts.HasSharedMemory);
    text(UnusedFact);
    number(Facts.Code.size());
    for (const CodeSymbol &Symbol : Facts.Code) {
      text(Symbol.Name);
      number(Symbol.Flags);
      number(Symbol.Uses.size());
      for (auto [Index, Done] : Symbol.Uses) {
        number(Index);
        number(static_cast<unsigned>(Done));
      }
    }
  }

  void sources(const Manifest &Unit) {
    Fields += SourcesFollow;
    text(Unit.SourceFile);
    for (const ManifestRecord &Record : Unit.Records) {
      if (!Record.Details)
        continue;
      hash(Record.Details->MovableCode);
      number(Record.Details->Captures.size());
      for (const std::string &Name : Record.Details->Captures)
        text(Name);
      number(Record.Details->Calls.size());
      for (const KernelCall &Call : Record.Details->Calls) {
        point(Call.At);
        text(Call.Title);
      }
    }
    Fields += EndsFollow;
    for (const ManifestRecord &Record : Unit.Records)
      if (Record.Details)
        number(Record.Details->LastLine);
  }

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
    Strings.resize(count(1));
    for (StringRef &String : Strings)
      String = Data.getCStrRef(&Offset, &Problem);

    Manifest Unit;
    Unit.SchemeVersion = number();
    Unit.Unit = text();
    Unit.Records.resize(count(SmallestRecord));
    for (ManifestRecord &Record : Unit.Records)
      Record = record();
    if (Data.getU8(&Offset) != DetailsFollow)
      return Unit;
    Unit.ClangMajor = number();
    for (ManifestRecord &Record : Unit.Records)
      if (number(1))
        Record.Details = details();
    char Next = char(Data.getU8(&Offset));
    if (Next == FactsFollow) {
      Unit.Facts = facts();
      Next = char(Data.getU8(&Offset));
    }
    if (Next == SourcesFollow)
      sources(Unit);
    return Unit;
  }

private:
  static constexpr size_t SmallestPoint = 3;
  static constexpr size_t SmallestMacro = 1 + SmallestPoint;
  static constexpr size_t SmallestRecord = 5 + SmallestPoint;
  static constexpr size_t SmallestSymbol = 3, SmallestUse = 2;

  void fail(const char *Why) {
    if (!Problem)
      Problem = makeError(Why);
  }

  uint64_t number(uint64_t Largest = UINT_MAX) {
    uint64_t Number = Data.getULEB128(&Offset, &Problem);
    if (Number > Largest)
      fail("a number is out of range");
    return Problem ? 0 : Number;
  }

  /// The length of a list whose items take at least \p ItemSize bytes each.
  size_t count(size_t ItemSize) {
    uint64_t Count = number();
    if (Count > (Data.size() - Offset) / ItemSize)
      fail("a list is longer than its data");
    return Problem ? 0 : Count;
  }

  std::string text() {
    uint64_t Index = number();
    if (Index >= Strings.size())
      fail("a string is missing");
    else if (Strings[Index].size() > TextBudget)
      fail("it stands for too much text");
    if (Problem)
      return {};
    TextBudget -= Strings[Index].size();
    return Strings[Index].str();
  }

  SourcePoint point() {
    SourcePoint Point;
    Point.File = text();
    Point.Line = number();
    Point.Column = number();
    return Point;
  }

  ManifestRecord record() {
    ManifestRecord Record;
    Record.Kind = static_cast<EntryKind>(
        number(static_cast<unsigned>(EntryKind::IndirectFunction)));
    Record.Name = text();
    Record.Parent = text();
    Record.Trace.Site = point();
    Record.Trace.Includes.resize(count(SmallestPoint));
    for (SourcePoint &Include : Record.Trace.Includes)
      Include = point();
    Record.Trace.Macros.resize(count(SmallestMacro));
    for (MacroExpansion &Macro : Record.Trace.Macros) {
      Macro.Name = text();
      Macro.At = point();
    }
    return Record;
  }

  KernelDetails details() {
    KernelDetails Kernel;
    Kernel.Source = point();
    Kernel.Call = point();
    Kernel.Function = text();
    Kernel.Title = text();
    Kernel.Label = text();
    Kernel.Identity = Data.getU64(&Offset, &Problem);
    Kernel.Ordinal = number();
    Kernel.Code = Data.getU64(&Offset, &Problem);
    return Kernel;
  }

  UnitFacts facts() {
    UnitFacts Facts;
    Facts.RegionsWithoutTarget = number();
    Facts.HasSharedMemory = number(1);
    text();
    Facts.Code.resize(count(SmallestSymbol));
    for (CodeSymbol &Symbol : Facts.Code) {
      Symbol.Name = text();
      Symbol.Flags = number();
      Symbol.Uses.resize(count(SmallestUse));
      for (auto &[Index, Done] : Symbol.Uses) {
        Index = number(Facts.Code.size() - 1);
        Done = Access(number(static_cast<unsigned>(Access::Written)));
      }
    }
    return Facts;
  }

  void sources(Manifest &Unit) {
    Unit.SourceFile = text();
    for (ManifestRecord &Record : Unit.Records) {
      if (!Record.Details)
        continue;
      Record.Details->MovableCode = Data.getU64(&Offset, &Problem);
      Record.Details->Captures.resize(count(1));
      for (std::string &Name : Record.Details->Captures)
        Name = text();
      Record.Details->Calls.resize(count(SmallestPoint + 1));
      for (KernelCall &Call : Record.Details->Calls)
        Call = {point(), text()};
    }
    if (Data.getU8(&Offset) == EndsFollow)
      for (ManifestRecord &Record : Unit.Records)
        if (Record.Details)
          Record.Details->LastLine = number();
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
