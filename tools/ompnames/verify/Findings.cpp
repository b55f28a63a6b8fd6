//===- Findings.cpp - What a check reports --------------------------------===//

#include "verify/Findings.h"
#include "object/format/Isolation.h"
#include "ompnames/FlangNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

void Context::report(const Part &File, Weight As, Id Kind, const Twine &Message,
                     const Twine &Remedy, StringRef Entry) {
  Found.push_back({As.Level, Kind, File.Path, File.Name,
                   demangleFortranIn(Message.str()), Remedy.str(), Entry.str(),
                   As.Gap.str()});
}

void Context::report(const Item &Listed, Weight As, Id Kind, const Twine &Rest,
                     const Twine &Remedy) {
  report(*Listed.File, As, Kind, describe(Listed) + Rest, Remedy,
         Listed.Host->Name);
}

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

bool Context::hasKernelIn(const HostFile &File, StringRef Parent) {
  auto [Slot, IsNew] = Parents.try_emplace(&File);
  if (IsNew)
    for (const Item &Kernel : clangKernelsOf(File))
      Slot->second.insert(Kernel.Parent);
  return Slot->second.count(Parent);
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

/// A static name has an L before its length, as in _ZL5scalei. So has the
/// literal in _Z1fIL5Color1EEvv, and _Z6L2normv just looks like it. Only the
/// marker can be taken out without changing what the demangler prints.
/// Returns how many spellings it has added.
static size_t addWithoutEachMarker(StringRef Name,
                                   std::vector<std::string> &Spellings) {
  constexpr size_t MaxCandidates = 32;
  size_t First = Spellings.size();
  for (size_t At = 0; At + 1 < Name.size(); ++At)
    if (Name[At] == 'L' && isDigit(Name[At + 1]) &&
        Spellings.size() - First < MaxCandidates)
      Spellings.push_back((Name.take_front(At) + Name.substr(At + 1)).str());
  if (Spellings.size() != First)
    Spellings.push_back(Name.str());
  return Spellings.size() - First;
}

// A private template argument counts too. For a function that was inlined away,
// the name is all there is.
void Context::learnManglings(ArrayRef<StringRef> Names) {
  std::vector<std::string> Spellings;
  std::vector<std::pair<StringRef, size_t>> Counts;
  for (StringRef Name : Names)
    if (Internal.try_emplace(Name).second)
      Counts.emplace_back(Name, addWithoutEachMarker(Name, Spellings));
  Spellings = demangleAll(std::move(Spellings));

  ArrayRef<std::string> Rest = Spellings;
  for (auto [Name, Count] : Counts) {
    ArrayRef<std::string> Variants = Rest.take_front(Count);
    Rest = Rest.drop_front(Count);
    // An anonymous namespace, or Clang's name for a lambda or unnamed type that
    // no other unit can refer to.
    Internal[Name] = Name.contains("_GLOBAL__N_") || Name.contains("$_") ||
                     (Count && count(Variants, Variants.back()) > 1);
  }
}

bool Context::hasInternalMangling(StringRef Name) {
  learnManglings(Name);
  return Internal[Name];
}

std::string describe(const Item &Listed) {
  std::string Text = (spell(Listed.Host->Kind) + " " + Listed.Host->Name).str();
  if (Listed.isFortran())
    return Text + " (" + demangleProcedure(Listed.Parent) + " at " +
           Listed.site() + ")";
  return Listed.trace() ? Text + " (" + Listed.site() + ")" : Text;
}

StringRef remedyFor(const Item &Listed, StringRef WithPlugin,
                    StringRef Otherwise) {
  return Listed.Named == Namer::None || Listed.Named == Namer::Plugin
             ? Otherwise
             : WithPlugin;
}

} // namespace ompnames::verify
