//===- Compat.cpp - Differences between versions of the IR ----------------===//

#include "core/Compat.h"
#include "ompnames/ClangNames.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace ompnames::compat {

using namespace llvm;

Type *bytePointer(LLVMContext &Context) {
#if LLVM_VERSION_MAJOR >= 17
  return PointerType::getUnqual(Context);
#else
  return Type::getInt8PtrTy(Context);
#endif
}

void forEachDebugRecordNode(
    [[maybe_unused]] const Instruction &Instruction,
    [[maybe_unused]] function_ref<void(MDNode *)> Visit) {
#if LLVM_VERSION_MAJOR >= 19
  for (const DbgRecord &Record : Instruction.getDbgRecordRange()) {
    Visit(Record.getDebugLoc().getAsMDNode());
    if (const auto *Variable = dyn_cast<DbgVariableRecord>(&Record))
      Visit(Variable->getRawVariable());
    else
      Visit(cast<DbgLabelRecord>(Record).getRawLabel());
  }
#endif
}

GlobalVariable *addDeviceEntry(Module &Module, Constant &Kernel, StringRef Name,
                               GlobalVariable *Next) {
  if (LLVM_VERSION_MAJOR >= 17)
    return nullptr;
  LLVMContext &Context = Module.getContext();
  Constant *Text = ConstantDataArray::getString(Context, Name);
  auto *String = new GlobalVariable(
      Module, Text->getType(), /*isConstant=*/true,
      GlobalValue::InternalLinkage, Text, OldEntryNameSymbol);
  Type *Pointer = bytePointer(Context);
  Constant *NoSize =
      ConstantInt::get(Module.getDataLayout().getIntPtrType(Context), 0);
  Constant *NoFlags = ConstantInt::get(Type::getInt32Ty(Context), 0);
  Constant *Fields =
      ConstantStruct::getAnon({ConstantExpr::getPointerCast(&Kernel, Pointer),
                               ConstantExpr::getPointerCast(String, Pointer),
                               NoSize, NoFlags, NoFlags});
  auto *Entry = new GlobalVariable(
      Module, Fields->getType(), /*isConstant=*/true,
      GlobalValue::WeakAnyLinkage, Fields, OldEntryPrefix + Name, Next);
  Entry->setSection(OldEntrySection);
  Entry->setAlignment(Align(1));
  return Entry;
}

} // namespace ompnames::compat
