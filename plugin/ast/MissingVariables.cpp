//===- MissingVariables.cpp - Variables that Clang leaves off the device --===//

#include "ast/MissingVariables.h"
#include "ast/SyntheticFunctions.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"

namespace ompnames {

using namespace clang;

/// This unit's definition, if the device lacks it.
static VarDecl *hostOnlyDefinition(const VarDecl &First) {
  auto *Latest = const_cast<VarDecl *>(First.getMostRecentDecl());
  if (OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Latest))
    return nullptr;
  if (VarDecl *Definition = Latest->getDefinition())
    return Definition;
  for (VarDecl *Each : Latest->redecls())
    if (Each->isThisDeclarationADefinition() == VarDecl::TentativeDefinition)
      return Each;
  return nullptr;
}

void supplyVariables(CompilerInstance &Compiler, const SourceView &View,
                     ArrayRef<const Uses *> Code, bool HasSharedMemory,
                     DeviceJob &Device) {
  llvm::DenseSet<const VarDecl *> Seen;
  for (const Uses *Each : Code)
    Seen.insert(Each->StaticLocals.begin(), Each->StaticLocals.end());
  ASTNameGenerator Mangler(View.Context);
  std::vector<VarDecl *> StaticConstants;
  for (const Uses *Each : Code)
    for (const auto &[Variable, Use] : Each->Variables) {
      VarDecl *Definition = Seen.insert(Variable).second
                                ? hostOnlyDefinition(*Variable)
                                : nullptr;
      if (!Definition)
        continue;
      bool IsConstant = isCompileTimeConstant(*Definition);
      if (IsConstant && Definition->isStaticLocal()) {
        StaticConstants.push_back(Definition);
      } else if (IsConstant && !HasSharedMemory) {
        for (VarDecl *Declared : Definition->redecls())
          declareForDevice(*Declared);
        Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Definition));
        Device.SuppliedConstants.push_back(Mangler.getName(Definition));
      } else if (Device.Settings.Mismatch != MismatchLevel::Ignore) {
        Device.HostVariables.push_back({Mangler.getName(Definition),
                                        Definition->getQualifiedNameAsString(),
                                        SourceRoute(View, Use).trace(),
                                        View.pointAt(Definition->getLocation()),
                                        Definition->isStaticLocal()});
      }
    }
  if (!StaticConstants.empty())
    emitStaticLocals(Compiler, StaticConstants, ConstantsHolder);
}

} // namespace ompnames
