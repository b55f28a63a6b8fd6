//===- SharedLaunch.cpp - One kernel for a variable that libraries share --===//

#include "ir/SharedLaunch.h"
#include "Hasher.h"
#include "ompnames/KernelName.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

void shareLaunches(GlobalVariable &RegionId, uint64_t Identity) {
  // A linker keeps the first of each, so in one file both hold the same ID.
  auto PointerToId = [&](StringRef Prefix) {
    return new GlobalVariable(*RegionId.getParent(), RegionId.getType(),
                              /*isConstant=*/true, GlobalValue::WeakAnyLinkage,
                              &RegionId, Prefix + hexDigits(Identity));
  };
  GlobalVariable *InProcess = PointerToId(SharedLaunchPrefix);
  GlobalVariable *InFile = PointerToId("__ompnames_file_");
  InFile->setVisibility(GlobalValue::HiddenVisibility);

  for (Use &Launch : make_early_inc_range(RegionId.uses())) {
    auto *Call = dyn_cast<CallBase>(Launch.getUser());
    if (!Call)
      continue;
    IRBuilder<> Builder(Call);
    Value *First = Builder.CreateLoad(RegionId.getType(), InProcess);
    Value *Own = Builder.CreateLoad(RegionId.getType(), InFile);
    Value *IsOwn = Builder.CreateICmpEQ(First, Own);
    Launch.set(Builder.CreateSelect(IsOwn, &RegionId, First));
  }
}

} // namespace ompnames
