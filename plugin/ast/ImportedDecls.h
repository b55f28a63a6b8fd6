//===- ImportedDecls.h - Walk what a precompiled header holds -------------===//
//
// Nothing announces the inline functions of a precompiled header or a module:
// code generation loads them as it meets them, too late for us.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_IMPORTEDDECLS_H
#define OMPNAMES_PLUGIN_AST_IMPORTEDDECLS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class Decl;
class DeclContext;
} // namespace clang

namespace ompnames {

/// Visits the imported declarations in \p Scope at any depth, with their
/// instantiations and lambdas. Inline functions that nothing uses are skipped,
/// which leaves their bodies on disk.
void forEachImportedDecl(clang::DeclContext &Scope,
                         llvm::function_ref<void(clang::Decl &)> Visit);

} // namespace ompnames

#endif
