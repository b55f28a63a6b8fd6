//===- Reach.h - The calls that lead to a lambda or a functor -------------===//
//
// Only code that knows a class can call it. So a search for one need not enter
// the rest of a library, which many kernels share.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_REACH_H
#define OMPNAMES_PLUGIN_AST_REACH_H

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseMap.h"

namespace ompnames {

class Reach {
public:
  using Test = llvm::function_ref<bool(const clang::FunctionDecl &)>;

  /// The first function that passes \p IsWanted, and that \p Start leads to
  /// through functions that are instantiated with \p Class.
  const clang::FunctionDecl *
  find(clang::Stmt *Start, const clang::CXXRecordDecl &Class, Test IsWanted);

private:
  using Functions = std::vector<const clang::FunctionDecl *>;
  const Functions &calleesOf(const clang::FunctionDecl &Caller);

  llvm::DenseMap<const clang::FunctionDecl *, Functions> Callees;
};

} // namespace ompnames

#endif
