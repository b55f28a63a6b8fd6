//===- DeviceVariables.cpp - Finish what ast/MissingVariables.h began -----===//

#include "ir/DeviceVariables.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

namespace ompnames {

using namespace llvm;

using Symbols = SmallPtrSet<GlobalValue *, 8>;

static Symbols definitionsOf(Module &Code, ArrayRef<std::string> Names) {
  Symbols Defined;
  for (StringRef Name : Names)
    if (GlobalValue *Symbol = Code.getNamedValue(Name);
        Symbol && !Symbol->isDeclaration())
      Defined.insert(Symbol);
  return Defined;
}

/// What the module would hold without \p Tables, as stock Clang's does.
static SetVector<Constant *> reachedWithout(Module &Code, const Symbols &Tables,
                                            const Symbols &ImplicitFunctions) {
  SetVector<Constant *> Reached;
  for (GlobalValue &Root : Code.global_values())
    if (!Root.isDiscardableIfUnused() && !ImplicitFunctions.contains(&Root))
      Reached.insert(&Root);
  auto ReachOperands = [&](User &Part) {
    for (Value *Operand : Part.operands())
      if (auto *Next = dyn_cast_or_null<Constant>(Operand))
        Reached.insert(Next);
  };
  for (size_t I = 0; I < Reached.size(); ++I) {
    if (!Tables.contains(dyn_cast<GlobalValue>(Reached[I])))
      ReachOperands(*Reached[I]);
    if (auto *Body = dyn_cast<Function>(Reached[I]))
      for_each(instructions(Body), ReachOperands);
  }
  return Reached;
}

static void loosenConstants(Module &Code, const DeviceJob &Device) {
  Symbols Tables;
  for (GlobalValue *Symbol : definitionsOf(Code, Device.SuppliedConstants)) {
    auto *Supplied = dyn_cast<GlobalVariable>(Symbol);
    bool IsTable = Supplied && Supplied->getInitializer()->needsRelocation();
    if (IsTable)
      Tables.insert(Supplied);
    // Another unit may define it for the device, or rely on this one.
    if (Supplied && !Supplied->isDiscardableIfUnused())
      Supplied->setLinkage(IsTable ? GlobalValue::LinkOnceODRLinkage
                                   : GlobalValue::WeakODRLinkage);
  }
  if (Tables.empty())
    return;
  Symbols Functions = definitionsOf(Code, Device.ImplicitFunctions);
  SetVector<Constant *> InStock = reachedWithout(Code, Tables, Functions);
  for (GlobalValue *Brought : Functions)
    if (!InStock.contains(Brought) && !Brought->isDiscardableIfUnused())
      Brought->setLinkage(Brought->isInterposable()
                              ? GlobalValue::LinkOnceAnyLinkage
                              : GlobalValue::LinkOnceODRLinkage);
  // Without optimisation nothing else would remove a table that has no use.
  ModuleAnalysisManager Unused;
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
