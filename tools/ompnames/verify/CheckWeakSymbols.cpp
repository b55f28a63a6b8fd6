//===- CheckWeakSymbols.cpp - An override that stays in another image -----===//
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

#include "ompnames/Compat.h"
#include "verify/Checks.h"
#include "verify/code/Fingerprint.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace ompnames::verify {

static Finding &reportOverride(Context &Known, const HostFile &File,
                               Severity Level, StringRef Name,
                               const Twine &Message) {
  return Known.about(File)(Level, "weak-device-symbol", Message,
                           "give one `ompnames dlink` all the objects and "
                           "libraries that have this symbol",
                           Name);
}

static constexpr StringLiteral WeakGap = "whether a kernel uses a weak symbol";

/// The link keeps a strong definition, or else the first weak one.
static bool isOverridden(Context &Known, const HostFile &File, StringRef Name,
                         const Link &Objects) {
  if (Objects.linkageOf(Name) != Linkage::Weak ||
      Objects.definer(Name) == &File)
    return Objects.linkageOf(Name) == Linkage::Strong;
  // A closed library's member doesn't say what it has.
  return Known.shareOf(File).Roles.lookup(Name) == Role::Yields ||
         Known.shareOf(*Objects.definer(Name)).Roles.lookup(Name) ==
             Role::Yields;
}

void checkWeakSymbols(Context &Known, const Link &Objects) {
  std::vector<std::pair<const HostFile *, StringRef>> Overridden;
  // A library that has joined another holds a copy of its member.
  std::set<std::tuple<StringRef, StringRef, StringRef>> Held;
  for (const HostFile *File : Objects.taken())
    for (const Symbol &Each : File->Symbols)
      if ((Each.isDefined() ? Each.Link == Linkage::Weak : Each.IsOptional) &&
          isOverridden(Known, *File, Each.Name, Objects)) {
        Overridden.emplace_back(File, Each.Name);
        if (!File->MemberName.empty())
          Held.emplace(Known.shareOf(*File).Library, File->MemberName,
                       Each.Name);
      }

  for (auto [File, Name] : Overridden) {
    const HostFile *Definer = Objects.definer(Name);
    const DeviceShare &Weak = Known.shareOf(*File),
                      &Strong = Known.shareOf(*Definer);
    if (Weak.Library == Strong.Library || !Weak.mayHave(Name) ||
        !Strong.mayHave(Name) ||
        Held.count({Strong.Library, File->MemberName, Name}))
      continue;
    bool IsSeen = !Weak.MayHaveMore && !Strong.MayHaveMore;
    reportOverride(
        Known, *File, IsSeen ? Severity::Unknown : Severity::Note, Name,
        "its weak symbol " + Name + " is overridden by " + Definer->Name +
            ", whose device code is in another image; a kernel "
            "that uses the symbol will not get the override")
        .Gap = IsSeen ? "" : WeakGap;
  }
}

/// The linked images that have a symbol, and how. A weak reference is
/// Undefined.
using Versions = std::vector<std::pair<const DeviceImage *, Linkage>>;

/// The host's strong symbols that the images of several tables have. Those with
/// the same versions are judged together, so shared callees are read once.
static auto groupByVersions(Context &Known, const HostFile &File) {
  MapVector<StringRef, Versions> OfName;
  DenseMap<const DeviceImage *, const Table *> Owners;
  for (const Table &Owner : File.Tables)
    for (unsigned Index : Owner.Images) {
      const DeviceImage &Image = File.Images[Index];
      Owners[&Image] = &Owner;
      auto Add = [&](StringRef Name, Linkage Link) {
        if (!hasPrefix(Name, "__") &&
            Known.linkageOf(File, Name) == Linkage::Strong &&
            Known.definitions(File, Name).size() == 1)
          OfName[Name].emplace_back(&Image, Link);
      };
      for (StringRef Name : Image.Optional)
        Add(Name, Linkage::Undefined);
      for (const Symbol &Each : Image.Symbols)
        if (Each.IsFunction || Each.isExternal())
          Add(Each.Name, Each.Link);
    }
  std::map<Versions, std::vector<StringRef>> Groups;
  for (const auto &[Name, Own] : OfName)
    if (Owners[Own.front().first] != Owners[Own.back().first])
      Groups[Own].push_back(Name);
  return Groups;
}

/// GCC makes inline functions and variables strong on the host, so an override
/// is what one image has in another way than the rest.
static bool mayBeOverride(const Versions &Own, ArrayRef<CodeRequest> Local) {
  size_t Weak = count_if(make_second_range(Own), [](Linkage Link) {
    return Link != Linkage::Strong && Link != Linkage::Local;
  });
  std::set<uint64_t> Codes;
  for (const CodeRequest &Each : Local)
    if (Each.Result)
      Codes.insert(Each.Result->Hash);
  return (Weak != 0 && Weak != Own.size()) || Codes.size() > 1;
}

void checkWeakSymbols(Context &Known, const HostFile &File) {
  if (File.Tables.size() < 2)
    return;
  auto Groups = groupByVersions(Known, File);
  std::map<StringRef, std::vector<CodeRequest>> Local;
  std::vector<CodeRequest *> Requests;
  for (const auto &[Own, Names] : Groups) {
    for (auto [Image, Link] : Own)
      if (Link == Linkage::Local)
        Local[Names.front()].push_back({Image->Bytes, Names.front(), 0, Names});
    append_range(Requests, make_pointer_range(Local[Names.front()]));
  }
  takeFingerprints(Requests);
  for (const auto &[Own, Names] : Groups)
    if (mayBeOverride(Own, Local[Names.front()]))
      reportOverride(Known, File, Severity::Note, Names.front(),
                     "two of its images differ in " + Names.front() +
                         (Names.size() > 1 ? " or another symbol" : "") +
                         "; if it is weak in one, that image's kernels do not "
                         "get the override, as the objects would show")
          .Gap = WeakGap;
}

} // namespace ompnames::verify
