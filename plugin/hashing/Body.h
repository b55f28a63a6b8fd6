//===- Body.h - Describe the statements of one piece ----------------------===//
//
// Two regions must hash alike only if they compile to the same code. Their text
// is not enough, as each name in it may stand for something else:
//
//   for (Cell &C : Grid) C.Mass *= Scale;
//
// depends on the layout of Cell, on the value of a constant Scale, and on
// Grid's begin() and end(), which the text doesn't mention.
//
// So the tree is walked, and each node gives these, in this order:
//
//   1. its class and its type;
//   2. if it is a literal, a trait or a name: its value or target, and no more;
//   3. what changes its meaning from outside, such as a `requires`;
//   4. what the language implies: calls, and the layouts behind pointers;
//   5. what the node holds that printing doesn't show;
//   6. its own text, from Clang's printer, with the children left out;
//   7. its children.
//
// Step 6 makes sure that an operator or a clause that nobody here thought of is
// still hashed. The order of the steps is part of every name. So that one more
// case renames little, the usual case adds nothing: not `++i` nor a bare
// `i++;`, only `r = i++`. test/edits looks for more.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_HASHING_BODY_H
#define OMPNAMES_PLUGIN_HASHING_BODY_H

#include "hashing/Piece.h"
#include "llvm/ADT/DenseSet.h"

namespace ompnames {

class Body {
public:
  explicit Body(Piece &Code) : Code(Code) {}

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
  void addOnce(const clang::Stmt *Shared, const clang::Stmt *Contents);
  void addBrackets(const clang::ParmVarDecl &Parameter);
  void addSurroundings(const clang::Stmt &Node);
  void addTypeofOperands(const clang::Decl &Declared);
  void noteDiscardedChildren(const clang::Stmt &Node);
  void addImplied(const clang::Stmt &Node);
  void addUnprinted(const clang::Stmt &Node);
  void addInitialisers(const clang::InitListExpr &List);
  void addOwnText(const clang::Stmt &Node);
  void appendOperands(const clang::Stmt &Node);

  Piece &Code;
  llvm::SmallVector<const clang::Stmt *, 64> Waiting;
  /// In C, the statements and expressions whose value nothing takes, and the
  /// blocks whose last statement gives one.
  llvm::SmallDenseSet<const clang::Stmt *, 16> Discarded, Yielding;
  /// For variables, and for nodes that stand in the tree more than once.
  llvm::SmallDenseMap<const void *, unsigned, 16> Numbers;
  /// Where the latest default argument was used.
  clang::SourceLocation DefaultUse;
};

} // namespace ompnames

#endif
