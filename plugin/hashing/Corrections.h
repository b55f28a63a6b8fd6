//===- Corrections.h - What scheme 3 adds to the hash of code -------------===//
//
// Scheme 2 gives one hash to some code that differs:
//
//   r = i++;                  // in C
//   r = ++i;
//
// Each correction adds to the hash only where such a difference is possible, so
// all other names stay as they are. `++i` and a bare `i++;` add nothing, and
// neither does an attribute from a system header. test/edits looks for more.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_HASHING_CORRECTIONS_H
#define OMPNAMES_PLUGIN_HASHING_CORRECTIONS_H

#include "hashing/Piece.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class DeclStmt;
} // namespace clang

namespace ompnames {

// In CorrectedTypes.cpp:

/// For the attributes of the typedefs through which \p Type is named.
void correctTypedefs(Piece &Code, clang::QualType Type);
void correctEnumeration(Piece &Code, const clang::EnumDecl &Enumeration);
void correctBases(Piece &Code, const clang::CXXRecordDecl &Class);
/// For what a call may assume of its callee.
void correctFunctionType(Piece &Code, const clang::FunctionType &Function);
void correctNothrow(Piece &Code, const clang::FunctionType &Function);

// In CorrectedDeclarations.cpp:

/// Adds an attribute that scheme 2 hashes too, by its text.
void addWrittenAttribute(Piece &Code, const clang::Attr &Attribute);
/// For one that scheme 2 leaves out.
void correctAttribute(Piece &Code, const clang::Attr &Attribute);
/// For one whose text names a constant.
void correctOperands(Piece &Code, const clang::Attr &Attribute);
void correctStorage(Piece &Code, const clang::VarDecl &Variable);
void correctField(Piece &Code, const clang::FieldDecl &Field);
/// For a function that counts by its symbol.
void correctDeclaredFunction(Piece &Code, const clang::FunctionDecl &Latest);
void correctDefinedFunction(Piece &Code, const clang::FunctionDecl &Definition);

// In CorrectedStatements.cpp:

/// Adds what pragmas have changed for \p Expression, as either scheme has it.
void addFloatingPointPragmas(Piece &Code, const clang::Expr &Expression);

class BodyCorrections {
public:
  /// What is added to \p Waiting is hashed as a part of the body.
  BodyCorrections(Piece &Code,
                  llvm::SmallVectorImpl<const clang::Stmt *> &Waiting)
      : Code(Code), Waiting(Waiting) {}

  /// A node must come before its children.
  void visit(const clang::Stmt &Node);
  void visit(const clang::ParmVarDecl &Parameter);

private:
  void correctTypeof(const clang::DeclStmt &Group);
  void noteDiscardedChildren(const clang::Stmt &Node);

  Piece &Code;
  llvm::SmallVectorImpl<const clang::Stmt *> &Waiting;
  /// The statements and expressions whose value nothing takes.
  llvm::SmallDenseSet<const clang::Stmt *, 16> Discarded;
  /// The blocks whose last statement gives a value.
  llvm::SmallDenseSet<const clang::Stmt *, 2> Yielding;
};

} // namespace ompnames

#endif
