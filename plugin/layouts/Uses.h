//===- Uses.h - What device code uses of types and variables --------------===//
//
// Clang decides what to emit for the device as it goes, from a kernel through
// the functions that it calls. This follows the same path in the AST, ahead of
// it. Each body is walked once, without recursion.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_USES_H
#define OMPNAMES_PLUGIN_LAYOUTS_USES_H

#include "clang/AST/StmtOpenMP.h"
#include <deque>

namespace ompnames {

/// Of one region, function or initialiser.
struct Uses {
  template <typename Target>
  using List =
      llvm::SmallVector<std::pair<const Target *, clang::SourceLocation>, 0>;

  /// Functions, reductions, and variables whose initialisers the device needs.
  llvm::SmallVector<const clang::Decl *, 0> Code;
  /// Those that the code names and does not capture.
  List<clang::VarDecl> Variables;
  /// Those that it declares.
  llvm::SmallVector<const clang::VarDecl *, 0> StaticLocals;
  List<clang::FieldDecl> Members;
  /// Records whose size it takes, or through which it steps.
  List<clang::Type> Sizes;
  /// Records that it assigns, or gives to a function of another unit.
  List<clang::Type> Wholes;
  /// From one pointer's target, or null for bytes, to another.
  llvm::SmallVector<std::pair<const clang::Type *, clang::QualType>, 0> Casts;
  /// Whether it has assembly, exceptions, type information or a directive.
  bool MayNeedHost = false;
};

/// Whether a variable has one value, which is known at compile time.
bool isCompileTimeConstant(const clang::VarDecl &Variable);

class UseFinder {
public:
  UseFinder(const clang::ASTContext &Context, bool Optimises)
      : Context(Context), Optimises(Optimises) {}

  const Uses &ofRegion(const clang::OMPExecutableDirective &Directive);
  const Uses &of(const clang::Decl &Declaration);

  /// \p Roots and all that they lead to, each once.
  std::vector<const Uses *> reachedFrom(llvm::ArrayRef<const Uses *> Roots);

private:
  const clang::ASTContext &Context;
  bool Optimises;
  std::deque<Uses> All;
  llvm::DenseMap<const clang::Decl *, const Uses *> Known;
};

} // namespace ompnames

#endif
