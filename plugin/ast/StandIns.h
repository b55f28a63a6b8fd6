//===- StandIns.h - Choose the key that Clang computes for a site ---------===//
//
// Clang keys a region by the inode and line of the directive's presumed
// location. If no file has the presumed name, it falls back on the physical
// location. A stand-in uses both:
//
//                file                     line             read by
//   presumed     <real file>/.ompnames:   the real line    debug information
//   physical     the plugin's own file    our choice       the region's key
//
// So no file is created, and debug information needs only its suffix removed.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_STANDINS_H
#define OMPNAMES_PLUGIN_AST_STANDINS_H

#include "clang/AST/Decl.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/Basic/SourceManager.h"

namespace ompnames {

class StandIns {
public:
  StandIns(clang::SourceManager &Sources, const clang::CodeGenOptions &CodeGen);

  /// A location that shows as \p Real, and that Clang keys by \p Line.
  clang::SourceLocation forRegion(clang::SourceLocation Real, unsigned Line);

  /// Gives a variable or function a stand-in for its beginning.
  void move(clang::DeclaratorDecl &Global, unsigned Line);

private:
  clang::SourceLocation create(clang::SourceLocation Real, unsigned Line,
                               bool MayShare);
  clang::SourceLocation addBuffer(unsigned FirstLine, unsigned Rows,
                                  clang::SourceLocation IncludedAt);
  clang::SourceLocation sharedRow(unsigned Line);
  unsigned aliasFor(const clang::PresumedLoc &Place);

  clang::SourceManager &Sources;
  bool HasCoverage;
  bool WantChecksums;
  llvm::DenseMap<const char *, unsigned> Aliases;

  /// The shared buffer has a row for each line in [FirstLine, EndLine).
  clang::SourceLocation FirstRow;
  unsigned FirstLine = 0;
  unsigned EndLine = 0;
  unsigned LatestLine = 0;
};

} // namespace ompnames

#endif
