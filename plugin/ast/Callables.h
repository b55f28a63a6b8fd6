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

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace ompnames {

using ClassSet = llvm::SmallPtrSet<const clang::CXXRecordDecl *, 16>;

/// The template arguments of \p Declaration and of what surrounds it, at any
/// depth, as their first declarations.
ClassSet classesBehind(const clang::Decl &Declaration);

inline bool isInstantiatedWith(const clang::Decl &Declaration,
                               const clang::CXXRecordDecl &Class) {
  return classesBehind(Declaration).count(Class.getCanonicalDecl());
}

/// Whether \p Callee is a function that comes of a template. It may be null.
inline bool isOfTemplate(const clang::Decl *Callee) {
  const auto *Function = llvm::dyn_cast_or_null<clang::FunctionDecl>(Callee);
  return Function &&
         Function->getTemplatedKind() != clang::FunctionDecl::TK_NonTemplate;
}

/// The operator() that is written in \p Class or in a base, or null.
const clang::FunctionDecl *callOperatorOf(const clang::CXXRecordDecl &Class);

/// Only code that knows a class can call it. So a search for one need not enter
/// the rest of a library, which many kernels share.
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
