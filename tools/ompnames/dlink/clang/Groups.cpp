//===- Groups.cpp - Part a library into images that share no state --------===//

#include "dlink/clang/Groups.h"
#include "object/format/Isolation.h"
#include "object/linking/DeviceUses.h"
#include "ompnames/Devices.h"
#include "ompnames/FlangNames.h"
#include "ompnames/Hash.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::dlink {

namespace {

/// Members that must share an image, and why.
struct Bond {
  std::string Reason;
  std::vector<size_t> Members = {};
  /// The reason begins with it, in quotes.
  std::string Symbol = {};

  void add(size_t Member, StringRef For = "") {
    if (Members.empty() || Members.back() != Member)
      Members.push_back(Member);
    if (Symbol.empty())
      Symbol = For;
  }
};

struct TiedSet : Group {
  uint64_t Key = 0;
  /// How many of its members have device code that matters.
  size_t Weight = 0;
};

} // namespace

static bool beginsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Starts) {
  return any_of(Starts,
                [&](StringRef Start) { return hasPrefix(Name, Start); });
}

/// A unit without regions still has a module for the device.
static bool hasDeviceWork(const Member &Input) {
  return !Input.EntrySections.empty() ||
         any_of(Input.Share.Roles, [](const auto &Named) {
           return !hasPrefix(Named.first, "__") && Named.second != Role::Copies;
         });
}

/// Nothing if its code is known to use no function's address.
static std::optional<StringRef> functionPointerOf(const Member &Input) {
  for (const Table &Owner : Input.File.Tables)
    for (const Entry &Host : Owner.Entries)
      if (Host.Flags & (IsIndirect | IsVirtualTable))
        return Host.Name;
  for (const Manifest &Unit : Input.File.Manifests)
    if (Unit.Facts && !Unit.Facts->FunctionPointer.empty())
      return StringRef(Unit.Facts->FunctionPointer);
  return hasFacts(Input.File) ? std::nullopt : std::optional<StringRef>("");
}

/// Whether \p Name, which no member defines, may keep state in each image.
static bool mayHaveState(StringRef Name, bool LinksLibraries, bool HasOneHeap) {
  if (beginsWithAny(Name, {"__kmpc_", "omp_"}))
    return HasOneHeap && (Name.contains("alloc") || Name.contains("free"));
  return hasPrefix(Name, FortranRuntimePrefix) ||
         (LinksLibraries &&
          !beginsWithAny(Name, {"llvm.", "__omp_rtl_", "__ocml_", "__ockl_",
                                "__nv_", "__llvm_omp_", "__assert", "__cuda_",
                                "_GLOBAL_OFFSET_TABLE_"}) &&
          !is_contained(std::array{"abort", "memcmp", "memcpy", "memmove",
                                   "memset", "printf", "puts", "vprintf"},
                        Name));
}

/// A CPU's images share the process's libraries, but for static ones.
static bool linksLibraries(const TargetSet &Images, const Clang &Compiler) {
  return any_of(Images, std::mem_fn(&Target::isGpu)) ||
         any_of(Compiler.ExtraArgs, [](StringRef Word) {
           return hasSuffix(Word, ".a") ||
                  (hasPrefix(Word, "-l") && Word != "-lm" &&
                   !hasPrefix(Word, "-lomp"));
         });
}

/// Of inline constants: any copy has the value, but code may compare addresses.
static void addConstantBonds(ArrayRef<Member> Members,
                             std::vector<Bond> &Bonds) {
  StringMap<size_t> ByName;
  for (size_t Index = 0; Index != Members.size(); ++Index)
    for (const DeviceImage &Code : Members[Index].code())
      for (const Symbol &Own : Code.Symbols) {
        Role Part = Members[Index].Share.Roles.lookup(Own.Name);
        if (!Own.isVariable() ||
            (Part != Role::Copies && Part != Role::MayYield) ||
            beginsWithAny(Own.Name, {"__", "llvm.", "omptarget_"}))
          continue;
        auto [Slot, IsNew] = ByName.try_emplace(Own.Name, Bonds.size());
        (IsNew ? Bonds.emplace_back() : Bonds[Slot->second])
            .add(Index, Own.Name);
      }
}

enum FixedBond : uint8_t { Joined, Outside, Pointers, Everything };

static std::vector<Bond> findBonds(ArrayRef<Member> Members,
                                   const TargetSet &Images,
                                   const Clang &Compiler, bool HasOneHeap) {
  std::vector<Bond> Bonds = {
      {"coming from joined libraries"},
      {"or another function of a library that may keep state"},
      {"or another use of function pointers, which a member from an older "
       "plugin or none may have"},
      {"profiling, PTX, or a member without code for each target"}};
  bool IsInDoubt = any_of(Compiler.ExtraArgs, isForProfiling);
  std::vector<const DeviceShare *> Shares;
  DenseSet<StringRef> Defined;
  for (const Member &Input : Members) {
    Shares.push_back(&Input.Share);
    IsInDoubt |= Input.Share.MayHaveMore ||
                 (Input.offloads() && Input.LinkedInto != Images);
    for (auto [Name, Part] : Input.Share.Roles)
      if (isDefinition(Part))
        Defined.insert(Name);
  }
  bool LinksLibraries = linksLibraries(Images, Compiler);
  for (size_t Index = 0; Index != Members.size(); ++Index) {
    const Member &Input = Members[Index];
    if (Input.IsJoined)
      Bonds[Joined].add(Index);
    if (!hasDeviceWork(Input))
      continue;
    if (IsInDoubt)
      Bonds[Everything].add(Index);
    if (std::optional<StringRef> Function = functionPointerOf(Input))
      Bonds[Pointers].add(Index, *Function);
    for (StringRef Name : make_first_range(Input.Share.Roles))
      if (!Defined.count(Name) &&
          mayHaveState(Name, LinksLibraries, HasOneHeap))
        Bonds[Outside].add(Index, Name);
  }
  for (const SharedSymbol &Shared : findSharedSymbols(Shares)) {
    Bond &Added = Bonds.emplace_back();
    for (size_t Index : make_first_range(Shared.Holders))
      Added.add(Index, Shared.Name);
  }
  addConstantBonds(Members, Bonds);
  return Bonds;
}

/// Gives the widest bonds of each set.
static void explainBonds(std::vector<Bond> Bonds, const IntEqClasses &Sets,
                         ArrayRef<Member> Members, WarningHandler Explain) {
  constexpr size_t MaxBonds = 5, MaxMembers = 4;
  erase_if(Bonds, [](const Bond &Tie) { return Tie.Members.size() < 2; });
  stable_sort(Bonds, [&](const Bond &Left, const Bond &Right) {
    return std::pair(Sets[Left.Members.front()], Right.Members.size()) <
           std::pair(Sets[Right.Members.front()], Left.Members.size());
  });
  std::vector<size_t> Counts(Sets.getNumClasses());
  erase_if(Bonds, [&](const Bond &Tie) {
    return ++Counts[Sets[Tie.Members.front()]] > MaxBonds;
  });
  std::vector<std::string> Symbols(Bonds.size());
  transform(Bonds, Symbols.begin(), std::mem_fn(&Bond::Symbol));
  for (auto [Tie, Symbol] : zip(Bonds, demangleAll(Symbols))) {
    StringRef Reason = Tie.Reason;
    if (Symbol.empty())
      Reason.consume_front("or another ");
    std::string Line = utostr(Tie.Members.size()) + " members are tied by" +
                       (Symbol.empty() ? "" : " '" + Symbol + "'") +
                       (Reason.empty() ? ":" : " " + Reason.str() + ":");
    for (size_t Index : ArrayRef<size_t>(Tie.Members).take_front(MaxMembers))
      Line += " " + Members[Index].Name;
    Explain(Line + (Tie.Members.size() > MaxMembers ? " ..." : ""));
  }
}

static void divide(MutableArrayRef<TiedSet> Sets, unsigned Depth,
                   std::vector<Group> &Into) {
  constexpr unsigned MaxDepth = 5, MaxWeight = 3;
  size_t Weight = 0;
  for (const TiedSet &Set : Sets)
    Weight += Set.Weight;
  if (Sets.size() > 1 && Weight > MaxWeight && Depth != MaxDepth) {
    size_t Half = std::stable_partition(Sets.begin(), Sets.end(),
                                        [&](const TiedSet &Set) {
                                          return Set.Key >> Depth & 1;
                                        }) -
                  Sets.begin();
    divide(Sets.take_front(Half), Depth + 1, Into);
    divide(Sets.drop_front(Half), Depth + 1, Into);
  } else if (!Sets.empty()) {
    Group &Whole = Into.emplace_back();
    for (const TiedSet &Set : Sets) {
      append_range(Whole.Members, Set.Members);
      Whole.HasJoined |= Set.HasJoined;
      Whole.NeedsHeap |= Set.NeedsHeap;
    }
    sort(Whole.Members);
  }
}

std::vector<Group> makeGroups(const Contents &Inputs, const TargetSet &Images,
                              const Clang &Compiler, WarningHandler Explain) {
  ArrayRef<Member> Members = Inputs.Members;
  bool HasOneHeap =
      Compiler.Abi.HasOneDeviceHeap && any_of(Images, [](const Target &Device) {
        return deviceKindOf(Device.Triple) == DeviceKind::Amd;
      });
  std::vector<Bond> Bonds = findBonds(Members, Images, Compiler, HasOneHeap);
  IntEqClasses Classes(Members.size());
  for (const Bond &Tie : Bonds)
    for (size_t Index : Tie.Members)
      Classes.join(Tie.Members.front(), Index);
  // The rest need no image of their own.
  size_t First =
      (find_if(Members, hasDeviceWork) - Members.begin()) % Members.size();
  for (size_t Index = 0; Index != Members.size(); ++Index)
    if (!hasDeviceWork(Members[Index]) && !Members[Index].IsJoined)
      Classes.join(First, Index);
  Classes.compress();

  std::vector<TiedSet> Sets(Classes.getNumClasses());
  StringMap<unsigned> Namesakes;
  for (size_t Index = 0; Index != Members.size(); ++Index) {
    const Member &Input = Members[Index];
    TiedSet &Set = Sets[Classes[Index]];
    Set.Members.push_back(Index);
    Set.HasJoined |= Input.IsJoined;
    std::string Name = Input.Name + utostr(Namesakes[Input.Name]++);
    if (hasDeviceWork(Input) && !Set.Weight++)
      Set.Key = hashBytes(Name);
  }
  if (HasOneHeap && !Bonds[Outside].Members.empty())
    Sets[Classes[Bonds[Outside].Members.front()]].NeedsHeap = true;
  if (Explain)
    explainBonds(std::move(Bonds), Classes, Members, Explain);

  constexpr size_t MaxUnshared = 13;
  std::vector<Group> Groups;
  if (Sets.size() <= MaxUnshared)
    Groups.assign(Sets.begin(), Sets.end());
  else
    divide(Sets, 0, Groups);
  for (size_t Index = 0; Explain && Index != Groups.size(); ++Index) {
    std::string Line =
        "group " + utostr(Index + 1) + " of " + utostr(Groups.size()) + ":";
    for (size_t Inside : Groups[Index].Members)
      if (hasDeviceWork(Members[Inside]))
        Line += " " + Members[Inside].Name;
    Explain(Line);
  }
  return Groups;
}

} // namespace ompnames::dlink
