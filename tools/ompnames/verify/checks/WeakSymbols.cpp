//===- WeakSymbols.cpp - An override that stays in another image ----------===//
//
// A device-linked library has an image of its own. So a strong definition on
// one side of it replaces a weak one on the other side for the host alone:
//
//   __attribute__((weak)) int limit(void) { return 1; }    // main.c
//   int limit(void) { return 2; }                          // in the library
//
// The host gets 2, and the kernels of main.c get 1. Only the objects show that
// for sure: from Clang 15 on, a device link makes both functions local.
//
//===----------------------------------------------------------------------===//

#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

static void reportOverride(Context &Audit, const HostFile &File, StringRef Name,
                           bool IsFact, const Twine &Message) {
  Audit.report(
      File,
      onlyIf(IsFact, Severity::Unknown, "whether a kernel uses a weak symbol"),
      Id::WeakDeviceSymbol, Message,
      "make the override `declare target`, and give one `ompnames dlink` all "
      "the objects and libraries that have this symbol",
      Name);
}

/// The link keeps a strong definition, or else the first weak one.
static bool isOverridden(Context &Audit, const HostFile &File, StringRef Name,
                         const Link &Objects) {
  if (Objects.linkageOf(Name) != Linkage::Weak ||
      Objects.definer(Name) == &File)
    return Objects.linkageOf(Name) == Linkage::Strong;
  return Audit.shareOf(File).Roles.lookup(Name) == Role::Yields ||
         Audit.shareOf(*Objects.definer(Name)).Roles.lookup(Name) ==
             Role::Yields;
}

void checkWeakSymbols(Context &Audit, const Link &Objects) {
  std::vector<std::pair<const HostFile *, StringRef>> Overridden;
  // A library that has joined another holds a copy of its member.
  std::set<std::tuple<StringRef, StringRef, StringRef>> Held;
  for (const HostFile *File : Objects.taken())
    for (const Symbol &Named : File->Symbols)
      if ((Named.isDefined() ? Named.Link == Linkage::Weak
                             : Named.IsOptional) &&
          isOverridden(Audit, *File, Named.Name, Objects)) {
        Overridden.emplace_back(File, Named.Name);
        if (!File->MemberName.empty())
          Held.emplace(Audit.shareOf(*File).Library, File->MemberName,
                       Named.Name);
      }

  for (auto [File, Name] : Overridden) {
    const HostFile *Definer = Objects.definer(Name);
    const DeviceShare &Weak = Audit.shareOf(*File),
                      &Strong = Audit.shareOf(*Definer);
    if (Weak.Roles.lookup(Name) == Role::Yields && !Strong.mayHave(Name) &&
        Objects.linkageOf(Name) == Linkage::Strong)
      Audit.report(
          *File, unchecked("whether a kernel should get an override"),
          Id::WeakDeviceSymbol,
          "its weak symbol " + Name + " is overridden by " + Definer->Name +
              " for the host alone, so kernels keep the weak one",
          "declare the override `declare target`, if they should get it", Name);
    if (Weak.Library == Strong.Library || !Weak.mayHave(Name) ||
        !Strong.mayHave(Name) ||
        Held.count({Strong.Library, File->MemberName, Name}))
      continue;
    reportOverride(Audit, *File, Name, !Weak.MayHaveMore && !Strong.MayHaveMore,
                   "its weak symbol " + Name + " is overridden by " +
                       Definer->Name +
                       ", whose device code is in another image; a kernel "
                       "that uses the symbol will not get the override");
  }
}

void checkWeakSymbols(Context &Audit, const HostFile &File) {
  const DeviceUses &Recorded = Audit.usesOf(File);
  for (const Table &Owner : File.Tables) {
    std::vector<StringRef> Roots;
    for (const Item &Listed : Audit.itemsOf(File))
      if (Listed.Owner == &Owner)
        Roots.push_back(rootOf(Listed));
    auto IsElsewhere = [&](StringRef Name) {
      return any_of(File.Tables, [&](const Table &Other) {
        return &Other != &Owner && any_of(Other.Images, [&](unsigned At) {
          return File.Images[At].find(Name);
        });
      });
    };
    Reached Used = Recorded.reachedFrom(Roots);
    for (StringRef Name : make_first_range(Used))
      if (Recorded.has(Name, CodeSymbol::IsWeak) &&
          Audit.linkageOf(File, Name) == Linkage::Strong &&
          (Recorded.isOnlyWeak(Name) || IsElsewhere(Name)) &&
          Audit.isFirst(File, Name))
        reportOverride(Audit, File, Name, /*IsFact=*/false,
                       "a kernel uses the weak symbol " + Name +
                           ", which is overridden, perhaps only for the host "
                           "or in another image, as the objects would show");
  }
}

} // namespace ompnames::verify
