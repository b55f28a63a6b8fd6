//===- Identities.h - Hash declarations and types by what they are --------===//
//
// Mangled names can't tell that two compiles mean the same function:
//
//   #ifndef __NVPTX__
//     auto log = [] {};       // lambda 1 on the host
//   #endif
//     forall([] {});          // lambda 2 on the host, 1 on the device
//
// Here a lambda or local class is known by where it is written, and inline
// namespaces and ABI tags are left out.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_IDENTITIES_H
#define OMPNAMES_PLUGIN_AST_IDENTITIES_H

#include "Hasher.h"
#include "ast/SourcePath.h"
#include "clang/AST/Type.h"

namespace clang {
class TemplateArgument;
} // namespace clang

namespace ompnames {

class Identities {
public:
  enum class LocalTypes {
    /// The same on both sides of one unit.
    ByPosition,
    /// As that, but types in one place are not told apart. So the function
    /// around them may still be open.
    ByPlaceAlone,
    /// The same in all units, and steady when lines move; for the host alone.
    ByNumber,
  };

  /// Which parts of a declaration, and of those around it, to hash.
  enum Parts { Names = 1, Parameters = 2, TemplateArguments = 4, All = 7 };

  Identities(const SourceView &View, LocalTypes Locals)
      : View(View), Locals(Locals) {}

  /// The function around a local type must have been parsed to its end.
  uint64_t ofDecl(const clang::Decl &Declaration, unsigned Wanted = All);
  uint64_t ofType(clang::QualType Type);
  uint64_t ofArguments(llvm::ArrayRef<clang::TemplateArgument> Arguments);

private:
  void addOwnParts(Hasher &Hash, const clang::NamedDecl &Named,
                   unsigned Wanted);
  void addArgument(Hasher &Hash, const clang::TemplateArgument &Argument);
  uint64_t ofUnqualified(const clang::Type &Type);
  uint64_t ofLocalType(const clang::TagDecl &Tag);
  void placeLocalTypes(const clang::DeclContext &Owner);

  const SourceView &View;
  LocalTypes Locals;
  llvm::DenseMap<const clang::Decl *, uint64_t> Decls;
  llvm::DenseMap<const clang::Type *, uint64_t> Types;
  llvm::DenseMap<const clang::Decl *, uint64_t> Places;
};

} // namespace ompnames

#endif
