//===- OtherNames.cpp - The names from an inode that belong to no site ----===//

#include "naming/OtherNames.h"
#include "ir/Entries.h"
#include "ir/Rename.h"
#include "naming/Scheme.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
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

static void warnOfLeftover(Diagnostics &Report, StringRef Name) {
  Report.warn(InodeNameWarning,
              "'" + Name +
                  "' keeps a name that Clang made from an inode, which can "
                  "clash and differs between checkouts; move its declaration "
                  "into ordinary source");
}

/// The "<hex>_<hex>" of the first offload name in \p Text, if it has one.
static StringRef hashFieldsIn(StringRef Text) {
  size_t At = findText(Text, KernelPrefix);
  if (At == StringRef::npos)
    return "";
  StringRef Fields = Text.drop_front(At + KernelPrefix.size()).ltrim('_');
  StringRef Rest = Fields;
  for (int Field = 0; Field < 2; ++Field) {
    size_t Digits =
        find_if_not(Rest, [](char Next) { return isHexDigit(Next); }) -
        Rest.begin();
    Rest = Rest.drop_front(Digits);
    if (Digits == 0 || !Rest.consume_front("_"))
      return "";
  }
  return Fields.drop_back(Rest.size() + 1);
}

/// A string literal of the program's own may say anything.
static StringRef generatedText(const GlobalVariable &String) {
  const auto *Data = String.hasInitializer()
                         ? dyn_cast<ConstantDataArray>(String.getInitializer())
                         : nullptr;
  StringRef Name = String.getName();
  bool IsGenerated = Name.empty() || hasPrefix(Name, "__prof") ||
                     (hasPrefix(Name, ".") && !hasPrefix(Name, ".str"));
  return Data && Data->isString() && IsGenerated ? Data->getAsString() : "";
}

void warnOfLeftoverNames(const Module &Code, Diagnostics &Report,
                         ArrayRef<std::string> Expected) {
  StringSet<> Known;
  for (StringRef Name : Expected)
    Known.insert(hashFieldsIn(Name));
  auto Check = [&](StringRef Text) {
    StringRef Fields = hashFieldsIn(Text);
    if (!Fields.empty() && Known.insert(Fields).second)
      warnOfLeftover(
          Report,
          Text.substr(Text.find(KernelPrefix)).take_until([](char Next) {
            return Next == ';' || Next == '\0';
          }));
  };
  for (const GlobalValue &Symbol : Code.global_values())
    if (!Symbol.isDeclaration())
      Check(Symbol.getName());
  for (const GlobalVariable &String : Code.globals())
    Check(generatedText(String));
}

void warnOfLeftoverPointers(const Module &Code, Diagnostics &Report,
                            uint64_t UnitHash) {
  for (const GlobalVariable &Pointer : Code.globals()) {
    StringRef Stem = Pointer.getName();
    if (!Stem.consume_back(ReferencePointerSuffix) || !Pointer.hasInitializer())
      continue;
    const auto *Variable =
        dyn_cast<GlobalVariable>(Pointer.getInitializer()->stripPointerCasts());
    if (Variable && Variable->hasLocalLinkage() &&
        !Stem.consume_back(unitSuffix(UnitHash)))
      warnOfLeftover(Report, Pointer.getName());
  }
}

} // namespace ompnames
