//===- SyntheticFunctions.h - Give a region a parent of our making --------===//

#ifndef OMPNAMES_PLUGIN_AST_SYNTHETICFUNCTIONS_H
#define OMPNAMES_PLUGIN_AST_SYNTHETICFUNCTIONS_H

#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"

namespace ompnames {

/// Has the device's code generation emit a region's kernel under the parent
/// \p Holder. It looks for regions in each function that it is given, and emits
/// those whose keys it knows; so it gets a function that holds just this one.
/// What the real parent is called on the device then doesn't matter, nor
/// whether Clang's own search would have reached the region.
void emitUnderHolder(clang::CompilerInstance &Compiler,
                     clang::OMPExecutableDirective &Directive,
                     llvm::StringRef Holder);

/// Clang initialises a static local where it emits the declaration. This puts
/// the declarations of \p Variables into a device function called \p Holder.
void emitStaticLocals(clang::CompilerInstance &Compiler,
                      llvm::ArrayRef<clang::VarDecl *> Variables,
                      llvm::StringRef Holder);

/// `(Symbol(), Value)`, with the type and the kind of \p Value even in C.
/// If \p PassesValue, the call is `Symbol(Value)`, which stands for an rvalue.
clang::Expr *afterCallOf(clang::ASTContext &Context, llvm::StringRef Symbol,
                         bool PassesValue, clang::Expr &Value);

void declareForDevice(clang::Decl &Declaration);

/// The host's code generation crashes on a region in a lambda that has no
/// function around it. This puts \p Lambda into one, called \p Symbol.
void adoptLambda(clang::FunctionDecl &Lambda, llvm::StringRef Symbol);

} // namespace ompnames

#endif
