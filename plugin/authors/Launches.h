//===- Launches.h - All of the user's calls that launch one kernel --------===//
//
//   forall("set-up", Work{});
//   forall("hot loop", Work{});
//
// These share an instance of `forall`, and so a kernel. Sema tells of the first
// use only, so the others take a walk through the user's code.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AUTHORS_LAUNCHES_H
#define OMPNAMES_PLUGIN_AUTHORS_LAUNCHES_H

#include "ast/Reach.h"

namespace ompnames {

class Launches {
public:
  explicit Launches(clang::ASTContext &Context) : Context(Context) {}

  /// \p First, and each other call that takes \p Callable to \p Function.
  llvm::SmallVector<const clang::Expr *, 1>
  find(const clang::Expr &First, clang::FunctionDecl &Function,
       const clang::CXXRecordDecl &Callable);

private:
  void indexMembers(const clang::DeclContext &Scope);
  void index(const clang::Decl &Member);
  void indexCallsOf(const clang::FunctionDecl &User);

  clang::ASTContext &Context;
  Reach Calls;
  llvm::DenseSet<const clang::DeclContext *> Indexed;
  /// By class, the calls that hand it to a template.
  llvm::DenseMap<const clang::Decl *, std::vector<clang::Expr *>> Handing;
};

} // namespace ompnames

#endif
