//===- Columns.cpp - Fit text into a number of columns --------------------===//

#include "cli/Columns.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Unicode.h"
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace ompnames {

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
