//===- Body.h - Describe the statements of one piece ----------------------===//
//
// Each node gives its class, its type, its children and its own text. The text
// comes from Clang's printer, with the children left out, so an operator, a
// literal or a clause that nobody here thought of is still hashed. The cases in
// Body.cpp add only what printing can't show: what a name stands for, and the
// calls that the language implies.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_CODE_BODY_H
#define OMPNAMES_PLUGIN_AST_CODE_BODY_H

#include "ast/code/Corrections.h"
#include "llvm/ADT/DenseSet.h"

namespace ompnames {

class Body {
public:
  explicit Body(Piece &Code) : Code(Code), Corrections(Code, Waiting) {}

  /// Gives a parameter or a capture the next number. Variables count by their
  /// numbers, since names can be shadowed.
  void declare(const clang::ValueDecl &Variable);

  /// Takes in \p Root, which may be null, without recursion.
  void walk(const clang::Stmt *Root);

private:
  void visit(const clang::Stmt &Node);
  void addTypeOf(const clang::Expr &Expression);
  void addArrayBounds(clang::QualType Type);
  bool addValue(const clang::Expr &Expression);
  void addString(const clang::StringLiteral &String);
  void addFunctionName(llvm::StringRef Text);
  void addName(const clang::ValueDecl &Target);
  void addDeclared(const clang::Decl &Declaration);
  void addImplied(const clang::Stmt &Node);
  void addOwnText(const clang::Stmt &Node);
  void appendOperands(const clang::Stmt &Node);

  Piece &Code;
  llvm::SmallVector<const clang::Stmt *, 64> Waiting;
  BodyCorrections Corrections;
  /// For variables, and for nodes that stand in the tree more than once.
  llvm::SmallDenseMap<const void *, unsigned, 16> Numbers;
  /// Where the latest default argument was used.
  clang::SourceLocation DefaultUse;
};

/// The type and attributes with which a variable is declared.
void describeStorage(Piece &Code, const clang::VarDecl &Variable);

} // namespace ompnames

#endif
