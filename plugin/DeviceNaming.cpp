//===- DeviceNaming.cpp - Give a device's module the host's names ---------===//

#include "Steps.h"
#include "ir/Entries.h"
#include "ir/OffloadInfo.h"
#include "ir/Rename.h"
#include "layouts/Kernels.h"
#include "naming/OtherNames.h"
#include "ompnames/Hasher.h"
#include "pairing/Disagreements.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

/// Follows the host where it gave a static variable its unit's suffix.
static void followStaticVariables(Module &Code, const DeviceJob &Device) {
  std::string Suffix = unitSuffix(Device.Host.UnitHash);
  StringMap<OffloadEntry> Entries;
  for (const OffloadEntry &Entry : findEntries(Code))
    Entries.try_emplace(Entry.name(), Entry);
  for (const OffloadKey &Key : Device.Host.Keys) {
    StringRef Name = Key.Name.Parent;
    if (!Key.IsVariable || !Name.consume_back(Suffix))
      continue;
    if (auto Entry = Entries.find(Name); Entry != Entries.end())
      appendToVariable(Entry->second, Suffix);
    else if (GlobalValue *Variable = Code.getNamedValue(Name))
      Variable->setName(Key.Name.Parent);
  }
}

/// NVIDIA's back end exports a symbol for each, which it makes of the
/// function's name and the source's path. Two units may have both in common.
static void separateConstructors(Module &Code, uint64_t UnitHash) {
  if (!Triple(Code.getTargetTriple()).isNVPTX())
    return;
  SmallPtrSet<Value *, 4> Renamed;
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"})
    if (GlobalVariable *List = Code.getNamedGlobal(Name))
      for (Value *Row : List->getInitializer()->operands())
        if (auto *Called = dyn_cast<Function>(
                cast<User>(Row)->getOperand(1)->stripPointerCasts());
            Called && Called->hasLocalLinkage() &&
            Renamed.insert(Called).second)
          Called->setName(Called->getName() + unitSuffix(UnitHash));
}

void nameDeviceModule(Module &Code, DeviceJob &Device) {
  nameDeviceVirtualTables(Code, Device);
  const std::vector<Site> &Sites = Device.Host.Sites;
  DenseMap<unsigned, const Site *> GlobalsByLine;
  for (const auto &[Each, Line] : zip(Sites, Device.StandInLines))
    if (Line != CommonStandInLine)
      GlobalsByLine[Line] = &Each;

  // The host has warned of its own leftovers.
  std::vector<std::string> Expected;
  Expected.reserve(Device.Host.Keys.size());
  for (const OffloadKey &Key : Device.Host.Keys)
    Expected.push_back(Key.symbol());
  auto FinalName = [&](const TransientName &Name) {
    StringRef Holder = Name.Parent;
    size_t Index = 0;
    if (Holder.consume_front(HolderPrefix) && !Holder.getAsInteger(10, Index)) {
      assert(Device.WasRequested.at(Index) && "only a partner gets a holder");
      return Sites[Index].Name;
    }
    if (const Site *Global = GlobalsByLine.lookup(Name.Line))
      return Global->Name;
    // The host has no entry for this, so the name need only be this unit's own.
    return Expected.emplace_back(
        KernelName::fromHash(hashOf(Device.Host.UnitHash, Name.Parent),
                             Name.Parent, 0)
            .str());
  };
  renameModule(Code, Device.Files, [&](StringRef Text) {
    return Device.Transient.rewrite(Text, FinalName, Device.Host.UnitHash);
  });
  followStaticVariables(Code, Device);
  separateConstructors(Code, Device.Host.UnitHash);
  settleKernels(Code, Device);
  settleVariables(Code, Device);
  addStubs(Code, Device);
  writeOffloadKeys(Code, Device.Host.Keys);
  warnOfLeftoverNames(Code, Device.Report, Expected);
}

} // namespace ompnames
