//===- Findings.cpp - What a check reports --------------------------------===//

#include "verify/Findings.h"
#include "object/format/Isolation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

using namespace llvm;

namespace ompnames::verify {

/// A static name has an L before its length, as in _ZL5scalei. So has the
/// literal in _Z1fIL5Color1EEvv, and _Z6L2normv just looks like it. Only the
/// marker can be taken out without changing what the demangler prints.
static void addWithoutEachMarker(StringRef Name,
                                 std::vector<std::string> &Spellings) {
  constexpr size_t MaxCandidates = 32;
  size_t First = Spellings.size();
  for (size_t At = 0; At + 1 < Name.size(); ++At)
    if (Name[At] == 'L' && isDigit(Name[At + 1]) &&
        Spellings.size() - First < MaxCandidates)
      Spellings.push_back((Name.take_front(At) + Name.substr(At + 1)).str());
  if (Spellings.size() != First)
    Spellings.push_back(Name.str());
}

/// For each C++ symbol, whether it or a template argument in it is private to
/// its unit. For a function that was inlined away, the name is all there is.
static std::vector<bool> findInternalManglings(ArrayRef<StringRef> Names) {
  std::vector<std::string> Spellings;
  std::vector<size_t> Starts;
  for (StringRef Name : Names) {
    Starts.push_back(Spellings.size());
    addWithoutEachMarker(Name, Spellings);
  }
  Starts.push_back(Spellings.size());
  Spellings = demangleAll(std::move(Spellings));

  std::vector<bool> Internal;
  for (size_t Index = 0; Index != Names.size(); ++Index) {
    auto Variants = ArrayRef<std::string>(Spellings).slice(
        Starts[Index], Starts[Index + 1] - Starts[Index]);
    // An anonymous namespace, or Clang's name for a lambda or unnamed type that
    // no other unit can refer to.
    Internal.push_back(
        Names[Index].contains("_GLOBAL__N_") || Names[Index].contains("$_") ||
        (!Variants.empty() && count(Variants, Variants.back()) > 1));
  }
  return Internal;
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

std::string describe(const Item &Listed) {
  std::string Text = (spell(Listed.Host->Kind) + " " + Listed.Host->Name).str();
  if (Listed.isFortran())
    return Text + " (" + demangleProcedure(Listed.Parent) + " at " +
           Listed.site() + ")";
  return Listed.trace() ? Text + " (" + Listed.site() + ")" : Text;
}

StringRef remedyFor(const Item &Each, StringRef WithPlugin,
                    StringRef Otherwise) {
  return Each.Named == Namer::None || Each.Named == Namer::Plugin ? Otherwise
                                                                  : WithPlugin;
}

} // namespace ompnames::verify
