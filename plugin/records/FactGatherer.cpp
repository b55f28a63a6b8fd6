//===- FactGatherer.cpp - The manifest's facts that only the AST has ------===//

#include "records/FactGatherer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Mangle.h"

namespace ompnames {

using namespace clang;

void FactGatherer::addDeviceCode(const Decl &Declaration) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    DeviceFunctions.insert(Function->getCanonicalDecl());
}

void FactGatherer::addUpdate(const FunctionDecl &Function,
                             const VarDecl &Variable) {
  if (Variable.hasGlobalStorage())
    Updates.emplace_back(&Function, &Variable);
}

/// Whether the unit has its code, even if nothing here calls it.
static bool isAlwaysEmitted(const FunctionDecl &Function) {
  const FunctionDecl *Definition = Function.getDefinition();
  return Definition &&
         !isDiscardableGVALinkage(
             Function.getASTContext().GetGVALinkageForFunction(Definition));
}

void FactGatherer::finish(ASTContext &Context, HostJob &Host) {
  if (DeviceFunctions.empty() && Updates.empty())
    return;
  ASTNameGenerator Mangler(Context);
  for (const FunctionDecl *Function : DeviceFunctions.takeVector()) {
    if (!isAlwaysEmitted(*Function))
      continue;
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
      llvm::append_range(Host.ExportedFunctions,
                         Mangler.getAllManglings(Function));
    else
      Host.ExportedFunctions.push_back(Mangler.getName(Function));
  }
  for (auto [Function, Variable] : std::exchange(Updates, {}))
    if (Variable->isExternallyVisible() &&
        (Function->isUsed() || isAlwaysEmitted(*Function)))
      Host.UpdatedVariables.push_back(Mangler.getName(Variable));
}

} // namespace ompnames
