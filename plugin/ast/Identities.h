//===- Identities.h - Hash declarations and types by what they are --------===//
//
// Mangled names can't tell that two compiles mean the same function:
//
//   #ifndef __NVPTX__
//     auto log = [] {};       // lambda 1 on the host
//   #endif
//     forall([] {});          // lambda 2 on the host, 1 on the device
//
// Here a lambda or local class is known by where it is written, and ABI tags
// are left out.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_IDENTITIES_H
#define OMPNAMES_PLUGIN_AST_IDENTITIES_H

#include "ast/SourceRoute.h"
#include "ompnames/Hasher.h"
#include "clang/AST/DeclTemplate.h"

namespace ompnames {

/// The function that Clang names a region after: the nearest that is no
/// lambda. For a lambda outside any function, the outermost lambda.
clang::FunctionDecl &parentOf(clang::FunctionDecl &Function);

/// Where a function's body begins.
clang::SourceLocation startOfBody(const clang::FunctionDecl &Function);

/// Its own, and not those of the declarations around it.
llvm::ArrayRef<clang::TemplateArgument>
templateArgumentsOf(const clang::Decl &Declaration);

class Identities {
public:
  /// How a lambda or local class is known. All but the first also leave out
  /// inline namespaces.
  enum class Style {
    /// By SourceRoute::origin(), and the includes that lead to it.
    Exact,
    /// By SourceRoute::gist() of its body. Integers count by size and sign.
    ByGist,
    ByPosition,
    /// The same in all units, and steady when lines move; for the host alone.
    ByNumber,
    /// By its scope alone, so that adding another changes nothing.
    ByScope,
  };

  /// Which parts of a declaration, and of those around it, to hash.
  enum Parts { Names = 1, Parameters = 2, TemplateArguments = 4, All = 7 };

  Identities(const SourceView &View, Style Locals)
      : View(View), Locals(Locals) {}

  uint64_t ofDecl(const clang::Decl &Declaration, unsigned Wanted = All);
  uint64_t ofType(clang::QualType Type);
  uint64_t ofArguments(llvm::ArrayRef<clang::TemplateArgument> Arguments);

private:
  void addOwnParts(Hasher &Hash, const clang::NamedDecl &Named,
                   unsigned Wanted);
  uint64_t ofUnqualified(const clang::Type &Type);
  uint64_t ofLocalType(const clang::TagDecl &Tag);
  const clang::NamedDecl *scopeOf(const clang::Decl &Declaration) const;

  const SourceView &View;
  Style Locals;
  llvm::DenseMap<const clang::Decl *, uint64_t> Decls;
  llvm::DenseMap<const clang::Type *, uint64_t> Types;
};

} // namespace ompnames

#endif
