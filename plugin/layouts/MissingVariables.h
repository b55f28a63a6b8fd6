//===- MissingVariables.h - Variables that Clang leaves off the device ----===//
//
// Clang emits for the device each function that a kernel calls, but no variable
// that such a function names, unless it is `declare target`:
//
//   constexpr int weights[] = {1, 4, 1};
//   inline int weigh(int i) { return weights[i]; }    // undefined symbol
//
// A constant has one right value, so it is emitted. A variable has not, and
// neither has a weak constant, but a function's static that the host leaves
// alone has its first. A table would bring the functions that it points
// to, and is emitted only if those need nothing of the host's.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LAYOUTS_MISSINGVARIABLES_H
#define OMPNAMES_PLUGIN_LAYOUTS_MISSINGVARIABLES_H

#include "ast/SourceRoute.h"
#include "core/Job.h"
#include "layouts/Uses.h"
#include "clang/AST/Mangle.h"

namespace ompnames {

class VariableSupplier {
public:
  VariableSupplier(clang::CompilerInstance &Compiler, const SourceView &View,
                   UseFinder &Finder, bool HasSharedMemory, DeviceJob &Device)
      : Compiler(Compiler), View(View), Finder(Finder),
        HasSharedMemory(HasSharedMemory), Device(Device) {}

  /// Has the constants that \p Code uses emitted. The device gets
  /// \p Declared in any case.
  void supply(llvm::ArrayRef<const Uses *> Code,
              llvm::ArrayRef<const clang::Decl *> Declared);

  /// Lists in the job the other variables that \p Roots reach, and that this
  /// unit defines for the host alone.
  void listMissing(llvm::ArrayRef<const Uses *> Roots);

private:
  bool isConstant(const clang::VarDecl &Variable) const;
  std::optional<Access> onHost(const clang::VarDecl &Static);
  bool bringsHostCode(const clang::VarDecl &Table);
  std::string symbolOf(const clang::Decl &Declaration);

  clang::CompilerInstance &Compiler;
  const SourceView &View;
  UseFinder &Finder;
  bool HasSharedMemory;
  DeviceJob &Device;
  /// The functions that a table may bring, and those that it may not.
  llvm::DenseSet<const clang::Decl *> Harmless, Harmful;
  llvm::StringMap<Access> Statics;
  /// The variables that the device lacks, with their definitions.
  llvm::DenseMap<const clang::VarDecl *, const clang::VarDecl *> Missing;
  std::optional<clang::ASTNameGenerator> Mangler;
};

} // namespace ompnames

#endif
