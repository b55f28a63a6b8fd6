//===- StrongSymbols.cpp - Tell this unit from the others in a link -------===//

#include "ir/StrongSymbols.h"
#include "llvm/IR/Instruction.h"

namespace ompnames {

using namespace llvm;

static bool isStrong(const GlobalValue &Symbol) {
  return Symbol.hasExternalLinkage() && !Symbol.isDeclaration() &&
         !Symbol.hasComdat();
}

StringRef firstStrongSymbol(const Module &Code) {
  StringRef First;
  for (const GlobalValue &Symbol : Code.global_values())
    if (isStrong(Symbol) && (First.empty() || Symbol.getName() < First))
      First = Symbol.getName();
  return First;
}

DenseMap<const GlobalValue *, StringRef>
findStrongUsers(ArrayRef<const GlobalValue *> Used) {
  // Going up from the regions visits only the part of the module that matters.
  DenseMap<const Value *, SmallVector<const Value *, 1>> Uses;
  std::vector<const GlobalValue *> Roots;
  SmallVector<const Value *> Waiting(Used.begin(), Used.end());
  while (!Waiting.empty()) {
    const Value *Next = Waiting.pop_back_val();
    if (const auto *Symbol = dyn_cast<GlobalValue>(Next);
        Symbol && isStrong(*Symbol)) {
      Roots.push_back(Symbol);
      continue;
    }
    for (const Value *User : Next->users()) {
      if (const auto *InBody = dyn_cast<Instruction>(User))
        User = InBody->getFunction();
      // Clang emits such a body only when it optimises.
      if (const auto *Symbol = dyn_cast<GlobalValue>(User);
          Symbol && Symbol->hasAvailableExternallyLinkage())
        continue;
      auto [Slot, IsNew] = Uses.try_emplace(User);
      Slot->second.push_back(Next);
      if (IsNew)
        Waiting.push_back(User);
    }
  }

  sort(Roots, [](const GlobalValue *Left, const GlobalValue *Right) {
    return Left->getName() < Right->getName();
  });
  DenseMap<const GlobalValue *, StringRef> StrongUsers;
  for (const GlobalValue *Root : Roots) {
    for (Waiting = {Root}; !Waiting.empty();) {
      const Value *Next = Waiting.pop_back_val();
      if (const auto *Symbol = dyn_cast<GlobalValue>(Next))
        StrongUsers.try_emplace(Symbol, Root->getName());
      // Emptying the list marks the value as done.
      append_range(Waiting, std::exchange(Uses[Next], {}));
    }
  }
  return StrongUsers;
}

} // namespace ompnames
