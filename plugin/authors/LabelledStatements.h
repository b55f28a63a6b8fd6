//===- LabelledStatements.h - What a label before a statement covers ------===//
//
// The preprocessor knows only the token that follows a label. This finds the
// statement that begins there, and the lambdas and calls in it. It knows those
// by their locations, which a template's instances share with their pattern.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AUTHORS_LABELLEDSTATEMENTS_H
#define OMPNAMES_PLUGIN_AUTHORS_LABELLEDSTATEMENTS_H

#include "ast/Labels.h"
#include "clang/AST/DeclCXX.h"

namespace ompnames {

class LabelledStatements {
public:
  /// Warns of each label whose statement can't lead to a kernel.
  LabelledStatements(const clang::ASTContext &Context, Labels &Labelled);

  Marks of(const clang::CXXRecordDecl &Closure) const;
  Marks of(const clang::Expr &Call) const;

private:
  void search(const clang::Decl &Declaration);
  void searchBody(clang::Stmt *Body);
  bool cover(clang::Stmt *Statement, const Marks &Marked);

  const Labels &Labelled;
  llvm::DenseSet<clang::SourceLocation> Found, Useful;
  llvm::DenseMap<clang::SourceLocation, Marks> Lambdas, Calls;
};

} // namespace ompnames

#endif
