//===- Ties.cpp - Find the objects that a linked file was made from -------===//

#include "verify/Ties.h"

using namespace llvm;

namespace ompnames::verify {

void Ties::offer(const HostFile &Object) {
  if (Object.IsLinked || !Object.offloads() ||
      !Distinct.insert(Object.Bytes).second)
    return;
  for (const Item &Listed : Audit.itemsOf(Object))
    if (!Object.Elf.isObject())
      ++InLtoObjects[Listed.Host->Name];
    else if (!Listed.Images.empty())
      ByKernel[Listed.Host->Name].push_back(&Object);
}

/// Those of which the linker can't have kept another unit's copy; a strong one
/// first, which is quickest to rule out.
const std::vector<Ties::Function> &Ties::functionsOf(const HostFile &Object) {
  auto [Slot, IsNew] = Functions.try_emplace(&Object);
  if (!IsNew)
    return Slot->second;
  ReadGuard Guard(Object.Bytes.size());
  std::map<unsigned, std::set<uint64_t>> Relocated;
  for (const Symbol &Named : Object.Symbols) {
    const ElfFile::Section &Home = Object.Elf.sections()[Named.Section];
    if (!Named.IsFunction || !Named.Size || Named.Link == Linkage::Weak ||
        (Home.Header->sh_flags & ELF::SHF_GROUP))
      continue;
    auto [Places, IsUnread] = Relocated.try_emplace(Named.Section);
    if (IsUnread)
      for (const Relocation &Pointer : Object.Elf.relocationsOf(Home, Guard))
        Places->second.insert(Home.Address + Pointer.Offset);

    // A linker may also rewrite the instruction before a relocation.
    constexpr size_t Before = 3, Width = 4;
    StringRef Bytes = Object.Elf.bytesAt(Named).take_front(Named.Size);
    Function &Added = Slot->second.emplace_back(Function{&Named, {}});
    size_t Start = 0;
    for (auto At = Places->second.lower_bound(Named.Address);
         At != Places->second.end() && Named.contains(*At) && Guard.charge(1);
         ++At) {
      size_t Offset = *At - Named.Address;
      Added.Runs.emplace_back(
          Start, Bytes.slice(Start, Offset - std::min(Offset, Before)));
      Start = Offset + Width;
    }
    Added.Runs.emplace_back(Start, Bytes.substr(Start));
    if (Named.Link == Linkage::Strong)
      std::swap(Added, Slot->second.front());
  }
  return Slot->second;
}

bool Ties::isIn(const HostFile &Object, const HostFile &Linked) {
  auto StartsWith = [](StringRef Code, const Function &Wanted) {
    return all_of(Wanted.Runs, [&](const auto &Run) {
      return hasPrefix(Code.substr(Run.first), Run.second);
    });
  };
  const ElfFile::Section *Text = Linked.Elf.findSection(".text");
  bool IsStripped = Linked.Elf.isStripped();
  auto Search = [&](const Function &Wanted) {
    auto [Offset, Run] =
        *std::max_element(Wanted.Runs.begin(), Wanted.Runs.end(),
                          [](const auto &Left, const auto &Right) {
                            return Left.second.size() < Right.second.size();
                          });
    StringRef Machine =
        Text && Searches.charge(Text->Contents.size()) ? Text->Contents : "";
    for (size_t At = Offset; (At = Machine.find(Run, At)) != StringRef::npos &&
                             Searches.charge(Wanted.Named->Size);
         ++At)
      if (StartsWith(Machine.substr(At - Offset), Wanted))
        return true;
    return false;
  };

  const std::vector<Function> &InObject = functionsOf(Object);
  bool HasAny = false;
  for (const Function &Compiled : InObject) {
    ArrayRef<const Symbol *> Namesakes =
        Audit.definitions(Linked, Compiled.Named->Name);
    // --gc-sections may have dropped one that has a section of its own.
    if (!IsStripped && Namesakes.empty() &&
        Object.Elf.sections()[Compiled.Named->Section].Name != ".text")
      continue;
    if (IsStripped ? !Search(Compiled)
                   : none_of(Namesakes, [&](const Symbol *Other) {
                       return StartsWith(Linked.Elf.bytesAt(*Other), Compiled);
                     }))
      return false;
    HasAny |= Compiled.Named->Link == InObject.front().Named->Link;
  }
  return HasAny;
}

/// Without symbols, objects with the same machine code can't be told apart.
/// Keeps one of each, and fails if their device code differs.
bool Ties::dropLookAlikes(HostFiles &Units) {
  std::map<size_t, StringRef> DeviceCode;
  bool Agree = true;
  erase_if(Units, [&](const HostFile *Object) {
    hash_code Host(0);
    for (const Function &Each : functionsOf(*Object))
      for (const auto &Run : Each.Runs)
        Host = hash_combine(Host, Run);
    auto [Slot, IsNew] = DeviceCode.emplace(Host, Object->Images.front().Bytes);
    Agree &= Slot->second == Object->Images.front().Bytes;
    return !IsNew;
  });
  return Agree;
}

HostFiles Ties::unitsOf(const Item &Kernel) {
  if (std::exchange(Current, Kernel.File) != Kernel.File) {
    Answers.clear();
    constexpr unsigned SearchesPerGuard = 32;
    Searches = ReadGuard(Current->Bytes.size() * SearchesPerGuard);
  }
  // Programs times objects would be quadratic.
  constexpr size_t Many = 256;
  const HostFiles &Offered = ByKernel[Kernel.Host->Name];
  if (Offered.size() > Many && ++TimesAsked[Kernel.Host->Name] > Many)
    return {};
  HostFiles Units;
  for (const HostFile *Object : Offered) {
    auto [Slot, IsNew] = Answers.try_emplace(Object);
    if (IsNew)
      Slot->second = isIn(*Object, *Current);
    if (Slot->second)
      Units.push_back(Object);
  }
  if (Units.size() > Kernel.Repeats && !dropLookAlikes(Units))
    return {};

  DenseSet<StringRef> Strong;
  size_t Repeats = 0;
  for (const HostFile *Object : Units) {
    Repeats += Audit.find(*Object, Kernel.Host->Name)->Repeats;
    if (Repeats > Kernel.Repeats ||
        any_of(functionsOf(*Object), [&](const Function &Each) {
          return Each.Named->Link == Linkage::Strong &&
                 !Strong.insert(Each.Named->Name).second;
        }))
      return {};
  }
  return Units;
}

} // namespace ompnames::verify
