//===- Diagnostics.h - Report through Clang's engine ----------------------===//
//
// A device compile reports on sites that only the host has seen, perhaps in
// files that it never opened. So places are given as text, and turned into
// Clang's locations here.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_DIAGNOSTICS_H
#define OMPNAMES_PLUGIN_DIAGNOSTICS_H

#include "Paths.h"
#include "ompnames/Manifest.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace ompnames {

enum class Severity { Note, Remark, Warning, Error };

/// Appends "[ompnames]" to all but notes, and honours -w and -Werror. Returns
/// whether the message was shown.
bool report(clang::DiagnosticsEngine &Engine, Severity Level,
            clang::SourceLocation At, const llvm::Twine &Message);

class Diagnostics {
public:
  Diagnostics(clang::DiagnosticsEngine &Engine, const Paths &Files)
      : Engine(Engine), Files(Files) {}

  /// Reports at the site, with notes for its macros and includes.
  bool report(Severity Level, const SourceTrace &Trace,
              const llvm::Twine &Message);
  void report(Severity Level, const llvm::Twine &Message);
  void note(const SourcePoint &At, const llvm::Twine &Message);

private:
  clang::SourceLocation locate(const SourcePoint &At);
  clang::FileID open(llvm::StringRef PortablePath);

  clang::DiagnosticsEngine &Engine;
  const Paths &Files;
  llvm::StringMap<clang::FileID> Opened;
};

} // namespace ompnames

#endif
