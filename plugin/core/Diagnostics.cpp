//===- Diagnostics.cpp - Report through Clang's engine --------------------===//

#include "core/Diagnostics.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace clang;

static void show(DiagnosticsEngine &Engine, DiagnosticsEngine::Level Level,
                 SourceLocation At, const llvm::Twine &Message) {
  std::string Text = Message.str();
  for (char &Byte : Text)
    if (static_cast<unsigned char>(Byte) < ' ' || Byte == '\x7f')
      Byte = '?';
  if (Level != DiagnosticsEngine::Note)
    Text += " [ompnames]";
  Engine.Report(At, Engine.getCustomDiagID(Level, "%0")) << Text;
}

void report(DiagnosticsEngine &Engine, Severity Level, SourceLocation At,
            const llvm::Twine &Message) {
  show(Engine,
       Level == Severity::Note     ? DiagnosticsEngine::Note
       : Level == Severity::Remark ? DiagnosticsEngine::Remark
                                   : DiagnosticsEngine::Error,
       At, Message);
}

/// Clang applies neither -w nor -Werror to a plugin's diagnostics.
static DiagnosticsEngine::Level levelOf(const DiagnosticsEngine &Engine,
                                        const Options &Settings, Warning Kind) {
  MismatchLevel Asked =
      Kind & Mismatches ? Settings.Mismatch : MismatchLevel::Warn;
  if (Kind & Settings.Allowed || Asked == MismatchLevel::Ignore)
    return DiagnosticsEngine::Ignored;
  if (Asked == MismatchLevel::Error)
    return DiagnosticsEngine::Error;
  if (Engine.getIgnoreAllWarnings())
    return DiagnosticsEngine::Ignored;
  return Engine.getWarningsAsErrors() && !Settings.Advisory
             ? DiagnosticsEngine::Error
             : DiagnosticsEngine::Warning;
}

bool warn(DiagnosticsEngine &Engine, const Options &Settings, Warning Kind,
          SourceLocation At, const llvm::Twine &Message) {
  DiagnosticsEngine::Level Level = levelOf(Engine, Settings, Kind);
  if (Level != DiagnosticsEngine::Ignored)
    show(Engine, Level, At, Message + " [" + nameOf(Kind) + "]");
  return Level != DiagnosticsEngine::Ignored;
}

void Diagnostics::noteRoute(const SourceTrace &Trace) {
  for (const MacroExpansion &Macro : Trace.Macros)
    note(Macro.At, "expanded from macro '" + Macro.Name + "'");
  for (const SourcePoint &Include : Trace.Includes)
    note(Include, "included from here");
}

void Diagnostics::report(Severity Level, const SourceTrace &Trace,
                         const llvm::Twine &Message) {
  ompnames::report(Engine, Level, locate(Trace.Site), Message);
  noteRoute(Trace);
}

bool Diagnostics::warn(Warning Kind, const SourceTrace &Trace,
                       const llvm::Twine &Message) {
  if (!ompnames::warn(Engine, Settings, Kind, locate(Trace.Site), Message))
    return false;
  noteRoute(Trace);
  return true;
}

bool Diagnostics::warn(Warning Kind, const llvm::Twine &Message) {
  return ompnames::warn(Engine, Settings, Kind, SourceLocation(), Message);
}

void Diagnostics::noteAlone(const SourcePoint &At, const llvm::Twine &Message) {
  if (Engine.getIgnoreAllWarnings())
    return;
  // Clang drops a note if it dropped the message before.
  Engine.setLastDiagnosticIgnored(false);
  note(At, Message + " [ompnames]");
}

void Diagnostics::note(const SourcePoint &At, const llvm::Twine &Message) {
  ompnames::report(Engine, Severity::Note, locate(At), Message);
}

/// Opens a copy that is included from nowhere, or Clang would print the include
/// stack of whichever inclusion it saw first.
FileID Diagnostics::open(llvm::StringRef PortablePath) {
  auto [Slot, IsNew] = Opened.try_emplace(PortablePath);
  if (!IsNew)
    return Slot->second;

  SourceManager &Sources = Engine.getSourceManager();
  std::vector<std::string> Candidates;
  for (unsigned I = 1; I < Sources.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
    if (Entry.isFile() && Candidates.empty() &&
        Files.portable(Entry.getFile().getName(),
                       isSystem(Entry.getFile().getFileCharacteristic())) ==
            PortablePath)
      Candidates.push_back(
          llvm::sys::path::remove_leading_dotslash(Entry.getFile().getName())
              .str());
  }
  Candidates.push_back((Files.base() + "/" + PortablePath).str());
  Candidates.push_back(PortablePath.str());
  for (const std::string &Path : Candidates)
    if (auto Buffer = Sources.getFileManager().getBufferForFile(Path))
      return Slot->second = Sources.createFileID(std::move(*Buffer));
  return {};
}

SourceLocation Diagnostics::locate(const SourcePoint &At) {
  SourceManager &Sources = Engine.getSourceManager();
  unsigned Column = std::max(At.Column, 1U);
  if (FileID File = open(At.File); File.isValid() && At.Line > 0) {
    SourceLocation Loc = Sources.translateLineCol(File, At.Line, Column);
    if (Sources.getSpellingLineNumber(Loc) == At.Line)
      return Loc;
  }
  // #line can name a place that does not exist; show it without its text.
  SourceLocation Start = Sources.getLocForStartOfFile(Sources.createFileID(
      llvm::MemoryBuffer::getMemBufferCopy(std::string(Column, ' '))));
  Sources.AddLineNote(
      Start, At.Line + 1, Sources.getLineTableFilenameID(At.File),
      /*IsFileEntry=*/false, /*IsFileExit=*/false, SrcMgr::C_User);
  return Start.getLocWithOffset(Column - 1);
}

} // namespace ompnames
