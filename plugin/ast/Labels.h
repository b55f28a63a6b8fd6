//===- Labels.h - #pragma ompnames label("name") --------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_LABELS_H
#define OMPNAMES_PLUGIN_AST_LABELS_H

#include "ast/TokenWatcher.h"
#include "clang/Lex/Pragma.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include <memory>

namespace clang {
class ASTConsumer;
class Decl;
} // namespace clang

namespace ompnames {

class Labels : public clang::PragmaHandler {
public:
  /// Also defines PluginMacro. The preprocessor owns the result.
  static Labels &install(clang::Preprocessor &Lexer);

  /// Starts to tie each label to what follows it. \p Also gets each
  /// token that the parser does.
  template <typename Watcher> void watchTokens(Watcher Also) {
    Watched = true;
    addTokenWatcher(Lexer, [this, Also](const clang::Token &Next) {
      if (Pending)
        follow(Next);
      Also(Next);
    });
  }

  /// The label of the directive or statement that begins at \p Start, if any.
  llvm::StringRef at(clang::SourceLocation Start) const;

  bool mayPrecedeStatements() const {
    return HasRestored || !BeforeStatements.empty();
  }
  void warnOfStatementsOtherThan(
      const llvm::DenseSet<clang::SourceLocation> &Useful) const;

  /// A consumer that stores the labels in a precompiled header being built.
  std::unique_ptr<clang::ASTConsumer> createSaver();
  /// Takes a label back, if \p Imported is one that was stored.
  void restore(const clang::Decl &Imported);

private:
  class Saver;

  explicit Labels(clang::Preprocessor &Lexer)
      : PragmaHandler("ompnames"), Lexer(Lexer) {}

  void HandlePragma(clang::Preprocessor &, clang::PragmaIntroducer Introducer,
                    clang::Token &Word) override;
  void follow(const clang::Token &Next);
  void tieToStatement(clang::SourceLocation Start);
  void warnOfUnused(clang::SourceLocation Pragma, llvm::StringRef Label) const;

  clang::Preprocessor &Lexer;
  bool Watched = false;
  clang::IdentifierInfo *Pending = nullptr;
  clang::SourceLocation PendingAt;
  /// The OpenMP pragma being read since the pending label.
  llvm::SmallVector<clang::Token, 0> Directive;
  llvm::MapVector<clang::SourceLocation, clang::IdentifierInfo *> ByStart;
  /// The start of each labelled statement, and its pragma.
  std::vector<std::pair<clang::SourceLocation, clang::SourceLocation>>
      BeforeStatements;
  bool HasRestored = false;
};

} // namespace ompnames

#endif
