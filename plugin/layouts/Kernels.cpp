//===- Kernels.cpp - Give kernels the host's arguments, and their traps ---===//

#include "layouts/Kernels.h"
#include "ir/Traps.h"
#include "ompnames/Devices.h"
#include "ompnames/KernelName.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

/// In each half of an argument that the host doesn't pass. It is negative, far
/// from where a count gets, and zero as a narrow number.
static Constant *unsetNumber(Type *Integer) {
  return ConstantInt::get(
      Integer,
      APInt::getSplat(Integer->getIntegerBitWidth(), APInt(32, 0x8bad0000)));
}

/// Where the host passes what the device's code takes as argument \p Index.
static std::optional<size_t> placeOf(size_t Index, size_t HostCount,
                                     const ArgumentOrder &Order) {
  constexpr unsigned First = compat::ImplicitKernelArguments;
  if (Index + 1 <= First)
    return Index;
  if (Index - First >= Order.size())
    return Index - Order.size() + HostCount;
  std::optional<size_t> OnHost = Order[Index - First];
  return OnHost ? std::optional(First + *OnHost) : std::nullopt;
}

/// The kernel's first block takes each argument from the array.
static void takeHostArray(Function &Kernel, size_t HostCount,
                          const ArgumentOrder &Order) {
  Module &Code = *Kernel.getParent();
  auto AddressOf = [&](Constant *Value) {
    return new GlobalVariable(Code, Value->getType(), /*isConstant=*/true,
                              GlobalValue::PrivateLinkage, Value);
  };
  Value *Slot =
      cast<StoreInst>(Kernel.getArg(0)->user_back())->getPointerOperand();
  for (Instruction &Step : Kernel.getEntryBlock()) {
    auto *Element = dyn_cast<GetElementPtrInst>(&Step);
    if (!Element ||
        getLoadStorePointerOperand(Element->getPointerOperand()) != Slot)
      continue;
    auto *Index = cast<ConstantInt>(Element->getOperand(1));
    if (auto Place = placeOf(Index->getZExtValue(), HostCount, Order))
      Element->setOperand(1, ConstantInt::get(Index->getType(), *Place));
    else
      Element->replaceAllUsesWith(AddressOf(
          AddressOf(unsetNumber(Type::getInt64Ty(Code.getContext())))));
  }
}

static void takeHostArguments(Function &Old, size_t HostCount,
                              const ArgumentOrder &Order) {
  Module &Code = *Old.getParent();
  std::vector<std::optional<size_t>> Places;
  for (size_t Index = 0; Index != Old.arg_size(); ++Index)
    Places.push_back(placeOf(Index, HostCount, Order));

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
  Builder.CreateRet(Check.getArg(0));
}

void settleKernels(Module &Code, DeviceJob &Device) {
  for (const auto &[Index, Order] : Device.Reordered) {
    const Site &Host = Device.Host.Sites[Index];
    Function *Kernel = Code.getFunction(Host.Name);
    if (!Kernel)
      continue;
    if (compat::CpuKernelsTakeArray &&
        deviceKindOf(Triple(Code.getTargetTriple()).str()) == DeviceKind::Cpu)
      takeHostArray(*Kernel, Host.Captures.size(), Order);
    else if (Kernel->arg_size() >=
             compat::ImplicitKernelArguments + Order.size())
      takeHostArguments(*Kernel, Host.Captures.size(), Order);
  }
  for (const Trap &Planned : Device.Traps) {
    Function *Called = Code.getFunction(Planned.Symbol);
    if (!Called)
      continue;
    if (any_of(Planned.DataTypes, [&](const void *Type) {
          return Device.AllocatedTypes.contains(Type);
        })) {
      for (User *Call : make_early_inc_range(Called->users())) {
        if (!Called->arg_empty())
          Call->replaceAllUsesWith(Call->getOperand(0));
        cast<Instruction>(Call)->eraseFromParent();
      }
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
