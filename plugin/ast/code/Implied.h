//===- Implied.h - The code that C++ runs without its being written -------===//

#ifndef OMPNAMES_PLUGIN_AST_CODE_IMPLIED_H
#define OMPNAMES_PLUGIN_AST_CODE_IMPLIED_H

#include "clang/AST/DeclCXX.h"

namespace ompnames {

/// It may be given null.
using CalleeVisitor = llvm::function_ref<void(const clang::Decl *)>;

/// Null if it is trivial.
const clang::Decl *destructorOf(clang::QualType Type);

/// The constructors, destructors and allocators that \p Node itself calls.
void forEachImpliedCall(const clang::Stmt &Node, CalleeVisitor Visit);

/// What \p Method calls, or puts in a virtual table, apart from its body.
void forEachImpliedCall(const clang::CXXMethodDecl &Method,
                        CalleeVisitor Visit);

/// The functions and variables to which a constant value points.
void forEachTarget(const clang::APValue &Root, CalleeVisitor Visit);

/// A default argument, initialiser or filler that is no child of \p Node.
const clang::Stmt *impliedOperand(const clang::Stmt &Node);

} // namespace ompnames

#endif
