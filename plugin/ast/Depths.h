//===- Depths.h - Which records Clang can lay out for us ------------------===//
//
// Clang lays out a record by recursion, and only when code needs it. The plugin
// also asks about types that no code touches, such as the target of an unused
// pointer. So it first measures their depth, without recursion.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_DEPTHS_H
#define OMPNAMES_PLUGIN_AST_DEPTHS_H

#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"

namespace ompnames {

/// Of records within records, as members or as bases.
inline constexpr unsigned MaxRecordDepth = 1024;

class RecordDepths {
public:
  bool isTooDeep(const clang::RecordDecl &Record);
  /// Whether Clang may be asked for the size and alignment of \p Type.
  bool hasLayout(clang::QualType Type);

private:
  llvm::DenseMap<const clang::RecordDecl *, unsigned> Depths;
};

} // namespace ompnames

#endif
