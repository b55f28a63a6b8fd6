//===- Piece.h - One node of the graph of a region's code -----------------===//
//
// A piece is a region, a function, a variable, a type, a layout or a macro. It
// hashes what it says itself, and refers to the other pieces that it depends
// on.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_HASHING_PIECE_H
#define OMPNAMES_PLUGIN_HASHING_PIECE_H

#include "ast/SourceRoute.h"
#include "core/Site.h"
#include "ompnames/Hasher.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/PrettyPrinter.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace ompnames {

/// What a hash is for decides what counts in it:
///
///              bodies of plain   classes,    the function     __LINE__,
///              functions and     layouts,    around a local   __func__
///              variables         #if text    class
///   Naming     if inline/static  yes         yes              yes
///   Pairing    no                no          no               yes
///   Comparing  all in the unit   yes         yes              no
///   Following  all in the unit   yes         no               no
enum class Purpose {
  /// To tell two units' regions apart.
  Naming,
  /// To tell whether the host and the device mean one region. Their layouts are
  /// compared later.
  Pairing,
  /// To tell whether a kernel was edited.
  Comparing,
  /// The same, after its lambda has moved to another function.
  Following,
};

/// What all pieces of one unit have in common.
struct CodeContext {
  CodeContext(const SourceView &View, Purpose For,
              bool HasSharedMemory = false);
  std::string symbolOf(const clang::Decl &Declaration);

  const SourceView &View;
  const Purpose For;
  bool isForPairing() const { return For == Purpose::Pairing; }
  bool isForEdits() const { return For >= Purpose::Comparing; }
  /// The symbols behind each CodeFacts::OtherState.
  std::vector<std::string> OtherState;
  /// Prints no path.
  clang::PrintingPolicy Policy;
  /// Under `requires unified_shared_memory`, code reaches each device variable
  /// through a pointer that its unit defines.
  const bool HasSharedMemory;
  /// The range of each body, at an address that stays.
  std::set<std::pair<clang::SourceLocation, clang::SourceLocation>> Texts;
  /// Likewise each macro, with the place at which its definition counts.
  std::set<std::pair<const clang::IdentifierInfo *, clang::SourceLocation>>
      Macros;

private:
  std::optional<clang::ASTNameGenerator> Mangler;
};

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
  using Reference = std::pair<const void *, unsigned>;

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
  llvm::SmallMapVector<Reference, size_t, 16> References;
};

bool isInInstantiation(const clang::DeclContext *Scope);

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
