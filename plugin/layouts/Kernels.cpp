//===- Kernels.cpp - Give kernels the host's arguments, and their traps ---===//

#include "layouts/Kernels.h"
#include "ir/Traps.h"
#include "ompnames/KernelName.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

/// In each half of an argument that the host doesn't pass. It is negative, and
/// as a real number a NaN.
static Constant *unsetNumber(Type *Integer) {
  return ConstantInt::get(
      Integer,
      APInt::getSplat(Integer->getIntegerBitWidth(), APInt(32, 0xfffaded5)));
}

static void takeHostArguments(Function &Old, size_t HostCount,
                              const ArgumentOrder &Order) {
  constexpr unsigned First = compat::ImplicitKernelArguments;
  Module &Code = *Old.getParent();
  std::vector<std::optional<size_t>> Places;
  for (size_t Index = 0; Index != Old.arg_size(); ++Index)
    if (Index < First)
      Places.emplace_back(Index);
    else if (Index - First >= Order.size())
      Places.emplace_back(Index - Order.size() + HostCount);
    else if (std::optional<size_t> OnHost = Order[Index - First])
      Places.emplace_back(First + *OnHost);
    else
      Places.emplace_back();

  // Each argument takes a word.
  std::vector<Type *> Types(
      Old.arg_size() - Order.size() + HostCount,
      Code.getDataLayout().getIntPtrType(Code.getContext()));
  std::vector<AttributeSet> Attributes(Types.size());
  for (auto [Given, Place] : zip(Old.args(), Places))
    if (Place) {
      Types[*Place] = Given.getType();
      Attributes[*Place] = Old.getAttributes().getParamAttrs(Given.getArgNo());
    }
  Function *New =
      Function::Create(FunctionType::get(Old.getReturnType(), Types, false),
                       Old.getLinkage(), Old.getAddressSpace());
  Code.getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setAttributes(AttributeList::get(
      Code.getContext(), Old.getAttributes().getFnAttrs(), {}, Attributes));
  New->copyMetadata(&Old, /*Offset=*/0);
  New->setComdat(Old.getComdat());
  New->takeName(&Old);
  for (BasicBlock &Block : make_early_inc_range(Old)) {
    Block.removeFromParent();
    Block.insertInto(New);
  }
  for (auto [Given, Place] : zip(Old.args(), Places))
    Given.replaceAllUsesWith(Place ? cast<Value>(New->getArg(*Place))
                             : Given.getType()->isIntegerTy()
                                 ? unsetNumber(Given.getType())
                                 : Constant::getNullValue(Given.getType()));
  // NVIDIA's back end would not look through a cast of a typed pointer.
  if (NamedMDNode *Marks = Code.getNamedMetadata("nvvm.annotations"))
    for (MDNode *Row : Marks->operands())
      if (mdconst::dyn_extract_or_null<Function>(Row->getOperand(0)) == &Old)
        Row->replaceOperandWith(0, ValueAsMetadata::get(New));
  Old.replaceAllUsesWith(ConstantExpr::getPointerCast(New, Old.getType()));
  Old.eraseFromParent();
}

/// The function that ends the program.
static std::string stopOf(const Trap &Planned) {
  return Planned.Symbol + (Planned.When == Trap::Always ? "" : "_stop");
}

static void defineCheck(Function &Check, const Trap &Planned) {
  Module &Code = *Check.getParent();
  Check.setLinkage(GlobalValue::InternalLinkage);
  Check.setSubprogram(nullptr);
  auto AddBlock = [&] {
    return BasicBlock::Create(Code.getContext(), "", &Check);
  };
  IRBuilder<> Builder(AddBlock());
  BasicBlock *Wrong = AddBlock(), *Right = AddBlock();
  Value *Number = Builder.CreateBitCast(
      Check.getArg(0),
      Builder.getIntNTy(Check.getArg(0)->getType()->getScalarSizeInBits()));
  Builder.CreateCondBr(
      Planned.When == Trap::UnlessZero
          ? Builder.CreateIsNotNull(Number)
          : Builder.CreateICmpEQ(Number, unsetNumber(Number->getType())),
      Wrong, Right);
  Builder.SetInsertPoint(Wrong);
  Builder.CreateCall(
      &defineTrap(Code, stopOf(Planned), Planned.At, Planned.Reason));
  Builder.CreateUnreachable();
  Builder.SetInsertPoint(Right);
  Builder.CreateRetVoid();
}

void settleKernels(Module &Code, DeviceJob &Device) {
  for (const auto &[Index, Order] : Device.Reordered) {
    const Site &Host = Device.Host.Sites[Index];
    if (Function *Kernel = Code.getFunction(Host.Name);
        Kernel &&
        Kernel->arg_size() >= compat::ImplicitKernelArguments + Order.size())
      takeHostArguments(*Kernel, Host.Captures.size(), Order);
  }
  for (const Trap &Planned : Device.Traps) {
    Function *Called = Code.getFunction(Planned.Symbol);
    if (!Called)
      continue;
    if (any_of(Planned.DataTypes, [&](const void *Type) {
          return Device.AllocatedTypes.contains(Type);
        })) {
      for (User *Call : make_early_inc_range(Called->users()))
        cast<Instruction>(Call)->eraseFromParent();
      Called->eraseFromParent();
    } else if (Planned.When == Trap::Always) {
      defineTrap(Code, Planned.Symbol, Planned.At, Planned.Reason);
    } else {
      defineCheck(*Called, Planned);
    }
  }
}

void markMisreads(Module &Code, const DeviceJob &Device) {
  for (const Trap &Planned : Device.Traps)
    if (!Planned.Kernel.empty() && Code.getFunction(stopOf(Planned)))
      markKernel(Code, MisreadPrefix, Planned.Kernel);
}

} // namespace ompnames
