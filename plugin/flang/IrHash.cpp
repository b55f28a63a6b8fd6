//===- IrHash.cpp - Hash a region's IR, and all that it reaches -----------===//

#include "flang/IrHash.h"
#include "flang/SourcePaths.h"
#include "ompnames/FlangNames.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Operator.h"

namespace ompnames {

using namespace llvm;

HashNode IrHasher::hashRegion(const Function &Body, const GlobalValue *Id) {
  HashNode Region;
  Current = &Region;
  addValue(Body);
  if (Id)
    for (const User *By : Id->users())
      if (const auto *Launch = dyn_cast<CallBase>(By))
        addLaunch(*Launch);
  Current->Hash = std::exchange(Fields, {}).finish();
  while (!Waiting.empty()) {
    const GlobalValue *Next = Waiting.back();
    Waiting.pop_back();
    Current = &Nodes[Next];
    addGlobal(*Next);
    Current->Hash = std::exchange(Fields, {}).finish();
  }
  foldGraph(Region);
  return Region;
}

/// Clauses such as `map` and `num_teams` show only in the launch's arguments.
void IrHasher::addLaunch(const CallBase &Launch) {
  const Value *Arguments = Launch.getArgOperand(Launch.arg_size() - 1);
  for (const User *Field : Arguments->users())
    for (const User *By : Field->users())
      if (const auto *Store = dyn_cast<StoreInst>(By);
          Store && isa<Constant>(Store->getValueOperand()))
        addValue(*Store->getValueOperand());
}

bool IrHasher::isOfRuntime(const GlobalValue &Global) const {
  LibFunc Standard{};
  return Library.getLibFunc(Global.getName(), Standard) ||
         any_of(std::array<StringRef, 5>{".", "__kmpc_", "llvm.", "omp_",
                                         FortranRuntimePrefix},
                [&](StringRef Start) {
                  return Global.getName().starts_with(Start);
                });
}

void IrHasher::addGlobal(const GlobalValue &Global) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Global);
  bool IsMutable = Variable && !Variable->isConstant();
  // OpenMP's positions are the only constants without a name.
  if (Variable && !IsMutable && !Global.hasName())
    return;
  if (IsMutable || Global.isDeclaration())
    Fields.add(Global.getName());
  if ((IsMutable || Global.isDeclaration()) && !isOfRuntime(Global))
    Current->Flags |= IsMutable && !Global.hasLocalLinkage()
                          ? UsesExportedVariable
                          : MayDifferByLibrary;
  Fields.add(hashOfType(*Global.getValueType()));
  if (const auto *Body = dyn_cast<Function>(&Global))
    return addBody(*Body);
  for (const Value *Initial : Global.operand_values())
    addValue(*Initial);
}

void IrHasher::addBody(const Function &Body) {
  Locals.clear();
  auto Number = [&](const Value &Local) {
    Locals.try_emplace(&Local, Locals.size());
  };
  for_each(Body.args(), Number);
  for_each(Body, Number);
  // -g keeps arguments alive with these.
  auto Steps =
      make_filter_range(instructions(Body), [](const Instruction &Step) {
        const auto *Call = dyn_cast<CallBase>(&Step);
        return !Call || Call->getIntrinsicID() != Intrinsic::fake_use;
      });
  for_each(Steps, Number);
  for (const Instruction &Step : Steps)
    addInstruction(Step);
}

void IrHasher::addInstruction(const Instruction &Step) {
  Fields.add(Step.getOpcode(), Step.getRawSubclassOptionalData(),
             Step.getNumOperands(), hashOfType(*Step.getType()));
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (Call && Call->isIndirectCall())
    Current->Flags |= MayDifferByLibrary;
  for (unsigned Position = 0; Position < Step.getNumOperands(); ++Position)
    if (Call && isSourcePath(*Call, Position))
      ++Position;
    else
      addValue(*Step.getOperand(Position));
  addHiddenOperands(Step);
}

void IrHasher::addHiddenOperands(const Instruction &Step) {
  auto AddAll = [&](auto Numbers) {
    for (auto Number : Numbers)
      Fields.add(Number);
  };
  if (isa<FPMathOperator>(Step))
    Fields.add(Step.hasAllowReassoc(), Step.hasNoNaNs(), Step.hasNoInfs(),
               Step.hasNoSignedZeros(), Step.hasAllowReciprocal(),
               Step.hasAllowContract(), Step.hasApproxFunc());
  if (const auto *Offset = dyn_cast<GetElementPtrInst>(&Step))
    Fields.add(hashOfType(*Offset->getSourceElementType()));
  else if (const auto *Slot = dyn_cast<AllocaInst>(&Step))
    Fields.add(hashOfType(*Slot->getAllocatedType()));
  else if (const auto *Load = dyn_cast<LoadInst>(&Step))
    Fields.add(Load->getOrdering(), Load->isVolatile());
  else if (const auto *Store = dyn_cast<StoreInst>(&Step))
    Fields.add(Store->getOrdering(), Store->isVolatile());
  else if (const auto *Comparison = dyn_cast<CmpInst>(&Step))
    Fields.add(Comparison->getPredicate());
  else if (const auto *Update = dyn_cast<AtomicRMWInst>(&Step))
    Fields.add(Update->getOperation(), Update->getOrdering());
  else if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Step))
    Fields.add(Exchange->getSuccessOrdering(), Exchange->getFailureOrdering());
  else if (const auto *Extract = dyn_cast<ExtractValueInst>(&Step))
    AddAll(Extract->indices());
  else if (const auto *Insert = dyn_cast<InsertValueInst>(&Step))
    AddAll(Insert->indices());
  else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Step))
    AddAll(Shuffle->getShuffleMask());
  else if (const auto *Phi = dyn_cast<PHINode>(&Step))
    for (const BasicBlock *From : Phi->blocks())
      addValue(*From);
  else if (const auto *Switch = dyn_cast<SwitchInst>(&Step))
    for (const auto &Case : Switch->cases())
      addValue(*Case.getCaseValue());
}

void IrHasher::addValue(const Value &Operand) {
  Fields.add(Operand.getValueID());
  const auto *Fixed = dyn_cast<Constant>(&Operand);
  if (!Fixed) {
    Fields.add(Locals.lookup(&Operand));
    return;
  }
  if (const auto *Global = dyn_cast<GlobalValue>(Fixed)) {
    auto [Slot, IsNew] = Nodes.try_emplace(Global);
    if (IsNew)
      Waiting.push_back(Global);
    Current->Edges.push_back(&Slot->second);
    return;
  }
  auto AddBits = [&](const APInt &Bits) {
    for (uint64_t Word : ArrayRef(Bits.getRawData(), Bits.getNumWords()))
      Fields.add(Word);
  };
  Fields.add(hashOfType(*Fixed->getType()));
  if (const auto *Integer = dyn_cast<ConstantInt>(Fixed))
    AddBits(Integer->getValue());
  else if (const auto *Real = dyn_cast<ConstantFP>(Fixed))
    AddBits(Real->getValueAPF().bitcastToAPInt());
  else if (const auto *Data = dyn_cast<ConstantDataSequential>(Fixed))
    Fields.add(Data->getRawDataValues());
  else if (const auto *Offset = dyn_cast<GEPOperator>(Fixed))
    Fields.add(hashOfType(*Offset->getSourceElementType()));
  Fields.add(Operator::getOpcode(Fixed));
  for (const Value *Part : Fixed->operand_values())
    addValue(*Part);
}

uint64_t IrHasher::hashOfType(const Type &Whole) {
  if (auto Found = Types.find(&Whole); Found != Types.end())
    return Found->second;
  Hasher Shape;
  Shape.add(Whole.getTypeID(),
            Whole.getPrimitiveSizeInBits().getKnownMinValue());
  if (Whole.isArrayTy())
    Shape.add(Whole.getArrayNumElements());
  if (const auto *Record = dyn_cast<StructType>(&Whole))
    Shape.add(Record->isPacked());
  for (const Type *Part : Whole.subtypes())
    Shape.add(hashOfType(*Part));
  return Types[&Whole] = Shape.finish();
}

} // namespace ompnames
