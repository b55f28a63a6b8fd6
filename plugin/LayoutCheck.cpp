//===- LayoutCheck.cpp - Compare what a kernel relies on ------------------===//

#include "LayoutCheck.h"
#include "llvm/ADT/STLExtras.h"
#include <deque>
#include <map>

namespace ompnames {

using Difference = std::optional<LayoutDifference>;

class LayoutCheck::Walk {
public:
  /// Without \p Used, everything counts.
  Walk(LayoutCheck &Check, const Reliance *Used) : Check(Check), Used(Used) {}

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

  llvm::DenseSet<ShapePair> Seen;

private:
  const Shape &onHost(ShapePair Pair) { return Check.Host.Shapes[Pair.first]; }
  const Shape &onDevice(ShapePair Pair) {
    return Check.Device.Shapes[Pair.second];
  }

  void followCasts(const Shape &From) {
    bool IsBytes = From.Is == Shape::Opaque ||
                   (From.Is == Shape::Integer && From.Size == 1);
    const void *Handle = IsBytes ? nullptr : From.Handle;
    if (!Used || !CastFrom.insert(Handle).second)
      return;
    if (auto Targets = Used->Casts.find(Handle); Targets != Used->Casts.end())
      for (ShapePair Target : Targets->second)
        if (!agree(Target, false))
          BadCast = Target;
  }

  /// Follows pointers and arrays to their end, and queues a record there.
  bool agree(ShapePair Pair, bool NeedsSize, bool IsMember = false) {
    for (bool HasAddress = false;; IsMember = false) {
      const Shape &Host = onHost(Pair), &Device = onDevice(Pair);
      if (HasAddress || Device.Size > 1 || Device.Is == Shape::Record)
        followCasts(Device);
      if (Host.Is == Shape::Opaque || Device.Is == Shape::Opaque)
        return true;
      if (Host.Is != Device.Is)
        return false;
      if (Host.Is == Shape::Record || Host.Is == Shape::Function) {
        queue(Pair, NeedsSize);
        return true;
      }
      if (Host.Is == Shape::Array) {
        const Shape &One = Check.Host.Shapes[Host.Element];
        const Shape &Other = Check.Device.Shapes[Device.Element];
        // The device may know only the start of a member.
        uint64_t OnHost = Host.Size * Other.Size,
                 OnDevice = Device.Size * One.Size;
        if (OnHost && OnDevice &&
            (IsMember && Used ? OnHost < OnDevice : OnHost != OnDevice))
          return false;
        NeedsSize |= Device.Size != Other.Size;
        // Bytes in a record are nearly always text.
        HasAddress = !IsMember;
      } else if (Host.Size != Device.Size || (Host.Detail && Device.Detail &&
                                              Host.Detail != Device.Detail)) {
        return false;
      } else if (Host.Is == Shape::Pointer) {
        NeedsSize = false;
        HasAddress = true;
      } else {
        return true;
      }
      Pair = {Host.Element, Device.Element};
    }
  }

  void queue(ShapePair Records, bool NeedsSize) {
    if (!Used && Check.Equal.contains(Records))
      return;
    if (NeedsSize || !Used || Used->Sizes.contains(onDevice(Records).Handle))
      Sized.push_back(Records);
    if (Seen.insert(Records).second)
      Waiting.push_back(Records);
  }

  Difference compareMembers(ShapePair Records) {
    const Shape &Device = onDevice(Records);
    bool IsWhole = !Used || Device.Is == Shape::Function ||
                   Used->Wholes.contains(Device.Handle) ||
                   InWhole.contains(Records);
    for (auto [Part, Partner] :
         llvm::zip(Device.Members, Check.partnersIn(Records))) {
      if (!IsWhole && !Used->Members.contains(Part.Handle))
        continue;
      if (!Partner)
        return {{LayoutDifference::DeviceOnlyMember, Records, nullptr, &Part}};
      ShapePair Types = {Partner->Shape, Part.Shape};
      if (IsWhole && Used && Device.Is == Shape::Record)
        takeWhole(Types);
      if (Partner->BitOffset != Part.BitOffset ||
          Partner->BitWidth != Part.BitWidth ||
          !agree(Types, false, /*IsMember=*/true))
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
    const auto &Found = Check.partnersIn(Records);
    llvm::DenseSet<const Member *> Paired;
    for (auto [Part, Partner] : llvm::zip(onDevice(Records).Members, Found)) {
      if (!Partner || Partner->BitOffset != Part.BitOffset ||
          onHost({Partner->Shape, 0}).Size != onDevice({0, Part.Shape}).Size)
        return {LayoutDifference::RecordSize, Records, Partner, &Part};
      Paired.insert(Partner);
    }
    for (const Member &Part : onHost(Records).Members)
      if (!Paired.contains(&Part))
        return {LayoutDifference::RecordSize, Records, &Part};
    return {LayoutDifference::RecordSize, Records};
  }

  LayoutCheck &Check;
  const Reliance *Used;
  std::deque<ShapePair> Waiting;
  std::vector<ShapePair> Sized;
  std::optional<ShapePair> BadCast;
  llvm::DenseSet<ShapePair> InWhole;
  llvm::DenseSet<const void *> CastFrom;
};

LayoutCheck::LayoutCheck(const Layouts &Host, const Layouts &Device)
    : Host(Host), Device(Device), HostVariables(Host.VariablesInScope.begin(),
                                                Host.VariablesInScope.end()) {}

bool LayoutCheck::mayDiffer(ShapePair Root) {
  if (Unequal.contains(Root))
    return true;
  Walk Everything(*this, nullptr);
  if (Everything.run(Root, /*NeedsSize=*/true))
    return Unequal.insert(Root).second;
  Equal.insert(Everything.Seen.begin(), Everything.Seen.end());
  return false;
}

Difference LayoutCheck::find(ShapePair Root, const Reliance &Used,
                             bool NeedsSize) {
  return Walk(*this, &Used).run(Root, NeedsSize);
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
const std::vector<const Member *> &LayoutCheck::partnersIn(ShapePair Records) {
  auto [Known, IsNew] = Partners.try_emplace(Records);
  std::vector<const Member *> &Found = Known->second;
  if (!IsNew)
    return Found;
  const std::vector<Member> &Parts = Device.Shapes[Records.second].Members;
  Found.resize(Parts.size());
  llvm::DenseSet<const Member *> Taken;
  auto PairBy = [&](auto KeyOf, auto Accept) {
    std::multimap<decltype(KeyOf(Member())), const Member *> Free;
    for (const Member &Part : Host.Shapes[Records.first].Members)
      if (!Taken.contains(&Part))
        Free.emplace(KeyOf(Part), &Part);
    for (auto [Part, Partner] : llvm::zip(Parts, Found)) {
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
  PairBy(
      [](const Member &Part) {
        return std::pair(Part.Base, llvm::StringRef(Part.Name));
      },
      [](const Member &, const Member &) { return true; });
  PairBy([](const Member &Part) { return llvm::StringRef(Part.Name); },
         [](const Member &, const Member &) { return true; });
  PairBy([](const Member &Part) { return Part.BitOffset; },
         [&](const Member &OnHost, const Member &OnDevice) {
           return isRenamed(OnHost.Variable, OnDevice.Variable);
         });
  return Found;
}

} // namespace ompnames
