//===- Directives.h - The parts of a node that are not its children -------===//

#ifndef OMPNAMES_PLUGIN_AST_DIRECTIVES_H
#define OMPNAMES_PLUGIN_AST_DIRECTIVES_H

#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"

namespace ompnames {

/// Appends the directive's statement, its clauses' operands, and what Sema has
/// built for them: private copies, reductions, mappers and iterators' steps.
void appendParts(const clang::OMPExecutableDirective &Directive,
                 llvm::SmallVectorImpl<const clang::Stmt *> &Parts);

/// An operand that is left out is null.
llvm::SmallVector<const clang::Stmt *, 4>
operandsOf(const clang::Attr &Attribute);

/// As in sizeof, offsetof and typeid.
llvm::SmallVector<clang::QualType, 1> writtenTypesOf(const clang::Stmt &Node);

} // namespace ompnames

#endif
