//===- Accesses.cpp - What unoptimised code does through a pointer --------===//

#include "ompnames/code/Accesses.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace ompnames {

using namespace llvm;

static bool isReadByCode(const Value &Holder) {
  return any_of(Holder.users(), [](const User *By) {
    return isa<GlobalVariable>(By) ? !By->use_empty()
                                   : isa<Instruction>(By) || isReadByCode(*By);
  });
}

Effect AccessFinder::of(const Use &Pointer) {
  const User &By = *Pointer.getUser();
  bool IsFirstOperand = Pointer.getOperandNo() == 0;
  if (isa<LoadInst, ICmpInst>(By))
    return {};
  if (isa<GEPOperator, BitCastOperator, AddrSpaceCastOperator, PHINode,
          SelectInst, ConstantAggregate, GlobalAlias>(By))
    return of(By);
  // Clang keeps a device variable alive through a constant that no code reads.
  if (isa<GlobalVariable>(By))
    return {isReadByCode(By) ? Access::Escapes : Access::Read};
  if (isa<ReturnInst>(By))
    return {Access::Read, /*IsReturned=*/true};
  if (isa<MemIntrinsic>(By))
    return {IsFirstOperand ? Access::Written : Access::Read};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By) && IsFirstOperand)
    return {Access::Written};
  if (const auto *Store = dyn_cast<StoreInst>(&By)) {
    if (!IsFirstOperand)
      return {Access::Written};
    if (const auto *Slot = dyn_cast<AllocaInst>(Store->getPointerOperand()))
      return ofSpill(*Slot);
  }
  if (const auto *Call = dyn_cast<CallBase>(&By))
    return ofArgument(*Call, Pointer.getOperandNo());
  return {Access::Escapes};
}

Effect AccessFinder::of(const Value &Pointer) {
  constexpr unsigned MaxDepth = 256;
  if (Depth == MaxDepth)
    return {Access::Escapes};
  if (auto [Earlier, IsNew] = Effects.try_emplace(&Pointer); !IsNew)
    return Earlier->second;
  Effect Found;
  ++Depth;
  for (const Use &Operand : Pointer.uses())
    Found.add(of(Operand));
  --Depth;
  return Effects[&Pointer] = Found;
}

/// Of a pointer that is kept in a local variable.
Effect AccessFinder::ofSpill(const AllocaInst &Slot) {
  if (auto [Earlier, IsNew] = Effects.try_emplace(&Slot); !IsNew)
    return Earlier->second;
  Effect Found;
  unsigned Stores = 0;
  for (const User *By : Slot.users()) {
    const auto *Store = dyn_cast<StoreInst>(By);
    if (isa<LoadInst>(By))
      Found.add(of(*By));
    else if (Store && Store->getPointerOperand() == &Slot)
      ++Stores;
    else if (!cast<Instruction>(By)->isLifetimeStartOrEnd())
      Found.add({Access::Escapes});
  }
  // The write may be through another pointer that the variable holds later.
  if (Stores > 1 && (Found.Most == Access::Written || Found.IsReturned))
    Found = {Access::Escapes};
  return Effects[&Slot] = Found;
}

Effect AccessFinder::ofArgument(const CallBase &Call, unsigned Position) {
  const Function *Callee = Call.getCalledFunction();
  if (Position < Call.arg_size() && Call.isByValArgument(Position))
    return {};
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Position >= Callee->arg_size())
    return {Access::Escapes};
  Effect Found = of(*Callee->getArg(Position));
  if (std::exchange(Found.IsReturned, false))
    Found.add(of(Call));
  return Found;
}

} // namespace ompnames
