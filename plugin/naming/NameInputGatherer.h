//===- NameInputGatherer.h - Gather what goes into a site's name ----------===//

#ifndef OMPNAMES_PLUGIN_NAMING_NAMEINPUTGATHERER_H
#define OMPNAMES_PLUGIN_NAMING_NAMEINPUTGATHERER_H

#include "ast/Identities.h"
#include "ast/LexerCallbacks.h"
#include "ast/SiteFinder.h"
#include "hashing/CodeHash.h"
#include <map>

namespace ompnames {

/// For use at the end of the unit, when linkage is settled.
class NameInputGatherer {
public:
  /// \p Code hashes for Purpose::Naming.
  explicit NameInputGatherer(CodeHasher &Code)
      : View(Code.View), Ids(View, Identities::Style::ByNumber), Code(Code) {}

  /// Regions must come in source order.
  NameInputs ofRegion(clang::FunctionDecl &Function, const FoundRegion &Region,
                      const Site &Described);
  NameInputs ofGlobal(const clang::DeclaratorDecl &Global);

private:
  const SourceView &View;
  Identities Ids;
  CodeHasher &Code;
  std::map<std::pair<const clang::Decl *, uint64_t>, unsigned> Ordinals;
};

/// A unit with no strong symbol is known by its tokens, and by the text that
/// the host skips but a device may compile. System headers stay out, since they
/// change with -O; what a region uses of them is in the hash of its code.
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
