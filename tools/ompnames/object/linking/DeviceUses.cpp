//===- DeviceUses.cpp - What kernels use, as their manifests say ----------===//

#include "object/linking/DeviceUses.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace ompnames::object {

bool hasFacts(const HostFile &File) {
  return any_of(File.Manifests,
                [](const Manifest &Unit) { return Unit.Facts.has_value(); });
}

StringRef rootOf(const Item &Entry) {
  return Entry.Index ? Entry.Host->Name : StringRef(Entry.Parent);
}

Access reconcile(const Reached &Recorded, StringRef Variable, Access InImage) {
  Access OnHost =
      Recorded.count(Variable) ? Recorded.lookup(Variable) : Access::Escapes;
  auto [Least, Most] = std::minmax(OnHost, InImage);
  if (Least != Access::Read)
    return Most;
  return std::min(Most, Access::Escapes);
}

/// Strong before weak, and weak before a mere declaration.
static unsigned rankOf(const CodeSymbol *Symbol) {
  return !Symbol                                   ? 0
         : Symbol->Flags & CodeSymbol::IsUndefined ? 1
         : Symbol->Flags & CodeSymbol::IsWeak      ? 2
                                                   : 3;
}

DeviceUses::DeviceUses(HostFiles Given) : Files(std::move(Given)) {
  for (const HostFile *File : Files)
    for (const Manifest &Unit : File->Manifests) {
      if (!Unit.Facts)
        continue;
      for (const CodeSymbol &Symbol : Unit.Facts->Code) {
        if (Symbol.Name.empty())
          continue;
        Named &Merged = ByName[Symbol.Name];
        Merged.Flags |= Symbol.Flags;
        if (rankOf(&Symbol) > rankOf(Merged.Definition.second))
          Merged.Definition = {&*Unit.Facts, &Symbol};
      }
    }
}

bool DeviceUses::describes(StringRef Name) const {
  const CodeSymbol *Symbol = ByName.lookup(Name).Definition.second;
  return Symbol && !(Symbol->Flags & CodeSymbol::IsUndefined);
}

bool DeviceUses::isOnlyWeak(StringRef Name) const {
  return describes(Name) &&
         ByName.lookup(Name).Definition.second->Flags & CodeSymbol::IsWeak;
}

Reached DeviceUses::reachedFrom(ArrayRef<StringRef> Roots) const {
  SetVector<Place> Visited;
  for (StringRef Name : Roots)
    if (describes(Name))
      Visited.insert(ByName.lookup(Name).Definition);
  Reached Reach;
  for (size_t Next = 0; Next != Visited.size(); ++Next) {
    auto [Unit, User] = Visited[Next];
    for (auto [Index, Done] : User->Uses) {
      const CodeSymbol &Used = Unit->Code[Index];
      if (Used.Name.empty()) {
        Visited.insert({Unit, &Used});
        continue;
      }
      Reach[Used.Name] = std::max(Reach.lookup(Used.Name), Done);
      Visited.insert(ByName.lookup(Used.Name).Definition);
    }
  }
  return Reach;
}

std::optional<Reached>
DeviceUses::allReachedFrom(ArrayRef<const Item *> Entries) const {
  std::vector<StringRef> Roots;
  for (const Item *Entry : Entries)
    if (!describes(Roots.emplace_back(rootOf(*Entry))) && Entry->Index)
      return std::nullopt;
  Reached Closure = reachedFrom(Roots);
  for (const HostFile *File : Files)
    for (const Symbol &Code : File->Symbols)
      if (Code.IsFunction && Code.isDefined() && Closure.count(Code.Name) &&
          !describes(Code.Name))
        return std::nullopt;
  return Closure;
}

} // namespace ompnames::object
