//===- CodeHash.h - Hash a region's code, and all that it reaches ---------===//
//
// One function's name may stand for different code in two units:
//
//   constexpr int factor() { return FACTOR; }     // -DFACTOR=2, or 3
//   inline int scale(int X) {
//   #pragma omp target map(X)
//     X *= factor();
//     return X;
//   }
//
// Under one kernel name, one unit would launch the other's code. So the hash
// covers a graph of pieces (Piece.h): the region, and the functions, variables,
// types, layouts, reductions and mappers that it reaches.
//
// It leaves out positions, paths, dates, options, and the bodies of functions
// that have one definition in a program. It holds for one Clang major only.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_HASHING_CODEHASH_H
#define OMPNAMES_PLUGIN_HASHING_CODEHASH_H

#include "ast/SourceRoute.h"
#include "core/Site.h"
#include "ompnames/Hasher.h"
#include "ompnames/code/GraphHash.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/StmtOpenMP.h"
#include <deque>
#include <set>

namespace ompnames {

class Piece;
/// What a piece describes, and its Piece::Kind.
using PieceReference = std::pair<const void *, unsigned>;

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

class CodeHasher : public CodeContext {
public:
  using CodeContext::CodeContext;

  /// \p Origin is where the directive is written.
  CodeFacts ofRegion(const clang::OMPExecutableDirective &Directive,
                     clang::SourceLocation Origin);
  CodeFacts ofDeclaration(const clang::Decl &Declaration);
  /// Of the layouts of a region's arguments, and of what they point to.
  uint64_t ofCapturedTypes(const clang::OMPExecutableDirective &Directive);
  /// For what the preprocessor skipped.
  uint64_t ofText(llvm::ArrayRef<clang::SourceRange> Ranges);
  /// Of the tokens of the file that holds \p Place, as they are written.
  uint64_t ofFileAround(clang::SourceLocation Place);

private:
  CodeFacts finish(const Piece &Root);
  void link(HashNode &Node, const Piece &Described);

  std::deque<HashNode> Nodes;
  llvm::DenseMap<PieceReference, HashNode *> Known;
  std::vector<PieceReference> Undescribed;
  llvm::DenseMap<const char *, uint64_t> Files;
};

bool isInInstantiation(const clang::DeclContext *Scope);

} // namespace ompnames

#endif
