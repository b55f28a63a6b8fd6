//===- Uses.h - What device code uses of types and variables --------------===//
//
// Clang decides what to emit for the device as it goes, from a kernel through
// the functions that it calls. This follows the same path in the AST, ahead of
// it. Each body is walked once, without recursion.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_AST_USES_H
#define OMPNAMES_PLUGIN_AST_USES_H

#include "clang/AST/Decl.h"
#include <deque>

namespace clang {
class OMPExecutableDirective;
} // namespace clang

namespace ompnames {

/// Of one region, function or initialiser. Types are canonical.
struct Uses {
  template <typename Target>
  using List =
      llvm::SmallVector<std::pair<const Target *, clang::SourceLocation>, 0>;

  /// Functions, reductions, and variables whose initialisers the device needs.
  llvm::SmallVector<const clang::Decl *, 0> Code;
  /// Those that the code neither captures nor declares itself.
  List<clang::VarDecl> Variables;
  List<clang::FieldDecl> Members;
  /// Records whose size it takes, or through which it steps.
  List<clang::Type> Sizes;
  /// Records that it assigns, or gives to a function of another unit.
  List<clang::Type> Wholes;
  /// From one pointer's target, or null for bytes, to a record.
  llvm::SmallVector<std::pair<const clang::Type *, const clang::Type *>, 0>
      Casts;
};

/// Whether a variable has one value, which is known at compile time.
bool isCompileTimeConstant(const clang::VarDecl &Variable);

class UseFinder {
public:
  explicit UseFinder(const clang::ASTContext &Context) : Context(Context) {}

  const Uses &ofRegion(const clang::OMPExecutableDirective &Directive);
  const Uses &of(const clang::Decl &Declaration);

  /// \p Roots and all that they lead to, each once.
  std::vector<const Uses *> reachedFrom(llvm::ArrayRef<const Uses *> Roots);

private:
  const clang::ASTContext &Context;
  std::deque<Uses> All;
  llvm::DenseMap<const clang::Decl *, const Uses *> Known;
};

} // namespace ompnames

#endif
