//===- Callers.h - The user's calls that lead to a template's kernel ------===//
//
// Sema tells its listeners when a function is first used, while it still stands
// in the user. Those users form a chain from the region up through the
// library's layers. The first that was not instantiated with the kernel's
// lambda or functor is where that came from.
//
//   forall("set-up", Work{});
//   forall("hot loop", Work{});
//
// These share an instance of `forall`, and so a kernel. Sema tells of the first
// use only, so the others take a walk through the user's code.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_CALLERS_H
#define OMPNAMES_PLUGIN_AST_CALLERS_H

#include "ast/Callables.h"
#include "ast/SourceRoute.h"

namespace ompnames {

class Callers {
public:
  explicit Callers(const SourceView &View) : View(View) {}

  void noteFirstUse(const clang::Decl &Used, const clang::DeclContext &User);

  /// The call or construction that hands \p Callable to the library, or null.
  const clang::Expr *find(const clang::FunctionDecl &Function,
                          const clang::CXXRecordDecl &Callable);

  /// \p First, and each other call that takes \p Callable to \p Function. For
  /// use at the end of the unit.
  llvm::SmallVector<const clang::Expr *, 1>
  findAll(const clang::Expr &First, clang::FunctionDecl &Function,
          const clang::CXXRecordDecl &Callable);

  /// The first argument of \p Call that is made from a string literal alone.
  llvm::StringRef titleOf(const clang::Expr &Call,
                          const clang::CXXRecordDecl &Callable) const;

private:
  llvm::StringRef textOf(const clang::Expr &Argument) const;
  const clang::Expr *callIn(const clang::FunctionDecl &User,
                            const clang::Decl &CalleeOrClosure);
  void indexMembers(const clang::DeclContext &Scope);
  void index(const clang::Decl &Member);
  void indexCallsOf(const clang::FunctionDecl &User);

  const SourceView &View;
  llvm::DenseMap<const clang::Decl *, const clang::DeclContext *> FirstUsers;
  llvm::DenseSet<const clang::Decl *> Searched;
  llvm::DenseMap<std::pair<const clang::Decl *, const clang::Decl *>,
                 const clang::Expr *>
      Calls;
  Reach Routes;
  llvm::DenseSet<const clang::DeclContext *> Indexed;
  /// By class, the calls that hand it to a template.
  llvm::DenseMap<const clang::Decl *, std::vector<clang::Expr *>> Handing;
};

} // namespace ompnames

#endif
