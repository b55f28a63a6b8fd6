//===- Findings.cpp - What a check reports --------------------------------===//

#include "verify/Findings.h"
#include "object/format/Mangling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

ArrayRef<Item> Context::itemsOf(const HostFile &File) {
  return Catalogs.try_emplace(&File, HostFiles{&File}).first->second.items();
}

const DeviceShare &Context::shareOf(const HostFile &File) {
  auto [Slot, IsNew] = Shares.try_emplace(&File);
  if (!IsNew)
    return Slot->second;
  ReadGuard Guard(File.Bytes.size());
  Slot->second = readDeviceShare(File, Guard);
  Slot->second.MayHaveMore |= errorToBool(Guard.error());
  return Slot->second;
}

const std::optional<Reached> &Context::usesOf(const HostFile &File,
                                              const Table &Owner) {
  if (auto Found = UsesOfTables.find(&Owner); Found != UsesOfTables.end())
    return Found->second;
  std::vector<const Item *> Entries;
  copy_if(make_pointer_range(itemsOf(File)), std::back_inserter(Entries),
          [&](const Item *Entry) { return Entry->Owner == &Owner; });
  return UsesOfTables[&Owner] = usesOf(File).allReachedFrom(Entries);
}

const Item *Context::find(const HostFile &File, StringRef Name) {
  auto [Slot, IsNew] = Items.try_emplace(&File);
  if (IsNew)
    for (const Item &Each : itemsOf(File))
      Slot->second.try_emplace(Each.Host->Name, &Each);
  return Slot->second.lookup(Name);
}

/// Link-time optimisation numbers the local functions whose names meet.
static StringRef nameInItsUnit(const Symbol &Linked) {
  auto [Name, Suffix] = Linked.Name.split('.');
  Suffix.consume_front("llvm.");
  return Linked.IsFunction && !Name.empty() && all_of(Suffix, isDigit)
             ? Name
             : Linked.Name;
}

ArrayRef<const Symbol *> Context::definitions(const HostFile &File,
                                              StringRef Name) {
  auto [Slot, IsNew] = Symbols.try_emplace(&File);
  if (IsNew)
    for (const Symbol &Each : File.Symbols)
      if (Each.isDefined() && !Each.Name.empty())
        Slot->second[File.IsLinked ? nameInItsUnit(Each) : Each.Name].push_back(
            &Each);
  auto Found = Slot->second.find(Name);
  return Found == Slot->second.end() ? ArrayRef<const Symbol *>()
                                     : Found->second;
}

Linkage Context::linkageOf(const HostFile &File, StringRef Name) {
  ArrayRef<const Symbol *> All = definitions(File, Name);
  return All.empty() ? Linkage::Undefined : All.back()->Link;
}

void Context::learnManglings(ArrayRef<StringRef> Names) {
  std::vector<StringRef> New;
  for (StringRef Name : Names)
    if (Internal.try_emplace(Name).second)
      New.push_back(Name);
  std::vector<bool> Answers = findInternalManglings(New);
  for (size_t Index = 0; Index != New.size(); ++Index)
    Internal[New[Index]] = Answers[Index];
}

bool Context::hasInternalMangling(StringRef Name) {
  learnManglings(Name);
  return Internal[Name];
}

std::string describe(const Item &Each) {
  std::string Text = (spell(Each.Host->Kind) + " " + Each.Host->Name).str();
  if (Each.isFortran())
    return Text + " (" + demangleProcedure(Each.Parent) + " at " + Each.site() +
           ")";
  return Each.trace() ? Text + " (" + Each.site() + ")" : Text;
}

StringRef remedyFor(const Item &Each, StringRef WithPlugin,
                    StringRef Otherwise) {
  return Each.Named == Namer::None || Each.Named == Namer::Plugin ? Otherwise
                                                                  : WithPlugin;
}

} // namespace ompnames::verify
