//===- DeviceVariables.cpp - Finish what MissingVariables.h began ---------===//
//
// A constant that the plugin supplies may point to what only the host has:
//
//   void (*const hooks[])() = {setup};
//   ... if (trace) hooks[k](); ...              // trace is 0 in a kernel
//
// So it, and all that only it brings, lives only as long as a use of it does.
// Where one is left, stock Clang's link fails too.
//
//===----------------------------------------------------------------------===//

#include "ir/Traps.h"
#include "layouts/Kernels.h"
#include "ompnames/ClangNames.h"
#include "ompnames/code/Accesses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

namespace ompnames {

using namespace llvm;

/// Also those that use it through a constant expression.
static std::vector<Use *> findUsesInCode(const Value &Variable) {
  std::vector<Use *> Found;
  for (const Use &Operand : Variable.uses())
    if (isa<Instruction>(Operand.getUser()))
      Found.push_back(const_cast<Use *>(&Operand));
    else if (isa<ConstantExpr>(Operand.getUser()))
      append_range(Found, findUsesInCode(*Operand.getUser()));
  return Found;
}

/// Whether the host runs its version of a region only after a failed launch,
/// and not for an `if` clause too.
static bool isOnlyFallback(const Function &Region) {
  return all_of(findUsesInCode(Region), [](const Use *Call) {
    const BasicBlock *Before =
        cast<Instruction>(Call->getUser())->getParent()->getUniquePredecessor();
    return !Before || any_of(*Before, [](const Instruction &Step) {
      const auto *Launch = dyn_cast<CallBase>(&Step);
      return Launch &&
             hasPrefix(Launch->getCalledOperand()->getName(), "__tgt_target");
    });
  });
}

/// What a write in \p Code does to the host's variable, where a device is used.
static Access effectOnHost(const Function &Code) {
  Access Most = Access::Read;
  SmallSetVector<const Function *, 8> Callers;
  Callers.insert(&Code);
  for (size_t Index = 0; Index != Callers.size(); ++Index) {
    const Function &Next = *Callers[Index];
    if (hasPrefix(Next.getName(), KernelPrefix)) {
      if (!isOnlyFallback(Next))
        Most = Access::Escapes;
      continue;
    }
    if (!Next.isDiscardableIfUnused() ||
        !all_of(Next.users(), [](const User *By) {
          return isa<ConstantExpr, Instruction>(By);
        }))
      return Access::Written;
    for (const Use *Operand : findUsesInCode(Next))
      Callers.insert(cast<Instruction>(Operand->getUser())->getFunction());
  }
  return Most;
}

std::vector<std::pair<std::string, Access>>
findChangedStatics(const Module &Code) {
  std::vector<std::pair<std::string, Access>> Changed;
  AccessFinder Accesses;
  for (const GlobalVariable &Variable : Code.globals()) {
    if (Variable.isConstant() || !hasPrefix(Variable.getName(), "_ZZ"))
      continue;
    Access Most = Access::Read;
    for (const Use *Operand : findUsesInCode(Variable)) {
      Effect Done = Accesses.of(*Operand);
      if (Done.IsReturned)
        Done.add({Access::Escapes});
      const Function &User =
          *cast<Instruction>(Operand->getUser())->getFunction();
      if (Done.Most > Most)
        Most = std::max(Most, std::min(Done.Most, effectOnHost(User)));
    }
    Changed.emplace_back(Variable.getName(), Most);
  }
  return Changed;
}

/// Adds all that the members of \p Reached refer to, but not past \p Bounds.
static void reachFrom(SetVector<Constant *> &Reached,
                      const SetVector<Constant *> &Bounds = {}) {
  auto AddOperands = [&](User &Whole) {
    for (Value *Part : Whole.operand_values())
      if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(Part) &&
          !Bounds.contains(cast<Constant>(Part)))
        Reached.insert(cast<Constant>(Part));
  };
  for (size_t Index = 0; Index != Reached.size(); ++Index) {
    AddOperands(*Reached[Index]);
    if (auto *Body = dyn_cast<Function>(Reached[Index]))
      for_each(instructions(*Body), AddOperands);
  }
}

/// Takes \p Brought out of a list such as llvm.used or llvm.global_ctors.
static void removeFromList(GlobalVariable &List,
                           const SetVector<Constant *> &Brought) {
  SmallVector<Constant *> Rows;
  for (Value *Row : List.getInitializer()->operand_values()) {
    Value *Named =
        isa<ConstantStruct>(Row) ? cast<User>(Row)->getOperand(1) : Row;
    if (!Brought.contains(cast<Constant>(Named->stripPointerCasts())))
      Rows.push_back(cast<Constant>(Row));
  }
  if (Rows.size() == List.getInitializer()->getNumOperands())
    return;
  if (!Rows.empty()) {
    auto *Kind = ArrayType::get(Rows.front()->getType(), Rows.size());
    auto *Shorter =
        new GlobalVariable(*List.getParent(), Kind, false, List.getLinkage(),
                           ConstantArray::get(Kind, Rows), "", &List,
                           GlobalValue::NotThreadLocal, List.getAddressSpace());
    Shorter->setSection(List.getSection());
    Shorter->takeName(&List);
  }
  List.eraseFromParent();
}

static void loosenConstants(Module &Code, const DeviceJob &Device) {
  SetVector<Constant *> Tables;
  for (StringRef Symbol : Device.SuppliedConstants) {
    GlobalVariable *Supplied = Code.getNamedGlobal(Symbol);
    if (!Supplied || !Supplied->hasInitializer())
      continue;
    if (Supplied->getInitializer()->needsRelocation())
      Tables.insert(Supplied);
    // Another unit may define it for the device, or rely on this one.
    else if (!Supplied->isDiscardableIfUnused())
      Supplied->setLinkage(GlobalValue::WeakODRLinkage);
  }
  if (Tables.empty())
    return;

  SetVector<Constant *> Brought = Tables, Own;
  reachFrom(Brought);
  StringSet<> Declared;
  Declared.insert(Device.DeclaredSymbols.begin(), Device.DeclaredSymbols.end());
  for (GlobalValue &Global : Code.global_values())
    if (!Tables.contains(&Global) && !Global.hasAppendingLinkage() &&
        (Brought.contains(&Global) ? Declared.contains(Global.getName())
                                   : !Global.isDiscardableIfUnused()))
      Own.insert(&Global);
  reachFrom(Own, Tables);
  Brought.remove_if([&](Constant *Part) { return Own.contains(Part); });
  for (Constant *Part : Brought)
    if (auto *Global = dyn_cast<GlobalValue>(Part);
        Global && !Global->isDeclaration() && !Global->isDiscardableIfUnused())
      Global->setLinkage(GlobalValue::LinkOnceODRLinkage);
  for (GlobalVariable &List : make_early_inc_range(Code.globals()))
    if (List.hasAppendingLinkage())
      removeFromList(List, Brought);
  // Without optimisation nothing else would remove a table that has no use.
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(Code, Unused);
}

static std::string trapOf(const HostVariableUse &Host) {
  return "ompnames_trap_" + Host.Symbol;
}

static void warnOfUse(DeviceJob &Device, const HostVariableUse &Host,
                      const Twine &Consequence) {
  if (Device.Report.warn(
          MissingVariableWarning, Host.Use,
          "device code uses '" + Host.Name + "', which only the host has, so " +
              Consequence +
              "put its declaration between '#pragma omp declare target' and "
              "'#pragma omp end declare target', or pass it as an argument"))
    Device.Report.note(Host.Definition, "'" + Host.Name + "' is defined here");
}

void settleVariables(Module &Code, DeviceJob &Device) {
  if (Function *Holder = Code.getFunction(ConstantsHolder))
    Holder->eraseFromParent();
  loosenConstants(Code, Device);
  for (const HostVariableUse &Host : Device.HostVariables) {
    GlobalValue *Variable = Code.getNamedValue(Host.Symbol);
    if (!Variable || !Host.IsStaticLocal || findUsesInCode(*Variable).empty())
      continue;
    // A kernel that writes it may need no value of the host's.
    if (!Host.IsWritten ||
        AccessFinder().of(*Variable).Most == Access::Written ||
        Device.allows({}, MissingVariableWarning)) {
      warnOfUse(Device, Host,
                "the device would miss a value that the host gives it; move it "
                "out of its function, and ");
      continue;
    }
    Function &Stop = defineTrap(Code, trapOf(Host), Host.Use.Site,
                                "only the host has '" + Host.Name + "'");
    for (Use *Operand : findUsesInCode(*Variable)) {
      auto *At = cast<Instruction>(Operand->getUser());
      if (auto *Phi = dyn_cast<PHINode>(At))
        At = Phi->getIncomingBlock(*Operand)->getTerminator();
      IRBuilder<>(At).CreateCall(&Stop);
    }
  }
}

void warnOfMissingVariables(Module &Code, DeviceJob &Device) {
  for (const HostVariableUse &Host : Device.HostVariables) {
    const GlobalValue *Variable =
        Code.getNamedValue(Host.IsStaticLocal ? trapOf(Host) : Host.Symbol);
    if (!Variable || !(Host.IsStaticLocal || Variable->isDeclaration()))
      continue;
    // On an AMD GPU, a cast is left of a variable that a clause makes private.
    Variable->removeDeadConstantUsers();
    if (!Variable->use_empty())
      warnOfUse(Device, Host,
                Host.IsStaticLocal ? "the kernel will stop there; move it out "
                                     "of its function, and "
                                   : "the device link will miss it; ");
  }
}

} // namespace ompnames
