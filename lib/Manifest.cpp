//===- Manifest.cpp - Where each offload entry came from ------------------===//
//
// docs/manifest.md gives the bytes. Stored manifests must open in every later
// release, so a change of layout needs a new FormatVersion and a second
// decoder.
//
//===----------------------------------------------------------------------===//

#include "ompnames/Manifest.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"
#include <climits>

using namespace llvm;

namespace ompnames {

static constexpr StringLiteral Magic = "OMPN";
static constexpr unsigned FormatVersion = 1;

/// One byte can refer to a long string, so a small body could stand for
/// gigabytes of text. A body may stand for this many times its own size.
static constexpr uint64_t MaxExpansion = 64;

// The enumerators' values are the stored ones.
static_assert(static_cast<int>(EntryKind::Kernel) == 0 &&
              static_cast<int>(EntryKind::Variable) == 1 &&
              static_cast<int>(EntryKind::Constructor) == 2 &&
              static_cast<int>(EntryKind::Destructor) == 3 &&
              static_cast<int>(EntryKind::IndirectFunction) == 4);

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

  StringMap<unsigned> Indices;
  std::string Strings;
  std::string Fields;
  uint64_t ReferencedBytes = 0;
};

/// After the first problem every read gives zero or nothing, so that callers
/// need to check only once, at the end.
class ByteReader {
public:
  explicit ByteReader(StringRef Bytes) : Rest(Bytes) {}

  uint64_t number(uint64_t Largest = UINT_MAX) {
    uint64_t Number = 0;
    for (unsigned Shift = 0; Shift < 35; Shift += 7) {
      StringRef Byte = bytes(1);
      if (Byte.empty())
        return 0;
      Number |= uint64_t(Byte.front() & 0x7f) << Shift;
      if (Byte.front() & 0x80)
        continue;
      if (Number <= Largest)
        return Number;
      break;
    }
    fail("a number is out of range");
    return 0;
  }

  /// The length of a list whose items take at least \p ItemSize bytes each.
  size_t count(size_t ItemSize) {
    uint64_t Count = number();
    if (Count <= Rest.size() / ItemSize)
      return Count;
    fail("a list is longer than its data");
    return 0;
  }

  StringRef bytes(uint64_t Size) {
    if (Size > Rest.size())
      fail("it is truncated");
    StringRef Taken = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Taken;
  }

  StringRef terminatedString() {
    StringRef String = bytes(Rest.find('\0'));
    bytes(1);
    return String;
  }

  void fail(const char *Why) {
    if (!Problem)
      Problem = Why;
    Rest = {};
  }

  StringRef rest() const { return Rest; }
  const char *problem() const { return Problem; }

private:
  StringRef Rest;
  const char *Problem = nullptr;
};

class BodyReader : public ByteReader {
public:
  explicit BodyReader(StringRef Body)
      : ByteReader(Body), TextBudget(Body.size() * MaxExpansion) {}

  Manifest read() {
    Strings.resize(count(1));
    for (StringRef &String : Strings)
      String = terminatedString();

    Manifest Unit;
    Unit.SchemeVersion = number();
    Unit.Unit = text();
    Unit.Records.resize(count(SmallestRecord));
    for (ManifestRecord &Record : Unit.Records)
      Record = record();
    return Unit;
  }

private:
  static constexpr size_t SmallestPoint = 3;
  static constexpr size_t SmallestMacro = 1 + SmallestPoint;
  static constexpr size_t SmallestRecord = 5 + SmallestPoint;

  std::string text() {
    uint64_t Index = number();
    if (Index >= Strings.size())
      fail("a string is missing");
    else if (Strings[Index].size() > TextBudget)
      fail("it stands for too much text");
    if (problem())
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
      return createStringError(inconvertibleErrorCode(),
                               "the manifest at offset " +
                                   Twine(Section.size() - Rest.size()) +
                                   " of " + ManifestSectionName + " " + Why);
    };
    ByteReader Header(Rest);
    if (Header.bytes(Magic.size()) != Magic)
      Header.fail("its magic number is wrong");
    uint64_t Version = Header.number();
    if (Version > FormatVersion)
      return Refuse("has format version " + Twine(Version) +
                    ", and this ompnames reads up to version " +
                    Twine(FormatVersion) + "; use a newer ompnames");
    if (Version == 0)
      Header.fail("its format version is 0");
    BodyReader Body(Header.bytes(Header.number()));
    Units.push_back(Body.read());
    if (const char *Why = Header.problem() ? Header.problem() : Body.problem())
      return Refuse(Twine("is corrupt: ") + Why);
    Rest = Header.rest().ltrim('\0');
  }
  return Units;
}

} // namespace ompnames
