//===- SharedLaunch.cpp - Whose kernel a launch runs ----------------------===//

#include "ir/SharedLaunch.h"
#include "core/Compat.h"
#include "ir/VariableReach.h"
#include "ompnames/Hasher.h"
#include "ompnames/KernelName.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace ompnames {

using namespace llvm;

uint64_t bitsOfDevices(ArrayRef<std::string> Targets) {
  constexpr unsigned BitsForEach = 6, Width = 64;
  uint64_t Bits = 0;
  for (StringRef Target : Targets)
    for (unsigned Count = 0; Count != BitsForEach; ++Count)
      Bits |= uint64_t(1) << hashOf(Target, Count) % Width;
  return Bits;
}

static Function *linkChooser(Module &Code) {
  alignas(4) static constexpr unsigned char Bitcode[] = {
#include <ChooseLaunch.inc>
  };
  std::unique_ptr<Module> Chooser = cantFail(parseBitcodeFile(
      {{reinterpret_cast<const char *>(Bitcode), sizeof(Bitcode)}, "ompnames"},
      Code.getContext()));
  // It was compiled for the plugin's machine, and has nothing particular to it.
  Chooser->setTargetTriple(Code.getTargetTriple());
  Chooser->setDataLayout(Code.getDataLayout());
  for (NamedMDNode &List : make_early_inc_range(Chooser->named_metadata()))
    List.eraseFromParent();
  for (Function &Part : *Chooser) {
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"})
      Part.removeFnAttr(Name);
    if (Part.hasComdat()) {
      Part.setComdat(nullptr);
      Part.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  Linker::linkModules(Code, std::move(Chooser));
  Function *Choose = Code.getFunction(OMPNAMES_CHOOSE_LAUNCH);
  Choose->setLinkage(GlobalValue::InternalLinkage);
  return Choose;
}

static GlobalValue *addWeak(Module &Code, const Twine &Name, Constant *Value) {
  GlobalValue *Known = Code.getNamedValue(Name.str());
  return Known ? Known
               : new GlobalVariable(Code, Value->getType(), false,
                                    GlobalValue::WeakAnyLinkage, Value, Name);
}

/// The parent may be inlined away. And only a function binds as one does.
static Function *addParent(Module &Code, const LaunchSite &Site) {
  std::string Name = "__ompnames_parent_" + hexDigits(Site.Key);
  if (Function *Known = Code.getFunction(Name))
    return Known;
  IRBuilder<> Builder(Code.getContext());
  Function *Parent =
      Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                       GlobalValue::WeakAnyLinkage, Name, Code);
  Parent->setVisibility(*Site.Parent);
  Builder.SetInsertPoint(BasicBlock::Create(Code.getContext(), "", Parent));
  Builder.CreateRetVoid();
  return Parent;
}

static GlobalVariable *addRecord(Module &Code, const LaunchSite &Site,
                                 Constant *Reached) {
  IRBuilder<> Builder(Code.getContext());
  Type *Pointer = compat::bytePointer(Code.getContext());
  Constant *Null = Constant::getNullValue(Pointer), *Released = Null;
  for (uint64_t Key : Site.ReleasedKeys)
    Released = addWeak(Code, SharedLaunchPrefix + hexDigits(Key), Site.Id);
  SmallVector<Constant *> Fields;
  for (Constant *Field : std::initializer_list<Constant *>{
           Site.Id,
           addWeak(Code, "__ompnames_namesakes_" + hexDigits(Site.Key), Null),
           Site.Parent ? addParent(Code, Site) : Null, Reached, Released})
    Fields.push_back(ConstantExpr::getPointerCast(Field, Pointer));
  for (uint64_t Field :
       {Site.Built.Code, Site.Built.Text, Site.Built.Devices, Site.Built.Mode})
    Fields.push_back(Builder.getInt64(Field));
  Fields.resize(sizeof(launch::Record) / sizeof(launch::Word), Null);
  Constant *All = ConstantStruct::getAnon(Fields);
  auto *Record =
      new GlobalVariable(Code, All->getType(), /*isConstant=*/false,
                         GlobalValue::PrivateLinkage, All, "ompnames.launch");
  Record->setSection(OMPNAMES_LAUNCH_SECTION);
  Record->setAlignment(Align(alignof(launch::Record)));
  return Record;
}

void bindLaunches(Module &Code, ArrayRef<LaunchSite> Sites,
                  ArrayRef<Function *> Exported) {
  for (const LaunchSite &Site : Sites) {
    Site.Id->setVisibility(GlobalValue::HiddenVisibility);
    // A linker may fold equal constants.
    Site.Id->setConstant(false);
    Site.Id->setInitializer(ConstantInt::get(Site.Id->getValueType(), 1));
  }
  VariableReach Reach(Code);
  SmallVector<GlobalValue *> Records, Ids;
  for (const LaunchSite &Site : Sites)
    if (Constant *Reached =
            Site.Key ? Reach.recordOfRegion(Site.Body, Site.Unseen) : nullptr) {
      Records.push_back(addRecord(Code, Site, Reached));
      Ids.push_back(Site.Id);
    }
  Reach.finish(Exported);
  if (Records.empty())
    return;
  // The optimiser doesn't see the writes through the section's bounds.
  appendToCompilerUsed(Code, Records);

  Function *Choose = linkChooser(Code);
  for (auto [Record, Id] : zip(Records, Ids))
    for (Use &Launch : make_early_inc_range(Id->uses())) {
      auto *Call = dyn_cast<CallBase>(Launch.getUser());
      if (!Call)
        continue;
      IRBuilder<> Builder(Call);
      Value *Other = Builder.CreateCall(
          Choose,
          Builder.CreatePointerCast(Record, Choose->getArg(0)->getType()));
      Launch.set(Builder.CreateSelect(Builder.CreateIsNull(Other), Id, Other));
    }
}

} // namespace ompnames
