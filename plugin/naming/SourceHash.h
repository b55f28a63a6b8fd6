//===- SourceHash.h - Hash the text that a unit's author wrote ------------===//
//
// A unit with no strong symbol is known by its tokens, and by the text that the
// host skips but a device may compile. System headers stay out, since they
// change with -O; what a region uses of them is in the hash of its code.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_SOURCEHASH_H
#define OMPNAMES_PLUGIN_NAMING_SOURCEHASH_H

#include "ast/LexerCallbacks.h"
#include "ast/SourceRoute.h"
#include "ompnames/Hasher.h"

namespace ompnames {

class SourceHash : public LexerCallbacks {
public:
  /// The preprocessor owns the result.
  static SourceHash &install(clang::CompilerInstance &Compiler,
                             const SourceView &View);

  void add(const clang::Token &Next) {
    if (!InSystemHeader)
      addUserToken(Next);
  }
  uint64_t finish() const;

private:
  explicit SourceHash(const SourceView &View) : View(View) {}

  void addUserToken(const clang::Token &Next);
  void FileChanged(clang::SourceLocation, FileChangeReason,
                   clang::SrcMgr::CharacteristicKind Kind,
                   clang::FileID) override;
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override;

  const SourceView &View;
  Hasher Tokens;
  bool InSystemHeader = false;
  std::vector<clang::SourceRange> Skipped;
};

} // namespace ompnames

#endif
