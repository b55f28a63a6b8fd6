//===- LayoutCheck.cpp - Compare what a kernel relies on ------------------===//
//
// The sides may spell the same bytes differently:
//
//   double _Complex z;                      // on the host
//   struct { double re, im; } z;            // on the device
//
// Flattening is done only where the sides differ, as a chain of bases would
// make it quadratic.
//
//===----------------------------------------------------------------------===//

#include "layouts/LayoutCheck.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <deque>

namespace ompnames {

using Difference = std::optional<LayoutDifference>;

/// With those of its bases and anonymous structs, at their offsets in \p
/// Record.
static std::vector<FlatMember> flatMembersOf(const Layouts &Side,
                                             unsigned Record) {
  std::vector<FlatMember> Fields, Parts(1);
  Parts.front().Shape = Record;
  for (size_t I = 0; I < Parts.size(); ++I)
    for (const Member &Inner : Side.Shapes[Parts[I].Shape].Members) {
      FlatMember Moved = {Inner, Parts[I].Base};
      Moved.BitOffset += Parts[I].BitOffset;
      if (Inner.Is != Member::Field && !Inner.Name.empty())
        Moved.Base = hashOf(Moved.Base, Inner.Name);
      if (Inner.Is != Member::VirtualBase || I == 0)
        (Inner.Is == Member::Field ? Fields : Parts)
            .push_back(std::move(Moved));
    }
  return Fields;
}

/// A number or a pointer within an object.
struct Leaf {
  uint64_t BitOffset;
  unsigned BitWidth;
  unsigned Shape;
};

/// In the order of their offsets. Nothing, if \p Object has too many parts.
static std::optional<std::vector<Leaf>> leavesOf(const Layouts &Side,
                                                 unsigned Object) {
  constexpr size_t MaxParts = 4096;
  std::vector<Leaf> Leaves, Parts = {{0, 0, Object}};
  for (size_t I = 0; I < Parts.size(); ++I) {
    Leaf Part = Parts[I];
    const Shape &Type = Side.Shapes[Part.Shape];
    if (Type.Is == Shape::Record) {
      for (const FlatMember &Field : flatMembersOf(Side, Part.Shape))
        Parts.push_back(
            {Part.BitOffset + Field.BitOffset, Field.BitWidth, Field.Shape});
    } else if (Type.Is == Shape::Array) {
      uint64_t Step = Side.Shapes[Type.Element].Size;
      for (uint64_t At = 0; Step && At < Type.Size && Parts.size() <= MaxParts;
           At += Step)
        Parts.push_back({Part.BitOffset + 8 * At, 0, Type.Element});
    } else {
      Leaves.push_back(Part);
    }
    if (Parts.size() > MaxParts)
      return std::nullopt;
  }
  llvm::stable_sort(Leaves, [](const Leaf &Left, const Leaf &Right) {
    return Left.BitOffset < Right.BitOffset;
  });
  return Leaves;
}

class LayoutCheck::Walk {
public:
  Walk(LayoutCheck &Check, const Reliance &Used) : Check(Check), Used(Used) {}

  Difference run(ShapePair Root, bool NeedsSize) {
    if (!agree(Root, NeedsSize))
      return {{LayoutDifference::Placement, Root}};
    // Breadth first, so that the difference nearest to the root is reported.
    for (; !Waiting.empty(); Waiting.pop_front())
      if (Difference Found = compareMembers(Waiting.front()))
        return Found;
    if (BadCast)
      return {{LayoutDifference::Placement, *BadCast}};
    for (ShapePair Records : Sized)
      if (onHost(Records).Size != onDevice(Records).Size)
        return differenceInSize(Records);
    return std::nullopt;
  }

private:
  const Shape &onHost(ShapePair Pair) { return Check.Host.Shapes[Pair.first]; }
  const Shape &onDevice(ShapePair Pair) {
    return Check.Device.Shapes[Pair.second];
  }

  static bool isAggregate(const Shape &Type) {
    return Type.Is == Shape::Record || Type.Is == Shape::Array;
  }

  void followCasts(const Shape &From) {
    bool IsBytes = From.Is == Shape::Opaque ||
                   (From.Is == Shape::Integer && From.Size == 1);
    const void *Handle = IsBytes ? nullptr : From.Handle;
    if (!CastFrom.insert(Handle).second)
      return;
    if (auto Targets = Used.Casts.find(Handle); Targets != Used.Casts.end())
      for (ShapePair Target : Targets->second)
        if (!agree(Target, false))
          BadCast = Target;
  }

  /// If a record is no more than its one member, as std::array is, that.
  static unsigned unwrapped(const Layouts &Side, unsigned Index) {
    for (const Shape *Type = &Side.Shapes[Index];
         Type->Is == Shape::Record && Type->Members.size() == 1 &&
         !Type->Members[0].BitWidth &&
         Side.Shapes[Type->Members[0].Shape].Size == Type->Size;
         Type = &Side.Shapes[Index])
      Index = Type->Members[0].Shape;
    return Index;
  }

  /// For two spellings of an object whose members can't be paired.
  bool haveSameLeaves(ShapePair Pair) {
    if (onHost(Pair).Size != onDevice(Pair).Size ||
        !(isAggregate(onHost(Pair)) || isAggregate(onDevice(Pair))))
      return false;
    // A leaf may point back to the object.
    if (auto [Earlier, IsNew] = SameLeaves.try_emplace(Pair, true); !IsNew)
      return Earlier->second;
    auto Host = leavesOf(Check.Host, Pair.first);
    auto Device = leavesOf(Check.Device, Pair.second);
    bool AreSame =
        Host && Device &&
        std::equal(Host->begin(), Host->end(), Device->begin(), Device->end(),
                   [&](const Leaf &One, const Leaf &Other) {
                     return One.BitOffset == Other.BitOffset &&
                            One.BitWidth == Other.BitWidth &&
                            agree({One.Shape, Other.Shape}, false);
                   });
    return SameLeaves[Pair] = AreSame;
  }

  /// Follows pointers and arrays to their end, and queues a record there.
  bool agree(ShapePair Pair, bool NeedsSize) {
    for (bool HasAddress = false;; HasAddress = true) {
      if (onHost(Pair).Is != onDevice(Pair).Is)
        Pair = {unwrapped(Check.Host, Pair.first),
                unwrapped(Check.Device, Pair.second)};
      const Shape &Host = onHost(Pair), &Device = onDevice(Pair);
      // A lone number leads to another type only if it could hold an address.
      if (HasAddress || Device.Size >= sizeof(void *) || isAggregate(Device))
        followCasts(Device);
      if (Host.Is == Shape::Opaque || Device.Is == Shape::Opaque)
        return true;
      // A device's address may be only a number on the host.
      if (Host.Is == Shape::Integer && Device.Is == Shape::Pointer)
        return Host.Size == Device.Size;
      if (Host.Is != Device.Is)
        return haveSameLeaves(Pair);
      if (Host.Is == Shape::Record || Host.Is == Shape::Function) {
        queue(Pair, NeedsSize);
        return true;
      }
      if (Host.Is == Shape::Array) {
        const Shape &One = Check.Host.Shapes[Host.Element];
        const Shape &Other = Check.Device.Shapes[Device.Element];
        // The lengths, multiplied alike.
        uint64_t OnHost = Host.Size * Other.Size,
                 OnDevice = Device.Size * One.Size;
        if (OnHost && OnDevice && OnHost != OnDevice)
          return One.Is != Other.Is && haveSameLeaves(Pair);
        NeedsSize |= Device.Size != Other.Size;
      } else if (Host.Size != Device.Size || (Host.Detail && Device.Detail &&
                                              Host.Detail != Device.Detail)) {
        return false;
      } else if (Host.Is == Shape::Pointer) {
        NeedsSize = false;
      } else {
        return true;
      }
      Pair = {Host.Element, Device.Element};
    }
  }

  void queue(ShapePair Records, bool NeedsSize) {
    if (NeedsSize || Used.Sizes.contains(onDevice(Records).Handle))
      Sized.push_back(Records);
    if (Seen.insert(Records).second)
      Waiting.push_back(Records);
  }

  /// As with std::complex and a struct of two numbers. Two closures that
  /// capture other variables are not.
  static bool areUnrelated(const Pairing &Members) {
    for (auto [Part, Partner] : llvm::zip(Members.OnDevice, Members.Partners))
      if (Part.Variable.InScope || (Partner && Partner->Name == Part.Name))
        return false;
    return true;
  }

  Difference compareMembers(ShapePair Records) {
    const Shape &Device = onDevice(Records);
    const Pairing &Members = Check.membersOf(Records);
    if (areUnrelated(Members) && haveSameLeaves(Records))
      return std::nullopt;
    bool IsWhole = Device.Is == Shape::Function ||
                   Used.Wholes.contains(Device.Handle) ||
                   InWhole.contains(Records);
    for (auto [Part, Partner] : llvm::zip(Members.OnDevice, Members.Partners)) {
      if (!IsWhole && !Used.Members.contains(Part.Handle))
        continue;
      if (Partner && IsWhole && Device.Is == Shape::Record)
        takeWhole({Partner->Shape, Part.Shape});
      if (!Partner || Partner->BitOffset != Part.BitOffset ||
          Partner->BitWidth != Part.BitWidth ||
          !agree({Partner->Shape, Part.Shape}, false))
        return {{LayoutDifference::Placement, Records, Partner, &Part}};
    }
    return std::nullopt;
  }

  /// What holds for a record holds for those inside it.
  void takeWhole(ShapePair Types) {
    while (onHost(Types).Is == Shape::Array &&
           onDevice(Types).Is == Shape::Array)
      Types = {onHost(Types).Element, onDevice(Types).Element};
    if (InWhole.insert(Types).second)
      Seen.erase(Types);
  }

  LayoutDifference differenceInSize(ShapePair Records) {
    const Pairing &Members = Check.membersOf(Records);
    llvm::DenseSet<const Member *> Paired;
    for (auto [Part, Partner] : llvm::zip(Members.OnDevice, Members.Partners)) {
      if (!Partner || Partner->BitOffset != Part.BitOffset ||
          onHost({Partner->Shape, 0}).Size != onDevice({0, Part.Shape}).Size)
        return {LayoutDifference::RecordSize, Records, Partner, &Part};
      Paired.insert(Partner);
    }
    for (const Member &Part : Members.OnHost)
      if (!Paired.contains(&Part))
        return {LayoutDifference::RecordSize, Records, &Part};
    return {LayoutDifference::RecordSize, Records};
  }

  LayoutCheck &Check;
  const Reliance &Used;
  llvm::DenseSet<ShapePair> Seen;
  llvm::DenseMap<ShapePair, bool> SameLeaves;
  std::deque<ShapePair> Waiting;
  std::vector<ShapePair> Sized;
  std::optional<ShapePair> BadCast;
  llvm::DenseSet<ShapePair> InWhole;
  llvm::DenseSet<const void *> CastFrom;
};

LayoutCheck::LayoutCheck(const Layouts &Host, const Layouts &Device)
    : Host(Host), Device(Device), HostVariables(Host.VariablesInScope.begin(),
                                                Host.VariablesInScope.end()) {}

static bool areAlike(const Member &Host, const Member &Device) {
  return Host.Is == Device.Is && Host.Name == Device.Name &&
         Host.BitOffset == Device.BitOffset &&
         Host.BitWidth == Device.BitWidth &&
         Host.Variable.Origin == Device.Variable.Origin;
}

bool LayoutCheck::mayDiffer(ShapePair Root) {
  if (Unequal.contains(Root))
    return true;
  llvm::SmallSetVector<ShapePair, 8> Reached;
  auto Reach = [&](ShapePair Pair) {
    if (!Equal.contains(Pair))
      Reached.insert(Pair);
  };
  Reach(Root);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Shape &One = Host.Shapes[Reached[I].first];
    const Shape &Other = Device.Shapes[Reached[I].second];
    if (One.Is == Shape::Opaque || Other.Is == Shape::Opaque)
      continue;
    if (One.Is != Other.Is || One.Size != Other.Size ||
        One.Detail != Other.Detail ||
        !std::equal(One.Members.begin(), One.Members.end(),
                    Other.Members.begin(), Other.Members.end(), areAlike))
      return Unequal.insert(Root).second;
    Reach({One.Element, Other.Element});
    for (auto [Partner, Part] : llvm::zip(One.Members, Other.Members))
      Reach({Partner.Shape, Part.Shape});
  }
  Equal.insert(Reached.begin(), Reached.end());
  return false;
}

/// Looks at the members in turn, up to the first that has another place or
/// size.
void LayoutCheck::findAlignedMember(LayoutDifference &Found) {
  const Pairing &Members = membersOf(Found.Where);
  for (auto [Part, Partner] : llvm::zip(Members.OnDevice, Members.Partners)) {
    if (!Partner) {
      Found.Aligned = {};
      return;
    }
    const Shape &Type = Device.Shapes[Part.Shape];
    bool HasOneSize = Host.Shapes[Partner->Shape].Size == Type.Size;
    if (Partner->Alignment != Part.Alignment &&
        (HasOneSize || Type.Is == Shape::Record))
      Found.Aligned = {Partner, &Part};
    else if (!HasOneSize || Partner->BitOffset != Part.BitOffset)
      Found.Aligned = {};
    if (!HasOneSize || Partner->BitOffset != Part.BitOffset)
      return;
  }
  // No member has moved, so only padding at the end can be alignment's work.
  if (Found.Is != LayoutDifference::RecordSize ||
      Members.OnHost.size() != Members.OnDevice.size())
    Found.Aligned = {};
}

Difference LayoutCheck::find(ShapePair Root, const Reliance &Used,
                             bool NeedsSize) {
  Difference Found = Walk(*this, Used).run(Root, NeedsSize);
  if (Found && (Found->OnDevice || Found->Is == LayoutDifference::RecordSize))
    findAlignedMember(*Found);
  return Found;
}

std::pair<const Member *, const Member *>
LayoutCheck::partnersOf(ShapePair Records, const void *Handle) {
  if (Host.Shapes[Records.first].Is != Shape::Record ||
      Device.Shapes[Records.second].Is != Shape::Record)
    return {};
  const Pairing &Members = membersOf(Records);
  // Two bases of one type have members with one handle.
  auto IsWanted = [&](const Member &Part) { return Part.Handle == Handle; };
  if (llvm::count_if(Members.OnDevice, IsWanted) != 1)
    return {};
  auto Part = llvm::find_if(Members.OnDevice, IsWanted);
  return {Members.Partners[Part - Members.OnDevice.begin()], &*Part};
}

bool LayoutCheck::isRenamed(const VariableId &OnHost,
                            const VariableId &OnDevice) {
  if (OnHost.Origin && OnHost.Origin == OnDevice.Origin)
    return true;
  for (; DeviceVariablesRead < Device.VariablesInScope.size();
       ++DeviceVariablesRead)
    DeviceVariables.insert(Device.VariablesInScope[DeviceVariablesRead]);
  return !DeviceVariables.count(OnHost.InScope) &&
         !HostVariables.count(OnDevice.InScope);
}

/// By the text that declares them, then by base and name, by name, and by
/// offset.
const LayoutCheck::Pairing &LayoutCheck::membersOf(ShapePair Records) {
  auto [Slot, IsNew] = Pairings.try_emplace(Records);
  Pairing &Members = Slot->second;
  if (!IsNew)
    return Members;
  Members.OnHost = flatMembersOf(Host, Records.first);
  Members.OnDevice = flatMembersOf(Device, Records.second);
  Members.Partners.resize(Members.OnDevice.size());
  llvm::DenseSet<const Member *> Taken;
  auto PairBy = [&](auto KeyOf, auto Accept) {
    std::multimap<decltype(KeyOf(FlatMember())), const Member *> Free;
    for (const FlatMember &Part : Members.OnHost)
      if (!Taken.contains(&Part))
        Free.emplace(KeyOf(Part), &Part);
    for (auto [Part, Partner] : llvm::zip(Members.OnDevice, Members.Partners)) {
      auto Next = Free.lower_bound(KeyOf(Part));
      if (Partner || Next == Free.end() || Next->first != KeyOf(Part) ||
          !Accept(*Next->second, Part))
        continue;
      Taken.insert(Partner = Next->second);
      Free.erase(Next);
    }
  };
  PairBy([](const Member &Part) { return Part.Variable.Origin; },
         [](const Member &Part, const Member &) {
           return Part.Variable.Origin != 0;
         });
  auto Always = [](const Member &, const Member &) { return true; };
  auto NameOf = [](const Member &Part) { return llvm::StringRef(Part.Name); };
  PairBy(
      [&](const FlatMember &Part) {
        return std::pair(Part.Base, NameOf(Part));
      },
      Always);
  PairBy(NameOf, Always);
  PairBy([](const Member &Part) { return Part.BitOffset; },
         [&](const Member &OnHost, const Member &OnDevice) {
           return isRenamed(OnHost.Variable, OnDevice.Variable);
         });
  return Members;
}

} // namespace ompnames
