//===- Traps.cpp - Stop a kernel where it would go wrong ------------------===//

#include "ir/Traps.h"
#include "core/Compat.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Devices.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

void defineStop(Function &Stop, const SourcePoint &At, const Twine &Reason) {
  Module &Code = *Stop.getParent();
  IRBuilder<> Builder(BasicBlock::Create(Code.getContext(), "", &Stop));
  Type *Word = Code.getDataLayout().getIntPtrType(Code.getContext());
  auto Text = [&](const Twine &Bytes) {
    GlobalVariable *String =
        Builder.CreateGlobalString(Bytes.str(), "ompnames_stub");
    return Builder.CreateConstInBoundsGEP2_32(String->getValueType(), String, 0,
                                              0);
  };
  auto Call = [&](StringRef Callee, Type *Result, ArrayRef<Value *> Arguments) {
    SmallVector<Type *, 5> Types;
    for (Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    Builder.CreateCall(Code.getOrInsertFunction(
                           Callee, FunctionType::get(Result, Types, false)),
                       Arguments);
  };
  DeviceKind Kind = deviceKindOf(Triple(Code.getTargetTriple()).str());
  if (Kind == DeviceKind::Nvidia) {
    Call("__assertfail", Builder.getVoidTy(),
         {Text(Reason + " [ompnames]"), Text(At.File),
          Builder.getInt32(At.Line), Text(""), ConstantInt::get(Word, 1)});
  } else if (Kind == DeviceKind::Cpu) {
    std::string Message =
        (At.File + ":" + Twine(At.Line) + ":" + Twine(At.Column) +
         ": error: " + Reason + " [ompnames]\n")
            .str();
    Call("write", Word,
         {Builder.getInt32(2), Text(Message),
          ConstantInt::get(Word, Message.size())});
    Call("abort", Builder.getVoidTy(), {});
  }
  Builder.CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
  Builder.CreateUnreachable();
}

Function &defineTrap(Module &Code, const Twine &Symbol, const SourcePoint &At,
                     const Twine &Reason) {
  auto &Trap = *cast<Function>(
      Code.getOrInsertFunction(Symbol.str(), Type::getVoidTy(Code.getContext()))
          .getCallee());
  Trap.setLinkage(GlobalValue::InternalLinkage);
  // So it shows, after the optimiser, whether a use is left.
  Trap.addFnAttr(Attribute::NoInline);
  Trap.setSubprogram(nullptr);
  defineStop(Trap, At, Reason);
  return Trap;
}

void exportConstant(Module &Code, const Twine &Name, Constant *Contents) {
  auto *Added =
      new GlobalVariable(Code, Contents->getType(), /*isConstant=*/true,
                         GlobalValue::WeakAnyLinkage, Contents, Name, nullptr,
                         GlobalValue::NotThreadLocal,
                         Code.getDataLayout().getDefaultGlobalsAddressSpace());
  Added->setVisibility(GlobalValue::ProtectedVisibility);
}

void markKernel(Module &Code, StringRef Prefix, StringRef Kernel) {
  std::string Name = (Prefix + Kernel.drop_front(KernelPrefix.size())).str();
  if (!Code.getNamedValue(Name))
    exportConstant(Code, Name,
                   ConstantInt::get(Type::getInt8Ty(Code.getContext()), 0));
}

} // namespace ompnames
