//===- MissingVariables.cpp - Variables that Clang leaves off the device --===//

#include "ast/MissingVariables.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"

namespace ompnames {

using namespace clang;

/// This unit's definition, if the device lacks it.
static VarDecl *hostOnlyDefinition(const VarDecl &First) {
  auto *Latest = const_cast<VarDecl *>(First.getMostRecentDecl());
  if (First.isStaticLocal() ||
      OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Latest))
    return nullptr;
  if (VarDecl *Definition = Latest->getDefinition())
    return Definition;
  for (VarDecl *Each : Latest->redecls())
    if (Each->isThisDeclarationADefinition() == VarDecl::TentativeDefinition)
      return Each;
  return nullptr;
}

static void declareForDevice(VarDecl &Variable) {
  using Mark = OMPDeclareTargetDeclAttr;
  Variable.addAttr(Mark::CreateImplicit(
      Variable.getASTContext(), Mark::MT_To, Mark::DT_Any,
      /*IndirectExpr=*/nullptr, /*Indirect=*/false, /*Level=*/0));
}

void supplyVariables(CompilerInstance &Compiler, const SourceView &View,
                     ArrayRef<const Uses *> Code, bool HasSharedMemory,
                     DeviceJob &Device) {
  llvm::DenseSet<const VarDecl *> Seen;
  std::optional<ASTNameGenerator> Mangler;
  for (const Uses *Each : Code)
    for (const auto &[Variable, Use] : Each->Variables) {
      VarDecl *Definition = Seen.insert(Variable).second
                                ? hostOnlyDefinition(*Variable)
                                : nullptr;
      if (!Definition)
        continue;
      // With shared memory, Clang would look for the host's copy instead.
      if (isCompileTimeConstant(*Definition) && !HasSharedMemory) {
        for (VarDecl *Declared : Definition->redecls())
          declareForDevice(*Declared);
        Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Definition));
      } else if (Device.Settings.Mismatch != MismatchLevel::Ignore) {
        if (!Mangler)
          Mangler.emplace(View.Context);
        Device.HostVariables.push_back(
            {Mangler->getName(Definition),
             Definition->getQualifiedNameAsString(),
             SourcePath(View, Use).trace(),
             View.pointAt(Definition->getLocation())});
      }
    }
}

} // namespace ompnames
