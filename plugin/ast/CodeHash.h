//===- CodeHash.h - Hash what a region's code says ------------------------===//
//
// An inline function must be the same in every unit, but -D often breaks that:
//
//   inline int scale(int X) {
//   #pragma omp target map(X)
//     X *= FACTOR;
//     return X;
//   }
//
// Under one name, a unit that inlines its own scale() would launch another
// unit's kernel. Clang's ODRHash skips the bodies of regions, so this hashes
// them: operators, literals, types and the declarations they refer to.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_CODEHASH_H
#define OMPNAMES_PLUGIN_AST_CODEHASH_H

#include "ast/Identities.h"

namespace ompnames {

class CodeHasher {
public:
  enum class Reach {
    OwnText,
    /// Also the lambdas, static functions and constants that the code uses,
    /// whose names say nothing about them in another unit.
    LocalDefinitions,
  };

  struct Result {
    uint64_t Hash = 0;
    /// The code uses a device variable of which each unit has its own.
    bool UsesUnitState = false;
  };

  CodeHasher(const SourceView &View, Identities &Ids, Reach Depth)
      : View(View), Ids(Ids), Depth(Depth) {}

  Result ofStatement(clang::Stmt *Root);

private:
  struct Progress {
    Hasher Hash;
    bool UsesUnitState = false;
  };

  void addNode(Progress &Code, clang::Stmt &Node);
  void addReference(Progress &Code, const clang::ValueDecl *Target);
  Result ofDefinition(const clang::ValueDecl &Target);

  const SourceView &View;
  Identities &Ids;
  Reach Depth;
  llvm::DenseMap<const clang::Decl *, Result> Definitions;
};

} // namespace ompnames

#endif
