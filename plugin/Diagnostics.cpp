//===- Diagnostics.cpp - Report through Clang's engine --------------------===//

#include "Diagnostics.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace clang;

static unsigned diagnosticId(DiagnosticsEngine &Engine, Severity Level) {
  switch (Level) {
  case Severity::Note:
    return Engine.getCustomDiagID(DiagnosticsEngine::Note, "%0");
  case Severity::Remark:
    return Engine.getCustomDiagID(DiagnosticsEngine::Remark, "%0 [ompnames]");
  case Severity::Warning:
    return Engine.getCustomDiagID(DiagnosticsEngine::Warning, "%0 [ompnames]");
  case Severity::Error:
    return Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0 [ompnames]");
  }
  llvm_unreachable("unknown severity");
}

bool report(DiagnosticsEngine &Engine, Severity Level, SourceLocation At,
            const llvm::Twine &Message) {
  // Clang applies neither flag to a plugin's diagnostics.
  if (Level == Severity::Warning && Engine.getIgnoreAllWarnings())
    return false;
  if (Level == Severity::Warning && Engine.getWarningsAsErrors())
    Level = Severity::Error;
  std::string Text = Message.str();
  for (char &Byte : Text)
    if (static_cast<unsigned char>(Byte) < ' ' || Byte == '\x7f')
      Byte = '?';
  Engine.Report(At, diagnosticId(Engine, Level)) << Text;
  return true;
}

bool Diagnostics::report(Severity Level, const SourceTrace &Trace,
                         const llvm::Twine &Message) {
  if (!ompnames::report(Engine, Level, locate(Trace.Site), Message))
    return false;
  for (const MacroExpansion &Macro : Trace.Macros)
    note(Macro.At, "expanded from macro '" + Macro.Name + "'");
  for (const SourcePoint &Include : Trace.Includes)
    note(Include, "included from here");
  return true;
}

void Diagnostics::report(Severity Level, const llvm::Twine &Message) {
  ompnames::report(Engine, Level, SourceLocation(), Message);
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
