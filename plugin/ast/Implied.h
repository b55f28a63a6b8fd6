//===- Implied.h - The code that C++ runs without its being written -------===//

#ifndef OMPNAMES_PLUGIN_AST_IMPLIED_H
#define OMPNAMES_PLUGIN_AST_IMPLIED_H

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

/// A constant value, and its members and elements at any depth.
void forEachPart(const clang::APValue &Root,
                 llvm::function_ref<void(const clang::APValue &)> Visit);

/// The declaration to which a constant value points, if any.
const clang::ValueDecl *targetOf(const clang::APValue &Value);

/// A default argument, initialiser or filler that is no child of \p Node.
const clang::Stmt *impliedOperand(const clang::Stmt &Node);

/// Whether the result may point to another type than the operand does.
bool reinterpretsPointer(const clang::CastExpr &Conversion);

} // namespace ompnames

#endif
