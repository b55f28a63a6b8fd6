//===- Piece.h - One node of the graph of a region's code -----------------===//
//
// A piece is a region, a function, a variable, a type, a layout or a macro. It
// hashes what it says itself, and refers to the other pieces that it depends
// on.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_HASHING_PIECE_H
#define OMPNAMES_PLUGIN_HASHING_PIECE_H

#include "hashing/CodeHash.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace ompnames {

class Piece {
public:
  enum Kind : unsigned {
    OfDeclaration,
    OfType,
    OfLayout,
    OfMacro,
    OfMacroInForce,
    OfText
  };

  explicit Piece(CodeContext &Unit) : Unit(Unit), View(Unit.View) {}

  template <typename... Fields> void add(const Fields &...Values) {
    Hash.add(Values...);
  }
  /// Adds what \p Print writes to the stream that it is given.
  template <typename Printer> void addPrinted(Printer Print) {
    llvm::SmallString<128> Text;
    llvm::raw_svector_ostream OS(Text);
    Print(OS);
    Hash.add(Text.str());
  }

  /// Each takes a null argument too.
  void referTo(const clang::Decl *Declaration);
  /// A class counts by its name alone: it may be incomplete in another unit.
  void referToType(clang::QualType Type);
  /// Also to the layout that an object of \p Type has.
  void referToObject(clang::QualType Type);
  void refer(const void *Target, Kind As);

  CodeContext &Unit;
  const SourceView &View;
  Hasher Hash;
  /// Whether it is a region or a function of a template's instance.
  bool IsInstantiated = false;
  /// Of CodeFacts::Reach.
  unsigned Reaches = 0;
  /// Each with its place in this list.
  llvm::SmallMapVector<PieceReference, size_t, 16> References;
};

/// Describes the statements of one piece.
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

// Each kind of piece, and what several kinds hold.

void describeDeclaration(Piece &Code, const clang::Decl &Declaration);
/// The type and attributes with which a variable is declared.
void describeStorage(Piece &Code, const clang::VarDecl &Variable);

void describeType(Piece &Code, const clang::Type &Type);
void describeLayout(Piece &Code, const clang::RecordDecl &Record);
/// The attributes of the typedefs through which \p Type is named.
void describeTypedefs(Piece &Code, clang::QualType Type);
/// What a call may assume of its callee.
void describeCallingRules(Piece &Code, const clang::FunctionType &Function);
bool isKnownNothrow(const clang::FunctionType &Function);

/// Those of a definition.
void describeAttributes(Piece &Code, const clang::Decl &Declaration);
/// One that is not written on a definition, if it can change code.
void describeOuterAttribute(Piece &Code, const clang::Attr &Attribute);
/// The constants that its text names.
void describeOperands(Piece &Code, const clang::Attr &Attribute);

/// What a call, or C++'s handling of an object, rests on besides its operands.
void describeCalls(Piece &Code, const clang::Stmt &Node);

/// Notes where a body is written, and adds its text if that holds an #if.
void describeSource(Piece &Code, clang::SourceRange Body);
/// Adds the tokens of \p Range and the macros that they name, if it has an #if.
void describeConditionalText(Piece &Code, clang::SourceRange Range);
/// Adds every definition that \p Name has had.
void describeMacro(Piece &Code, const clang::IdentifierInfo &Name);
/// Adds the one that it has at \p Place.
void describeMacroInForce(Piece &Code, const clang::IdentifierInfo &Name,
                          clang::SourceLocation Place);

} // namespace ompnames

#endif
