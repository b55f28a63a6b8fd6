//===- IrHash.cpp - Tell whether two pieces of IR are the same ------------===//

#include "ompnames/code/IrHash.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace ompnames {

using namespace llvm;

bool IrHasher::counts(const Instruction &Step) const {
  const auto *Call = dyn_cast<IntrinsicInst>(&Step);
  return !Call || !(isa<DbgInfoIntrinsic>(Call) ||
                    Call->getCalledFunction()->getName() == "llvm.fake.use");
}

void IrHasher::addBody(const Function &Body) {
  Locals.clear();
  auto Number = [&](const Value &Local) {
    Locals.try_emplace(&Local, Locals.size());
  };
  for_each(Body.args(), Number);
  for_each(Body, Number);
  auto Steps =
      make_filter_range(instructions(Body),
                        [&](const Instruction &Step) { return counts(Step); });
  for_each(Steps, Number);
  for (const Instruction &Step : Steps)
    addInstruction(Step);
}

void IrHasher::addInstruction(const Instruction &Step) {
  Fields.add(Step.getOpcode(), Step.getRawSubclassOptionalData(),
             Step.getNumOperands(), hashOfType(*Step.getType()));
  addOperands(Step);
  addHiddenOperands(Step);
}

void IrHasher::addOperands(const Instruction &Step) {
  for (const Value *Operand : Step.operand_values())
    addValue(*Operand);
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
  else if (const auto *Fence = dyn_cast<FenceInst>(&Step))
    Fields.add(Fence->getOrdering());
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
  if (const auto *Global = dyn_cast<GlobalValue>(&Operand))
    addReference(*Global);
  else if (const auto *Fixed = dyn_cast<Constant>(&Operand))
    addConstant(*Fixed);
  else if (const auto *Assembly = dyn_cast<InlineAsm>(&Operand))
    Fields.add(Assembly->getAsmString(), Assembly->getConstraintString(),
               Assembly->hasSideEffects(), Assembly->isAlignStack(),
               Assembly->getDialect(), Assembly->canThrow());
  else
    Fields.add(Locals.lookup(&Operand));
}

void IrHasher::addConstant(const Constant &Fixed) {
  auto AddBits = [&](const APInt &Bits) {
    for (unsigned Word = 0; Word != Bits.getNumWords(); ++Word)
      Fields.add(Bits.getRawData()[Word]);
  };
  // APFloat's inline code names data of LLVM's, which would keep the plugin
  // from loading as far as its check of the version.
  auto AddReal = [&](const ConstantFP &Real) {
    Type *Bits = Type::getIntNTy(
        Real.getContext(),
        Real.getType()->getPrimitiveSizeInBits().getKnownMinValue());
    if (const auto *Folded = dyn_cast<ConstantInt>(
            ConstantExpr::getBitCast(const_cast<ConstantFP *>(&Real), Bits)))
      return AddBits(Folded->getValue());
    std::string Text;
    raw_string_ostream Stream(Text);
    Real.print(Stream);
    Fields.add(Text);
  };
  Fields.add(hashOfType(*Fixed.getType()));
  if (const auto *Integer = dyn_cast<ConstantInt>(&Fixed))
    AddBits(Integer->getValue());
  else if (const auto *Real = dyn_cast<ConstantFP>(&Fixed))
    AddReal(*Real);
  else if (const auto *Data = dyn_cast<ConstantDataSequential>(&Fixed))
    addData(Data->getRawDataValues());
  else if (const auto *Offset = dyn_cast<GEPOperator>(&Fixed))
    Fields.add(hashOfType(*Offset->getSourceElementType()));
  Fields.add(Operator::getOpcode(&Fixed));
  for (const Value *Part : Fixed.operand_values())
    addValue(*Part);
}

uint64_t IrHasher::hashOfType(const Type &Whole) {
  if (auto Known = Types.find(&Whole); Known != Types.end())
    return Known->second;
  Hasher Shape;
  Shape.add(Whole.getTypeID(),
            Whole.getPrimitiveSizeInBits().getKnownMinValue());
  if (Whole.isArrayTy())
    Shape.add(Whole.getArrayNumElements());
  else if (const auto *Record = dyn_cast<StructType>(&Whole))
    Shape.add(Record->isPacked());
  else if (Whole.isPointerTy() && Whole.getPointerAddressSpace())
    Shape.add(Whole.getPointerAddressSpace());
  else if (const auto *Vector = dyn_cast<VectorType>(&Whole);
           Vector && Vector->getElementType()->isPointerTy())
    Shape.add(Vector->getElementCount().getKnownMinValue());
  // Up to LLVM 16 a pointer may have a type, and that may lead back here.
  if (!Whole.isPointerTy())
    for (const Type *Part : Whole.subtypes())
      Shape.add(hashOfType(*Part));
  return Types[&Whole] = Shape.finish();
}

void ReachHasher::addReference(const GlobalValue &Global) {
  auto [Slot, IsNew] = Nodes.try_emplace(&Global);
  if (IsNew)
    Waiting.push_back(&Global);
  Current->Edges.push_back(&Slot->second);
}

void ReachHasher::addDefinition(const GlobalValue &Global) {
  Fields.add(hashOfType(*Global.getValueType()));
  if (const auto *Body = dyn_cast<Function>(&Global))
    return addBody(*Body);
  for (const Value *Initial : Global.operand_values())
    addValue(*Initial);
}

HashNode ReachHasher::hashReach(function_ref<void()> AddRoots) {
  HashNode Root;
  Current = &Root;
  AddRoots();
  Root.Hash = takeHash();
  while (!Waiting.empty()) {
    const GlobalValue *Next = Waiting.pop_back_val();
    Current = &Nodes[Next];
    addGlobal(*Next);
    Current->Hash = takeHash();
  }
  Current = nullptr;
  foldGraph(Root);
  return Root;
}

bool areSameCode(ArrayRef<const Function *> Bodies) {
  struct LocalCode : ReachHasher {
    uint64_t of(const Function &Body) {
      return hashReach([&] { addDefinition(Body); }).Hash;
    }
    void addGlobal(const GlobalValue &Global) override {
      if (isa<Function>(Global) && Global.hasLocalLinkage())
        addDefinition(Global);
      else if (isa<Function>(Global))
        Fields.add(Global.getName());
    }
  };
  return all_of(Bodies, [&](const Function *Body) {
    return Body == Bodies.front() ||
           LocalCode().of(*Body) == LocalCode().of(*Bodies.front());
  });
}

} // namespace ompnames
