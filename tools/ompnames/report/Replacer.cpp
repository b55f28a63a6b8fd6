//===- Replacer.cpp - Replace kernel names in a stream of text ------------===//

#include "report/Replacer.h"
#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::report {

static constexpr StringLiteral ByteOrderMark = "\xef\xbb\xbf";

static std::string escaped(StringRef Text, StringRef Special, char Escape) {
  std::string Result;
  for (char Byte : Text) {
    if (Special.contains(Byte))
      Result += Escape;
    Result += Byte;
  }
  return Result;
}

static bool continuesName(char Byte) {
  return isAlnum(Byte) || Byte == '_' || Byte == '$';
}

bool makesAnotherName(StringRef Suffix) {
  return Suffix.consume_front("_")
             ? !Suffix.empty() && isDigit(Suffix.front())
             : !Suffix.empty() && continuesName(Suffix.front());
}

/// A spreadsheet takes a field that begins with an apostrophe for text.
static std::string withoutFormula(std::string Field, StringRef Original) {
  size_t Start = Field.find_first_not_of("\" ");
  if (Start != std::string::npos && StringRef("=+-@").contains(Field[Start]) &&
      hasPrefix(Original.ltrim("\" "), KernelPrefix))
    Field.insert(Field.front() == '"', "'");
  return Field;
}

static size_t commonLength(StringRef Left, StringRef Right) {
  return std::mismatch(Left.begin(), Left.end(), Right.begin(), Right.end())
             .first -
         Left.begin();
}

Replacer::Replacer(std::map<StringRef, std::string> TextByName, Format Syntax)
    : Texts(std::move(TextByName)), Syntax(Syntax) {
  for (auto &[Name, Text] : Texts) {
    Longest = std::max(Longest, Name.size());
    if (Syntax == Format::Json)
      Text = escaped(Text, "\"\\", '\\');
    else if (Syntax == Format::Csv)
      Text = escaped(Text, "\"", '"');
  }
}

Replacer::Match Replacer::findWhole(StringRef Text) const {
  for (StringRef Start = Text;;) {
    auto After = Texts.upper_bound(Start);
    if (After == Texts.begin())
      return {};
    const auto &[Name, Replacement] = *std::prev(After);
    Start = Start.take_front(commonLength(Start, Name));
    if (Start != Name)
      continue;
    return makesAnotherName(Text.substr(Name.size()))
               ? Match()
               : Match(Name.size(), &Replacement);
  }
}

Replacer::Match Replacer::findCutShort(StringRef Text) const {
  StringRef Start = Text.take_while(continuesName);
  auto Candidate = Texts.lower_bound(Start);
  if (Candidate == Texts.end() || !hasPrefix(Candidate->first, Start))
    return {};
  if (auto Next = std::next(Candidate);
      Next != Texts.end() && hasPrefix(Next->first, Start))
    return {};
  StringRef Name = Candidate->first;
  size_t EndOfHash = Name.find('_', Name.find('_', KernelPrefix.size()) + 1);
  // Stock Clang's NAME_l1 is no part of its NAME_l12: they share the inode.
  std::optional<KernelName> Parsed = KernelName::parse(Name);
  bool IsOtherLine = !(Parsed && Parsed->isDerived()) &&
                     KernelName::parse(Start) &&
                     !hasPrefix(Text.substr(Start.size()), "..");
  return Start.size() < EndOfHash || IsOtherLine
             ? Match()
             : Match(Start.size(), &Candidate->second);
}

/// Deals with the names that begin before \p Limit, and returns how far it got.
size_t Replacer::replace(StringRef Text, size_t Limit, std::string &Out) const {
  size_t Done = 0;
  for (size_t At; (At = Text.find(KernelPrefix, Done)) < Limit;) {
    Out += Text.slice(Done, At);
    StringRef Start = Text.substr(At, Longest + 2);
    Match Hit = findWhole(Start);
    if (!Hit.second)
      Hit = findCutShort(Start);
    Out += Hit.second ? *Hit.second : KernelPrefix.str();
    Done = At + (Hit.second ? Hit.first : KernelPrefix.size());
  }
  Out += Text.slice(Done, Limit);
  return std::max(Done, Limit);
}

void Replacer::writeField(StringRef Text, std::string &Out) const {
  if (Inside == Field::InRemark) {
    Out += Text;
    return;
  }
  if (Text.consume_front(ByteOrderMark))
    Out += ByteOrderMark;
  std::string Replaced;
  if (hasPrefix(Text, "\"") || !Text.contains(KernelPrefix)) {
    replace(Text, Text.size(), Replaced);
    Out += withoutFormula(Replaced, Text);
    return;
  }
  std::string Quotable = escaped(Text, "\"", '"');
  replace(Quotable, Quotable.size(), Replaced);
  if (Replaced == Quotable)
    Out += Text;
  else if (StringRef(Replaced).find_first_of(",\"") == StringRef::npos)
    Out += withoutFormula(Replaced, Text);
  else
    Out += withoutFormula('"' + Replaced + '"', Text);
}

/// How a profiler begins a line that is no row, as in `==PROF== Profiling`.
static bool isRemark(StringRef Start) {
  Start.consume_front(ByteOrderMark);
  return Start == "==" || Start == "# ";
}

/// Writes the fields that have ended, as RFC 4180 parts them. Returns where the
/// next one begins.
size_t Replacer::writeFields(size_t Scanned, std::string &Out) {
  size_t Start = 0;
  for (size_t At = Scanned; At != Pending.size(); ++At) {
    char Byte = Pending[At];
    StringRef SoFar = StringRef(Pending).slice(Start, At);
    if (Inside == Field::Quoted) {
      Inside = Byte == '"' ? Field::AfterQuote : Inside;
    } else if (Inside == Field::InRemark && Byte != '\n') {
      continue;
    } else if (Byte == ',' || Byte == '\r' || Byte == '\n') {
      writeField(SoFar, Out);
      Out += Byte;
      Start = At + 1;
      Inside = Field::AtStart;
      IsFirstField = Byte != ',';
    } else if (IsFirstField &&
               isRemark(StringRef(Pending).slice(Start, At + 1))) {
      Inside = Field::InRemark;
    } else {
      bool Opens = Inside != Field::Bare || SoFar == ByteOrderMark;
      Inside = Byte == '"' && Opens ? Field::Quoted : Field::Bare;
    }
  }
  return Start;
}

std::string Replacer::feed(StringRef Chunk) {
  std::string Out;
  Pending += Chunk;
  if (Syntax == Format::Csv) {
    Pending.erase(0, writeFields(Pending.size() - Chunk.size(), Out));
    if (Chunk.empty())
      writeField(std::exchange(Pending, ""), Out);
    return Out;
  }
  // Hold back what may be the start of a name, and the two bytes after it.
  StringRef Tail = StringRef(Pending).take_back(
      Chunk.empty() ? 0 : std::max(Longest, KernelPrefix.size()) + 2);
  Tail = Tail.substr(Tail.find_last_of(" \r\n") + 1);
  Pending.erase(0, replace(Pending, Pending.size() - Tail.size(), Out));
  return Out;
}

} // namespace ompnames::report
