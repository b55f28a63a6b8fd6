//===- Labels.h - #pragma ompnames label("name") and allow(name) ----------===//
//
// The preprocessor knows only the token that follows a pragma. At the end of
// the unit we find the statement that begins there, and the lambdas and calls
// in it. We know those by their locations, which a template's instances share
// with their pattern.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_LABELS_H
#define OMPNAMES_PLUGIN_AST_LABELS_H

#include "ast/TokenWatcher.h"
#include "core/Options.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Pragma.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace ompnames {

/// What the pragmas before a directive or a statement say.
struct Marks {
  llvm::StringRef Label;
  WarningSet Allowed = 0;

  bool empty() const { return Label.empty() && !Allowed; }
  /// The label of \p Stronger, if it has one, replaces this one.
  void add(const Marks &Stronger) {
    if (!Stronger.Label.empty())
      Label = Stronger.Label;
    Allowed |= Stronger.Allowed;
  }
};

class Labels : public clang::PragmaHandler {
public:
  /// Also defines PluginMacro. The preprocessor owns the result.
  static Labels &install(clang::Preprocessor &Lexer, const Options &Settings);

  /// Starts to tie each label to what follows it. \p Also gets each
  /// token that the parser does.
  template <typename Watcher> void watchTokens(Watcher Also) {
    Watched = true;
    addTokenWatcher(Lexer, [this, Also](const clang::Token &Next) {
      if (!Pending.empty() || !Unclaimed.empty())
        follow(Next);
      Also(Next);
    });
  }

  /// For the end of the unit. Before a statement that can't lead to a kernel, a
  /// label gets a warning, and `allow` goes on to the next directive.
  void settle(const clang::ASTContext &Context);

  /// Of the directive or statement that begins at \p Start.
  Marks at(clang::SourceLocation Start) const { return ByStart.lookup(Start); }
  /// Of the statements around it, once they are settled.
  Marks of(const clang::CXXRecordDecl &Closure) const {
    return Lambdas.lookup(Closure.getLocation());
  }
  Marks of(const clang::Expr &Call) const;

  /// A consumer that stores the labels in a precompiled header being built.
  std::unique_ptr<clang::ASTConsumer> createSaver();
  /// Takes a label back, if \p Imported is one that was stored.
  void restore(const clang::Decl &Imported);

private:
  class Saver;

  struct MarkedStatement {
    clang::SourceLocation Start;
    clang::SourceLocation LabelAt;
    /// The places at which the next target directive may begin.
    llvm::SmallVector<clang::SourceLocation, 2> NextDirective = {};
  };

  Labels(clang::Preprocessor &Lexer, Options Settings)
      : PragmaHandler("ompnames"), Lexer(Lexer), Settings(std::move(Settings)) {
  }

  void HandlePragma(clang::Preprocessor &, clang::PragmaIntroducer Introducer,
                    clang::Token &Word) override;
  void refuse(clang::SourceLocation At, const llvm::Twine &Why);
  void readLabel(const clang::Token &Literal, clang::SourceLocation Pragma);
  void readAllowed(llvm::ArrayRef<clang::Token> Words,
                   clang::SourceLocation Pragma);
  void follow(const clang::Token &Next);
  void tieToStatement(clang::SourceLocation Start);
  void warnOfUnused(clang::SourceLocation Pragma, llvm::StringRef Label) const;
  void search(const clang::Decl &Declaration);
  void searchBody(clang::Stmt *Body);
  bool cover(clang::Stmt *Statement, const Marks &Marked);

  clang::Preprocessor &Lexer;
  Options Settings;
  bool Watched = false;
  Marks Pending;
  clang::SourceLocation LabelAt;
  /// The OpenMP pragma being read.
  llvm::SmallVector<clang::Token, 0> Directive;
  llvm::MapVector<clang::SourceLocation, Marks> ByStart;
  std::vector<MarkedStatement> BeforeStatements;
  /// The indexes of those with an `allow` that no directive has followed yet.
  std::vector<size_t> Unclaimed;
  bool HasRestored = false;
  /// The starts of the marked statements, and of those that may give a kernel.
  llvm::DenseSet<clang::SourceLocation> Found, Useful;
  llvm::DenseMap<clang::SourceLocation, Marks> Lambdas, Calls;
};

} // namespace ompnames

#endif
