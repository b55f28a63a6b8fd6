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
#include "core/NameInputs.h"
#include "ompnames/Hasher.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/PrettyPrinter.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace ompnames {

/// What all pieces of one unit have in common.
struct CodeContext {
  enum class Purpose {
    /// To tell two units' regions apart.
    Naming,
    /// To tell whether the host and the device mean one region. What each side
    /// may define in its own way counts by its symbol, and classes not at all:
    /// their layouts are compared later.
    Pairing,
    /// To tell whether a kernel was edited. Every definition that the unit has
    /// counts, and the positions that an `assert` reports don't.
    Comparing,
    /// The same, wherever its lambdas and local classes are written.
    Following,
  };

  CodeContext(const SourceView &View, Purpose For, unsigned SchemeVersion,
              bool HasSharedMemory);
  std::string symbolOf(const clang::Decl &Declaration);

  const SourceView &View;
  const bool IsForPairing;
  const bool IsForComparing;
  const bool IsForFollowing;
  /// Whether the corrections of scheme 3 count.
  const bool Corrects;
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
  /// For where scheme 2 falls short. Returns whether to correct it.
  bool corrects() {
    Reaches |= CodeFacts::Correction;
    return Unit.Corrects;
  }
  template <typename... Fields> void correct(const Fields &...Values) {
    if (corrects())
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

void describeDeclaration(Piece &Code, const clang::Decl &Declaration);
void describeType(Piece &Code, const clang::Type &Type);
void describeLayout(Piece &Code, const clang::RecordDecl &Record);

} // namespace ompnames

#endif
