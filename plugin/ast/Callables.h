//===- Callables.h - The lambda or functor behind a template's kernel -----===//
//
// A library's region stands many layers below the code that its user wrote:
//
//   forall([=](int i) { ... });                   // the user's lambda, L
//   forall<L>(f)  { run(Timed<L>{f}); }           // a functor that wraps it
//   run<Timed<L>>(g) { loop([=](int i) { g(i); }); }    // and a lambda
//
// All layers show in the template arguments of the region's function. So do
// views and reduction operators, which can be called too but are not the body.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_CALLABLES_H
#define OMPNAMES_PLUGIN_AST_CALLABLES_H

#include "ast/Reach.h"

namespace ompnames {

using ClassSet = llvm::SmallPtrSet<const clang::CXXRecordDecl *, 16>;

/// The template arguments of \p Declaration and of what surrounds it, at any
/// depth, as their first declarations.
ClassSet classesBehind(const clang::Decl &Declaration);

inline bool isInstantiatedWith(const clang::Decl &Declaration,
                               const clang::CXXRecordDecl &Class) {
  return classesBehind(Declaration).count(Class.getCanonicalDecl());
}

/// The operator() that is written in \p Class or in a base, or null.
const clang::FunctionDecl *callOperatorOf(const clang::CXXRecordDecl &Class);

class Callables {
public:
  explicit Callables(const clang::SourceManager &Sources) : Sources(Sources) {}

  struct Choices {
    /// The class of the body that the regions run, or null.
    const clang::CXXRecordDecl *Innermost = nullptr;
    /// A lambda that does more than call it, and may be the user's too.
    const clang::CXXRecordDecl *User = nullptr;
  };

  /// With the \p Body of one of its regions, only a class that it calls counts.
  Choices behind(const clang::FunctionDecl &Function,
                 clang::Stmt *Body = nullptr);

private:
  /// From the likeliest to be a kernel's body to the least.
  enum class Form { Lambda, Procedure, Computation, None };
  /// From the likeliest to be the user's to the least.
  enum class Home { MainFile, Header, SystemHeader };

  struct Candidate {
    const clang::CXXRecordDecl *Class = nullptr;
    Form Is = Form::None;
    Home In = Home::SystemHeader;
    const clang::CXXRecordDecl *User = nullptr;
    /// Another argument is as likely.
    bool HasRival = false;
  };

  Home homeOf(const clang::Decl &Declaration) const;
  Candidate asCandidate(const clang::CXXRecordDecl &Class);
  Candidate amongArguments(const clang::Decl &Declaration, unsigned Depth);
  Candidate within(const clang::CXXRecordDecl &Class, unsigned Depth);
  static bool wraps(const Candidate &Outer, const Candidate &Inner);

  const clang::SourceManager &Sources;
  Reach Calls;
  clang::Stmt *Region = nullptr;
  llvm::DenseMap<const clang::Decl *, Candidate> Candidates;
};

} // namespace ompnames

#endif
