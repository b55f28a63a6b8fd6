//===- Directives.h - The code that an OpenMP directive implies -----------===//

#ifndef OMPNAMES_PLUGIN_AST_CODE_DIRECTIVES_H
#define OMPNAMES_PLUGIN_AST_CODE_DIRECTIVES_H

#include "llvm/ADT/SmallVector.h"

namespace clang {
class OMPExecutableDirective;
class Stmt;
} // namespace clang

namespace ompnames {

/// Appends the directive's statement, its clauses' operands, and what Sema has
/// built for them: private copies, reductions, mappers and iterators' steps.
void appendParts(const clang::OMPExecutableDirective &Directive,
                 llvm::SmallVectorImpl<const clang::Stmt *> &Parts);

} // namespace ompnames

#endif
