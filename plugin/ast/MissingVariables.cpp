//===- MissingVariables.cpp - Variables that Clang leaves off the device --===//

#include "ast/MissingVariables.h"
#include "ast/SyntheticFunctions.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/TargetInfo.h"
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

std::string VariableSupplier::symbolOf(const Decl &Declaration) {
  if (!Mangler)
    Mangler.emplace(View.Context);
  return Mangler->getName(&Declaration);
}

bool VariableSupplier::canSupply(const VarDecl &Definition) {
  // With shared memory, Clang would look for the host's copy of a global.
  if (!isCompileTimeConstant(Definition) ||
      (HasSharedMemory && !Definition.isStaticLocal()))
    return false;
  return !MayNotCompile ||
         llvm::none_of(
             Finder.reachedFrom(&Finder.of(*Definition.getCanonicalDecl())),
             std::mem_fn(&Uses::IsForOneProcessor));
}

void VariableSupplier::listImplicitFunctions(ArrayRef<const Uses *> Code) {
  llvm::DenseSet<const Decl *> Seen;
  for (const Uses *User : Code)
    for (const Decl *Callee : User->Code) {
      const auto *Function = dyn_cast<FunctionDecl>(Callee);
      Function = Function && Seen.insert(Function).second
                     ? Function->getDefinition()
                     : nullptr;
      if (Function && !Function->isDependentContext() &&
          !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(
              Function->getMostRecentDecl()))
        Device.ImplicitFunctions.push_back(symbolOf(*Function));
    }
}

void VariableSupplier::supply(ArrayRef<const Uses *> Code) {
  const TargetInfo *HostTarget = View.Context.getAuxTargetInfo();
  MayNotCompile = HostTarget &&
                  HostTarget->getTriple().getArch() !=
                      View.Context.getTargetInfo().getTriple().getArch() &&
                  llvm::any_of(Code, std::mem_fn(&Uses::IsForOneProcessor));
  llvm::DenseSet<const VarDecl *> Seen;
  for (const Uses *User : Code)
    Seen.insert(User->StaticLocals.begin(), User->StaticLocals.end());
  std::vector<VarDecl *> StaticConstants;
  for (const Uses *User : Code)
    for (const VarDecl *Variable : llvm::make_first_range(User->Variables)) {
      VarDecl *Definition = Seen.insert(Variable).second
                                ? hostOnlyDefinition(*Variable)
                                : nullptr;
      if (!Definition)
        continue;
      if (!canSupply(*Definition)) {
        Missing[Variable] = Definition;
        continue;
      }
      Device.SuppliedConstants.push_back(symbolOf(*Definition));
      if (Definition->isStaticLocal()) {
        StaticConstants.push_back(Definition);
        continue;
      }
      for (VarDecl *Declared : Definition->redecls())
        declareForDevice(*Declared);
      Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Definition));
    }
  if (!StaticConstants.empty())
    emitStaticLocals(Compiler, StaticConstants, ConstantsHolder);
  if (!Device.SuppliedConstants.empty())
    listImplicitFunctions(Code);
}

void VariableSupplier::listMissing(ArrayRef<const Uses *> Roots) {
  if (Missing.empty())
    return;
  for (const Uses *User : Finder.reachedFrom(Roots))
    for (const auto &[Variable, Use] : User->Variables)
      if (const VarDecl *Definition = std::exchange(Missing[Variable], nullptr))
        Device.HostVariables.push_back({symbolOf(*Definition),
                                        Definition->getQualifiedNameAsString(),
                                        SourceRoute(View, Use).trace(),
                                        View.pointAt(Definition->getLocation()),
                                        Definition->isStaticLocal()});
}

} // namespace ompnames
