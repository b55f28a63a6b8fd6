//===- Replacer.cpp - Replace kernel names in a stream of text ------------===//

#include "report/Replacer.h"
#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::report {

static constexpr StringLiteral ByteOrderMark = "\xef\xbb\xbf";

/// Nsight Compute's progress line keeps this much.
static constexpr size_t NarrowestCut = 29;

/// What follows a name says whether it is whole.
static constexpr size_t Lookahead = Ellipsis.size() + 1;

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
      Original.ltrim("\" ").front() != Field[Start])
    Field.insert(Field.front() == '"', "'");
  return Field;
}

static size_t commonLength(StringRef Left, StringRef Right) {
  return std::mismatch(Left.begin(), Left.end(), Right.begin(), Right.end())
             .first -
         Left.begin();
}

Replacer::Replacer(std::map<StringRef, std::string> TextByName, Format Syntax,
                   std::function<std::string(StringRef)> Describe)
    : Texts(std::move(TextByName)), Syntax(Syntax),
      Describe(std::move(Describe)) {
  constexpr size_t LongestUnlisted = 1 << 16;
  Longest = this->Describe ? LongestUnlisted : KernelPrefix.size();
  for (auto &[Name, Text] : Texts) {
    Longest = std::max(Longest, Name.size());
    Text = quoted(Text);
  }
}

std::string Replacer::quoted(StringRef Text) const {
  return Syntax == Format::Json  ? escaped(Text, "\"\\", '\\')
         : Syntax == Format::Csv ? escaped(Text, "\"", '"')
                                 : Text.str();
}

bool isCutHere(StringRef Rest) {
  Rest.consume_front("_");
  return hasPrefix(Rest, "..") || hasPrefix(Rest, Ellipsis);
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
    // NAME_l12... may be what is left of NAME_l123.
    return makesAnotherName(Text.substr(Name.size())) ||
                   (isCutHere(Text.substr(Name.size())) &&
                    After != Texts.end() && hasPrefix(After->first, Name))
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
  // Stock Clang's NAME_l1 is no part of its NAME_l12: they share the inode.
  std::optional<KernelName> Parsed = KernelName::parse(Name);
  bool IsCut = isCutHere(Text.substr(Start.size()));
  bool IsOtherLine =
      !(Parsed && Parsed->isDerived()) && KernelName::parse(Start) && !IsCut;
  // Less may well be another program's kernel.
  size_t EndOfFirst = Name.find('_', KernelPrefix.size());
  size_t Least = IsCut ? EndOfFirst
                       : std::min(Name.find('_', EndOfFirst + 1), NarrowestCut);
  return Start.size() < Least || IsOtherLine
             ? Match()
             : Match(Start.size(), &Candidate->second);
}

Replacer::Match Replacer::findUnlisted(StringRef Text) {
  StringRef Name = Text.take_while(continuesName);
  if (!Describe || isCutHere(Text.substr(Name.size())))
    return {};
  Name.consume_back("_debug__");
  auto [Known, IsNew] = Described.try_emplace(Name.str());
  if (IsNew)
    Known->second = quoted(Describe(Name));
  return Known->second.empty() ? Match() : Match(Name.size(), &Known->second);
}

Replacer::Match Replacer::findOfGcc(StringRef Text) {
  size_t Number = Text.find(GccMarker) + GccMarker.size() + 1;
  std::string Name = Text.take_front(Text.find_if_not(isDigit, Number)).str();
  std::replace(Name.begin(), Name.end(), '$', '.');
  if (Describe && isDigit(Name.back()) &&
      StringRef(Name).contains(("." + GccMarker + ".").str()))
    return {Name.size(),
            &Described.try_emplace(Name, quoted(Describe(Name))).first->second};
  auto Known = Texts.find(Name);
  return Known == Texts.end() ? Match() : Match(Name.size(), &Known->second);
}

/// Deals with the names that begin before \p Limit, and returns how far it got.
size_t Replacer::replace(StringRef Text, size_t Limit, std::string &Out) {
  size_t Done = 0, OfClang = Text.find(KernelPrefix),
         OfGcc = Text.find(GccMarker);
  while (std::min(OfClang, OfGcc) != StringRef::npos) {
    bool IsGcc = OfGcc < OfClang;
    size_t At = std::min(OfClang, OfGcc);
    size_t End = At + (IsGcc ? GccMarker.size() : KernelPrefix.size());
    while (IsGcc && At > Done &&
           (continuesName(Text[At - 1]) || Text[At - 1] == '.'))
      --At;
    if (At >= Limit)
      break;
    Out += Text.slice(Done, At);
    StringRef Start = Text.substr(At, Longest + Lookahead);
    Match Hit = IsGcc ? findOfGcc(Start) : findWhole(Start);
    if (!Hit.second && !IsGcc)
      Hit = findCutShort(Start);
    if (!Hit.second && !IsGcc)
      Hit = findUnlisted(Start);
    ++(Hit.second ? Replaced : Unknown);
    Out += Hit.second ? *Hit.second : Text.slice(At, End).str();
    Done = Hit.second ? At + Hit.first : End;
    if (OfClang < Done)
      OfClang = Text.find(KernelPrefix, Done);
    if (OfGcc < Done)
      OfGcc = Text.find(GccMarker, Done);
  }
  Out += Text.slice(Done, Limit);
  return std::max(Done, Limit);
}

void Replacer::writeField(StringRef Text, std::string &Out) {
  if (Inside == Field::InRemark) {
    Out += Text;
    return;
  }
  if (Text.consume_front(ByteOrderMark))
    Out += ByteOrderMark;
  std::string Written;
  if (hasPrefix(Text, "\"") || !Text.contains("_omp_")) {
    replace(Text, Text.size(), Written);
    Out += withoutFormula(Written, Text);
    return;
  }
  std::string Quotable = escaped(Text, "\"", '"');
  replace(Quotable, Quotable.size(), Written);
  if (Written == Quotable)
    Out += Text;
  else if (StringRef(Written).find_first_of(Separators + '"') ==
           StringRef::npos)
    Out += withoutFormula(Written, Text);
  else
    Out += withoutFormula('"' + Written + '"', Text);
}

/// A spreadsheet may part fields by semicolons or tabs. The heading shows
/// which, and a later row may have commas in its numbers.
void Replacer::endRow() {
  if (Separators.size() > 1 || !StringRef(InRow).contains(Separators))
    for (char Mark : {',', ';', '\t'})
      if (StringRef(InRow).contains(Mark) &&
          StringRef(InRow).count(Mark) >= StringRef(InRow).count(Separators[0]))
        Separators = Mark;
  InRow.clear();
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
    if (Inside != Field::Quoted && Inside != Field::InRemark) {
      // Commas as in `Grid (x, y, z)` are part of a heading.
      if (Byte == ')' && hasSuffix(StringRef(InRow).rtrim(','), "("))
        InRow.resize(InRow.rfind('('));
      else if (StringRef(",;\t(").contains(Byte))
        InRow += Byte;
    }
    if (Inside == Field::Quoted) {
      Inside = Byte == '"' ? Field::AfterQuote : Inside;
    } else if (Inside == Field::InRemark && Byte != '\n') {
      continue;
    } else if (StringRef(Separators).contains(Byte) || Byte == '\r' ||
               Byte == '\n') {
      writeField(SoFar, Out);
      Out += Byte;
      Start = At + 1;
      Inside = Field::AtStart;
      IsFirstField = Byte == '\r' || Byte == '\n';
      if (IsFirstField)
        endRow();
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
  // Hold back what may be the start of a name, and what follows it.
  StringRef Tail =
      StringRef(Pending).take_back(Chunk.empty() ? 0 : Longest + Lookahead);
  Tail = Tail.substr(Tail.find_last_of(" \r\n") + 1);
  Pending.erase(0, replace(Pending, Pending.size() - Tail.size(), Out));
  return Out;
}

} // namespace ompnames::report
