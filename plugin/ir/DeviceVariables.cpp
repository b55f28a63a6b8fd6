//===- DeviceVariables.cpp - Finish what ast/MissingVariables.h began -----===//

#include "ir/DeviceVariables.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

static void warnOfUse(const HostVariableUse &Each, Diagnostics &Report) {
  if (Report.report(
          Severity::Warning, Each.Use,
          "device code uses '" + Each.Name + "', which only the host has, so " +
              (Each.IsStaticLocal ? "the device would use an empty copy; move "
                                    "it out of its function, and "
                                  : "the device link will miss it; ") +
              "put its declaration between '#pragma omp declare target' and "
              "'#pragma omp end declare target', or pass it as an argument"))
    Report.note(Each.Definition, "'" + Each.Name + "' is defined here");
}

void settleVariables(Module &Code, DeviceJob &Device) {
  if (Function *Holder = Code.getFunction(ConstantsHolder))
    Holder->eraseFromParent();
  // A table may point to what only the host has. If the optimiser removes its
  // uses, the table must go too.
  for (StringRef Symbol : Device.SuppliedConstants)
    if (GlobalVariable *Table = Code.getNamedGlobal(Symbol);
        Table && Table->hasExternalLinkage() && Table->hasInitializer() &&
        Table->getInitializer()->needsRelocation())
      Table->setLinkage(GlobalValue::LinkOnceODRLinkage);
  for (const HostVariableUse &Each : Device.HostVariables) {
    const GlobalValue *Variable = Code.getNamedValue(Each.Symbol);
    if (!Variable || !(Variable->isDeclaration() || Each.IsStaticLocal))
      continue;
    // On an AMD GPU, a cast is left of a variable that a clause makes private.
    Variable->removeDeadConstantUsers();
    if (!Variable->use_empty())
      warnOfUse(Each, Device.Report);
  }
}

} // namespace ompnames
