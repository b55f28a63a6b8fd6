//===- CodeSymbols.cpp - What a unit's kernels use ------------------------===//

#include "records/CodeSymbols.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "ompnames/code/Accesses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"

namespace ompnames {

using namespace llvm;

namespace {

bool isMutable(const GlobalValue &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  return Variable && !Variable->isConstant();
}

/// Each unit has its own copy of an inline function, and the runtime's and the
/// compiler's symbols are on every device.
bool mattersToOtherUnits(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return !Symbol.hasLocalLinkage() &&
         (!Symbol.hasLinkOnceLinkage() || isMutable(Symbol)) &&
         !hasPrefix(Name, "__") && !hasPrefix(Name, ".") &&
         !hasPrefix(Name, "omp_") && !hasPrefix(Name, "llvm.");
}

class CodeWalker {
public:
  std::vector<CodeSymbol> run(ArrayRef<CodeRoot> Roots) {
    for (const CodeRoot &Root : Roots) {
      CodeSymbol &Described = Symbols[indexOf(*Root.Symbol)];
      Described.Flags |= Root.Flags;
      // The host's version of a region is local, and has the kernel's name.
      if (hasPrefix(Root.Symbol->getName(), KernelPrefix))
        Described.Name = Root.Symbol->getName().str();
    }
    for (unsigned Index = 0; Index != Globals.size(); ++Index)
      walk(Index);
    followReturns();
    return prune();
  }

private:
  unsigned indexOf(const GlobalValue &Global) {
    auto [Slot, IsNew] = Indexes.try_emplace(&Global, Globals.size());
    if (!IsNew)
      return Slot->second;
    Globals.push_back(&Global);
    CodeSymbol &Added = Symbols.emplace_back();
    if (mattersToOtherUnits(Global))
      Added.Name = Global.getName().str();
    if (Global.isDeclarationForLinker())
      Added.Flags |= CodeSymbol::IsUndefined;
    if (Global.hasWeakAnyLinkage() || Global.hasExternalWeakLinkage())
      Added.Flags |= CodeSymbol::IsWeak;
    return Slot->second;
  }

  void walk(unsigned User) {
    const auto *Code = dyn_cast<Function>(Globals[User]);
    if (!Code) {
      for (const Value *Initial : Globals[User]->operand_values())
        forEachGlobal(*cast<Constant>(Initial), [&](const GlobalValue &Used) {
          addUse(User, Used, isMutable(Used) ? Access::Escapes : Access::Read);
        });
      return;
    }
    for (const BasicBlock &Block : *Code)
      for (const Instruction &Step : Block) {
        for (const Use &Operand : Step.operands())
          if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(Operand.get()))
            forEachGlobal(
                *cast<Constant>(Operand.get()), [&](const GlobalValue &Used) {
                  addEffect(User, Used,
                            isMutable(Used) ? Accesses.of(Operand) : Effect());
                });
      }
  }

  static void forEachGlobal(const Constant &Whole,
                            function_ref<void(const GlobalValue &)> Visit) {
    if (const auto *Global = dyn_cast<GlobalValue>(&Whole))
      return Visit(*Global);
    SmallVector<const Constant *> Waiting = {&Whole};
    SmallPtrSet<const Constant *, 8> Visited;
    while (!Waiting.empty())
      for (const Value *Part : Waiting.pop_back_val()->operand_values())
        if (const auto *Global = dyn_cast<GlobalValue>(Part))
          Visit(*Global);
        else if (isa<ConstantExpr, ConstantAggregate>(Part) &&
                 Visited.insert(cast<Constant>(Part)).second)
          Waiting.push_back(cast<Constant>(Part));
  }

  void addUse(unsigned User, const GlobalValue &Used, Access Done) {
    // Most references are to the runtime, and to its records of positions.
    if (Used.isDeclaration() ? !mattersToOtherUnits(Used) : !Used.hasName())
      return;
    Access &Most = Uses[{User, indexOf(Used)}];
    Most = std::max(Most, Done);
  }

  void addEffect(unsigned User, const GlobalValue &Used, Effect Done) {
    if (Done.IsReturned) {
      Returned.insert({Globals[User], &Used});
      // Callers in other units aren't seen.
      Done.add({Access::Escapes});
    }
    addUse(User, Used, Done.Most);
  }

  /// As in `++counter()`, where that returns a reference to a variable.
  void followReturns() {
    for (size_t Next = 0; Next != Returned.size(); ++Next) {
      auto [Callee, Variable] = Returned[Next];
      for (const User *By : Callee->users())
        if (const auto *Call = dyn_cast<CallBase>(By);
            Call && Call->getCalledOperand() == Callee &&
            Indexes.count(Call->getFunction()))
          addEffect(Indexes[Call->getFunction()], *Variable,
                    Accesses.of(*Call));
    }
  }

  /// Keeps the symbols that have a name, or lead to one.
  std::vector<CodeSymbol> prune() {
    std::vector<SmallVector<unsigned, 2>> Users(Symbols.size());
    for (auto [User, Used] : make_first_range(Uses))
      Users[Used].push_back(User);
    MapVector<unsigned, unsigned> Kept;
    for (unsigned Index = 0; Index != Symbols.size(); ++Index)
      if (!Symbols[Index].Name.empty())
        Kept.insert({Index, Kept.size()});
    std::vector<CodeSymbol> Result;
    while (Result.size() != Kept.size()) {
      unsigned Index = Kept.begin()[Result.size()].first;
      Result.push_back(std::move(Symbols[Index]));
      for (unsigned User : Users[Index])
        Kept.insert({User, Kept.size()});
    }
    for (auto [Ends, Done] : Uses)
      if (Kept.count(Ends.second))
        Result[Kept[Ends.first]].Uses.emplace_back(Kept[Ends.second], Done);
    return Result;
  }

  /// These two go in step.
  std::vector<const GlobalValue *> Globals;
  std::vector<CodeSymbol> Symbols;
  DenseMap<const GlobalValue *, unsigned> Indexes;
  /// By the indexes of the user and of what it uses.
  MapVector<std::pair<unsigned, unsigned>, Access> Uses;
  /// Functions, each with a variable whose address it returns.
  SetVector<std::pair<const GlobalValue *, const GlobalValue *>> Returned;
  AccessFinder Accesses;
};

} // namespace

std::vector<CodeSymbol> describeCode(ArrayRef<CodeRoot> Roots) {
  return CodeWalker().run(Roots);
}

} // namespace ompnames
