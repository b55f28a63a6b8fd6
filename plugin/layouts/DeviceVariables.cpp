//===- DeviceVariables.cpp - Finish what layouts/MissingVariables.h began
//-----===//

#include "layouts/DeviceVariables.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

namespace ompnames {

using namespace llvm;

static void loosenConstants(Module &Code, const DeviceJob &Device) {
  bool HasTables = false;
  for (StringRef Symbol : Device.SuppliedConstants) {
    GlobalVariable *Supplied = Code.getNamedGlobal(Symbol);
    if (!Supplied || !Supplied->hasInitializer())
      continue;
    bool IsTable = Supplied->getInitializer()->needsRelocation();
    HasTables |= IsTable;
    // Another unit may define it for the device, or rely on this one.
    if (!Supplied->isDiscardableIfUnused())
      Supplied->setLinkage(IsTable ? GlobalValue::LinkOnceODRLinkage
                                   : GlobalValue::WeakODRLinkage);
  }
  // Without optimisation nothing else would remove a table that has no use.
  if (ModuleAnalysisManager Unused; HasTables)
    GlobalDCEPass().run(Code, Unused);
}

static void warnOfUses(Module &Code, DeviceJob &Device, bool OfStaticLocals) {
  for (const HostVariableUse &Host : Device.HostVariables) {
    const GlobalValue *Variable = Code.getNamedValue(Host.Symbol);
    if (!Variable || Host.IsStaticLocal != OfStaticLocals ||
        !(OfStaticLocals || Variable->isDeclaration()))
      continue;
    // On an AMD GPU, a cast is left of a variable that a clause makes private.
    Variable->removeDeadConstantUsers();
    if (!Variable->use_empty() &&
        Device.Report.warn(
            MissingVariableWarning, Host.Use,
            "device code uses '" + Host.Name +
                "', which only the host has, so " +
                (OfStaticLocals ? "the device would use an empty copy; move "
                                  "it out of its function, and "
                                : "the device link will miss it; ") +
                "put its declaration between '#pragma omp declare target' and "
                "'#pragma omp end declare target', or pass it as an argument"))
      Device.Report.note(Host.Definition,
                         "'" + Host.Name + "' is defined here");
  }
}

void settleVariables(Module &Code, DeviceJob &Device) {
  if (Function *Holder = Code.getFunction(ConstantsHolder))
    Holder->eraseFromParent();
  loosenConstants(Code, Device);
  // The optimiser would put a zero in the place of each use.
  warnOfUses(Code, Device, /*OfStaticLocals=*/true);
}

void warnOfMissingVariables(Module &Code, DeviceJob &Device) {
  warnOfUses(Code, Device, /*OfStaticLocals=*/false);
}

} // namespace ompnames
