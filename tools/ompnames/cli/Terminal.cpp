//===- Terminal.cpp - Text that is safe to show, and fits -----------------===//

#include "cli/Terminal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace ompnames {

std::string printable(StringRef Text) {
  std::string Shown;
  for (const UTF8 *Next = Text.bytes_begin(); Next != Text.bytes_end();) {
    const UTF8 *Start = Next;
    UTF32 Point = 0;
    bool Valid = convertUTF8Sequence(&Next, Text.bytes_end(), &Point,
                                     strictConversion) == conversionOK;
    if (Valid && Point >= 0x20 && (Point < 0x7f || Point >= 0xa0)) {
      Shown.append(Start, Next);
      continue;
    }
    Shown += "\\x" + toHex(ArrayRef<uint8_t>(Start, 1), /*LowerCase=*/true);
    Next = Start + 1;
  }
  return Shown;
}

void relay(raw_ostream &OS, StringRef Messages, StringRef Indent) {
  SmallVector<StringRef> Lines;
  SplitString(Messages, Lines, "\n");
  for (StringRef Line : Lines)
    OS << Indent << printable(Line) << '\n';
}

void reportWarning(const Twine &Message) {
  WithColor::warning(errs(), "ompnames") << printable(Message.str()) << '\n';
}

void reportNote(const Twine &Message) {
  errs() << "ompnames: " << printable(Message.str()) << '\n';
}

void reportError(Error Failure) {
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Info) {
    WithColor::error(errs(), "ompnames") << printable(Info.message()) << '\n';
  });
}

void printBold(const Twine &Text) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Text;
}

void printDiagnostic(StringRef Place, raw_ostream::Colors Color,
                     StringRef Label, const Twine &Text) {
  printBold(printable(Place) + ": ");
  WithColor(outs(), Color, /*Bold=*/true) << Label << ": ";
  outs() << printable(Text.str()) << '\n';
}

static constexpr StringLiteral Ellipsis = "...";

std::optional<size_t> terminalWidth() {
  winsize Window = {};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &Window) != 0)
    return std::nullopt;
  // This reads $COLUMNS.
  if (unsigned Columns = sys::Process::StandardOutColumns())
    return Columns;
  return Window.ws_col ? Window.ws_col : 80;
}

size_t widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

/// How many bytes from one end of \p Text fit beside an ellipsis.
static size_t bytesThatFit(StringRef Text, size_t Width, bool FromEnd) {
  SmallVector<StringRef> Characters;
  for (; !Text.empty(); Text = Text.substr(Characters.back().size()))
    Characters.push_back(Text.take_front(getNumBytesForUTF8(Text.front())));
  if (FromEnd)
    std::reverse(Characters.begin(), Characters.end());
  size_t Bytes = 0;
  size_t Used = Ellipsis.size();
  for (StringRef Glyph : Characters) {
    Used += std::max<size_t>(widthOf(Glyph), 1);
    if (Used > Width)
      break;
    Bytes += Glyph.size();
  }
  return Bytes;
}

std::string keepStart(StringRef Text, size_t Width) {
  if (widthOf(Text) <= Width)
    return Text.str();
  return Text.take_front(bytesThatFit(Text, Width, /*FromEnd=*/false)).str() +
         Ellipsis.take_front(Width).str();
}

std::string keepEnd(StringRef Text, size_t Width) {
  if (widthOf(Text) <= Width)
    return Text.str();
  return Ellipsis.take_front(Width).str() +
         Text.take_back(bytesThatFit(Text, Width, /*FromEnd=*/true)).str();
}

} // namespace ompnames
