//===- Callers.h - The user's call that leads to a template's kernel ------===//
//
// Sema tells its listeners when a function is first used, while it still stands
// in the user. Those users form a chain from the region up through the
// library's layers. The first that was not instantiated with the kernel's
// lambda or functor is where that came from.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_CALLERS_H
#define OMPNAMES_PLUGIN_AST_CALLERS_H

#include "ast/SourceRoute.h"
#include "clang/AST/DeclCXX.h"

namespace clang {
class Expr;
} // namespace clang

namespace ompnames {

class Callers {
public:
  explicit Callers(const SourceView &View) : View(View) {}

  void noteFirstUse(const clang::Decl &Used, const clang::DeclContext &User);

  /// The call or construction that hands \p Callable to the library, or null.
  const clang::Expr *find(const clang::FunctionDecl &Function,
                          const clang::CXXRecordDecl &Callable);

  /// The first argument of \p Call that is made from a string literal alone.
  llvm::StringRef titleOf(const clang::Expr &Call,
                          const clang::CXXRecordDecl &Callable) const;

private:
  llvm::StringRef textOf(const clang::Expr &Argument) const;
  const clang::Expr *callIn(const clang::FunctionDecl &User,
                            const clang::Decl &CalleeOrClosure);

  const SourceView &View;
  llvm::DenseMap<const clang::Decl *, const clang::DeclContext *> FirstUsers;
  llvm::DenseSet<const clang::Decl *> Searched;
  llvm::DenseMap<std::pair<const clang::Decl *, const clang::Decl *>,
                 const clang::Expr *>
      Calls;
};

} // namespace ompnames

#endif
