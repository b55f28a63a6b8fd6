//===- Link.cpp - Objects and archives, as a linker takes them ------------===//

#include "object/linking/Link.h"

using namespace llvm;

namespace ompnames::object {

static auto externalsOf(const HostFile &File) {
  return make_filter_range(File.Symbols, std::mem_fn(&Symbol::isExternal));
}

Link::Link(const HostFiles &Files, HostFiles Shared)
    : Shared(std::move(Shared)) {
  copy_if(Files, std::back_inserter(Offloading),
          std::mem_fn(&HostFile::offloads));
  if (any_of(Files, [](const HostFile *Each) {
        return Each->MemberName.empty() && Each->definesMain();
      }))
    leaveUnneededMembers(Files);
  copy_if(Files, std::back_inserter(Taken),
          [&](const HostFile *Each) { return takes(*Each); });
  for (const HostFile *File : Taken)
    for (const Symbol &Named : externalsOf(*File))
      if (Definition &Slot = Kept[Named.Name];
          !Slot.File ||
          (Named.Link == Linkage::Strong && Slot.Link != Linkage::Strong))
        Slot = {File, Named.Link};
}

void Link::leaveUnneededMembers(const HostFiles &Files) {
  DenseMap<StringRef, std::vector<size_t>> Offers;
  DenseSet<StringRef> Defined;
  std::vector<size_t> Queue;
  auto Take = [&](size_t Index) {
    Queue.push_back(Index);
    Left.erase(Files[Index]);
    for (const Symbol &Each : externalsOf(*Files[Index]))
      Defined.insert(Each.Name);
  };
  for (size_t Index = 0; Index != Files.size(); ++Index) {
    if (Files[Index]->MemberName.empty()) {
      Take(Index);
      continue;
    }
    Left.insert(Files[Index]);
    for (const Symbol &Each : externalsOf(*Files[Index]))
      Offers[Each.Name].push_back(Index);
  }
  for (size_t Next = 0; Next != Queue.size(); ++Next)
    for (const Symbol &Needed : Files[Queue[Next]]->Symbols) {
      auto Offer = Offers.find(Needed.Name);
      if (Needed.isDefined() || Needed.IsOptional ||
          Defined.count(Needed.Name) || Offer == Offers.end())
        continue;
      // GNU ld looks only at later archives, and lld at earlier ones too.
      auto Later = upper_bound(Offer->second, Queue[Next]);
      Take(Later == Offer->second.end() ? Offer->second.front() : *Later);
    }
}

} // namespace ompnames::object
