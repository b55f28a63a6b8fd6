//===- Diagnostics.h - Report through Clang's engine ----------------------===//
//
// A device compile reports on sites that only the host has seen, perhaps in
// files that it never opened. So places are given as text, and turned into
// Clang's locations here.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_DIAGNOSTICS_H
#define OMPNAMES_PLUGIN_CORE_DIAGNOSTICS_H

#include "core/Options.h"
#include "core/Paths.h"
#include "ompnames/Manifest.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/PrettyStackTrace.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace ompnames {

/// Warnings have names, so they go through warn().
enum class Severity { Note, Remark, Error };

/// Appends "[ompnames]" to all but notes.
void report(clang::DiagnosticsEngine &Engine, Severity Level,
            clang::SourceLocation At, const llvm::Twine &Message);

/// Honours -w, -Werror and the plugin's options. Returns whether the message
/// was shown.
bool warn(clang::DiagnosticsEngine &Engine, const Options &Settings,
          Warning Kind, clang::SourceLocation At, const llvm::Twine &Message);

/// While one lives, Clang's stack dump names the plugin.
struct CrashNote : llvm::PrettyStackTraceString {
  CrashNote()
      : PrettyStackTraceString(
            "running the plugin ompnames " OMPNAMES_VERSION
            "; if the file compiles without it, report this to ompnames") {}
};

class Diagnostics {
public:
  Diagnostics(clang::DiagnosticsEngine &Engine, const Options &Settings,
              const Paths &Files)
      : Engine(Engine), Settings(Settings), Files(Files) {}

  /// Both report at the site, with notes for its macros and includes.
  void report(Severity Level, const SourceTrace &Trace,
              const llvm::Twine &Message);
  bool warn(Warning Kind, const SourceTrace &Trace, const llvm::Twine &Message);
  bool warn(Warning Kind, const llvm::Twine &Message);
  void note(const SourcePoint &At, const llvm::Twine &Message);
  /// For a note that follows no other message.
  void noteAlone(const SourcePoint &At, const llvm::Twine &Message);

private:
  void noteRoute(const SourceTrace &Trace);
  clang::SourceLocation locate(const SourcePoint &At);
  clang::FileID open(llvm::StringRef PortablePath);

  clang::DiagnosticsEngine &Engine;
  const Options &Settings;
  const Paths &Files;
  llvm::StringMap<clang::FileID> Opened;
};

} // namespace ompnames

#endif
