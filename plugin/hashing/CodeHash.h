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

#include "hashing/Piece.h"
#include "ompnames/code/GraphHash.h"
#include "clang/AST/StmtOpenMP.h"
#include <deque>

namespace ompnames {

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
  llvm::DenseMap<Piece::Reference, HashNode *> Known;
  std::vector<Piece::Reference> Undescribed;
  llvm::DenseMap<const char *, uint64_t> Files;
};

} // namespace ompnames

#endif
