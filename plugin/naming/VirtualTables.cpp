//===- VirtualTables.cpp - Name the entries of mapped objects' tables -----===//

#include "naming/VirtualTables.h"
#include "core/Compat.h"
#include "ir/Entries.h"
#include "ir/Rename.h"
#include "naming/Scheme.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

/// The symbol of the table that \p Name stands for, or an empty string.
static std::string tableIn(StringRef Name) {
  auto Parts = Name.consume_back(VirtualTableSuffix) ? KernelName::parse(Name)
                                                     : std::nullopt;
  return Parts && hasPrefix(Parts->Parent, "_ZTV") ? Parts->Parent : "";
}

bool isVirtualTableName(StringRef Name) { return !tableIn(Name).empty(); }

static std::string finalTableName(StringRef Name, uint64_t UnitHash) {
  std::string Table = tableIn(Name);
  return KernelName::fromHash(hashOfVirtualTable(UnitHash, Table), Table, 0)
             .str() +
         VirtualTableSuffix.str();
}

std::vector<std::string> nameHostVirtualTables(Module &Code,
                                               MutableArrayRef<OffloadKey> Keys,
                                               uint64_t UnitHash) {
  std::vector<std::string> Names;
  for (OffloadKey &Key : Keys)
    if (Key.IsVariable && isVirtualTableName(Key.Name.Parent))
      Key.Name.Parent =
          Names.emplace_back(finalTableName(Key.Name.Parent, UnitHash));
  for (const OffloadEntry &Entry : findEntries(Code)) {
    if (!isVirtualTableName(Entry.name()))
      continue;
    std::string Name = finalTableName(Entry.name(), UnitHash);
    StringRef Prefix = Entry.Record->getName().drop_back(Entry.name().size());
    Entry.Record->setName(Prefix.str() + Name);
    Entry.Record->setVisibility(GlobalValue::HiddenVisibility);
    replaceString(*Entry.NameString, Name + '\0');
  }
  return Names;
}

void nameDeviceVirtualTables(Module &Code, DeviceJob &Device) {
  StringMap<GlobalVariable *> Pointers;
  for (GlobalVariable &Pointer : Code.globals())
    if (isVirtualTableName(Pointer.getName()))
      Pointers[finalTableName(Pointer.getName(), Device.Host.UnitHash)] =
          &Pointer;
  for (const OffloadKey &Key : Device.Host.Keys) {
    const std::string &Name = Key.Name.Parent;
    if (!Key.IsVariable || !isVirtualTableName(Name))
      continue;
    auto Found = Pointers.find(Name);
    if (Found == Pointers.end()) {
      Device.Report.warn(HostOnlyVariableWarning,
                         "only the host maps an object with the virtual "
                         "table '" +
                             tableIn(Name) +
                             "', so the runtime will miss that table; let the "
                             "device compile see the directive");
      continue;
    }
    Found->second->setName(Name);
    // A device link may take two archive members that have one salt.
    Found->second->setLinkage(GlobalValue::WeakAnyLinkage);
    Pointers.erase(Found);
  }
  // Nothing refers to the rest, and no entry will ask for them.
  for (auto &Unasked : Pointers)
    Unasked.second->eraseFromParent();
}

} // namespace ompnames
