//===- Statements.h - Walk the statements of a function -------------------===//

#ifndef OMPNAMES_PLUGIN_AST_STATEMENTS_H
#define OMPNAMES_PLUGIN_AST_STATEMENTS_H

#include "clang/AST/Decl.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ompnames {

/// Visits \p Root and what is written inside it, in source order, with the
/// clauses and bodies of directives. A lambda's body belongs to its own
/// function and is left out. It uses no recursion: generated code can nest
/// thousands of operators.
void forEachStatement(clang::Stmt *Root,
                      llvm::function_ref<void(clang::Stmt &)> Visit);

/// Visits those of them that are directly inside \p Parent.
void forEachChild(clang::Stmt &Parent,
                  llvm::function_ref<void(clang::Stmt &)> Visit);

/// As forEachStatement(), for a constructor's initialisers and a body.
void forEachStatementOf(const clang::FunctionDecl &Function,
                        llvm::function_ref<void(clang::Stmt &)> Visit);

} // namespace ompnames

#endif
