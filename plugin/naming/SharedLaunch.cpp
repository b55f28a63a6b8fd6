//===- SharedLaunch.cpp - One kernel for a variable that libraries share --===//

#include "naming/SharedLaunch.h"
#include "ompnames/Hasher.h"
#include "ompnames/KernelName.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <set>

namespace ompnames {

using namespace llvm;

void shareLaunches(GlobalVariable &RegionId, ArrayRef<uint64_t> Identities) {
  if (Identities.empty())
    return;
  // A linker keeps the first of each, so in one file both hold the same ID.
  auto PointerToId = [&](StringRef Prefix, uint64_t Identity) {
    return new GlobalVariable(*RegionId.getParent(), RegionId.getType(),
                              /*isConstant=*/true, GlobalValue::WeakAnyLinkage,
                              &RegionId, Prefix + hexDigits(Identity));
  };
  SmallVector<GlobalVariable *, 2> InProcess;
  for (uint64_t Identity : std::set(Identities.begin(), Identities.end()))
    InProcess.push_back(PointerToId(SharedLaunchPrefix, Identity));
  GlobalVariable *InFile =
      PointerToId("__ompnames_file_",
                  *std::min_element(Identities.begin(), Identities.end()));
  InFile->setVisibility(GlobalValue::HiddenVisibility);

  for (Use &Launch : make_early_inc_range(RegionId.uses())) {
    auto *Call = dyn_cast<CallBase>(Launch.getUser());
    if (!Call)
      continue;
    IRBuilder<> Builder(Call);
    auto Load = [&](GlobalVariable *Pointer) {
      return Builder.CreateLoad(RegionId.getType(), Pointer);
    };
    Value *First = Load(InProcess.front());
    Value *IsOwn = Builder.CreateICmpEQ(First, Load(InFile));
    // Another file's kernel must be there for each of this one's devices.
    for (GlobalVariable *Other : drop_begin(InProcess))
      IsOwn = Builder.CreateOr(IsOwn, Builder.CreateICmpNE(First, Load(Other)));
    Launch.set(Builder.CreateSelect(IsOwn, &RegionId, First));
  }
}

} // namespace ompnames
