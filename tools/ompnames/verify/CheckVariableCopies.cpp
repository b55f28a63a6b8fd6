//===- CheckVariableCopies.cpp - One variable in several images -----------===//
//
// An inline or template variable of a header is one variable on the host, but
// each library's image has a copy. Kernels see their own image's, and
// `target update` reaches the one that was registered first.
//
//===----------------------------------------------------------------------===//

#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "verify/Checks.h"
#include "verify/Copies.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace ompnames::verify {

/// The kernels that run from their own image. Of several that share an ID, the
/// runtime takes the one at the lowest address: the program's, or else that of
/// the last library.
static Copies findLaunchedKernels(Context &Known, const Process &Loaded,
                                  const DenseSet<const Table *> &Wanted) {
  MapVector<std::pair<const HostFile *, uint64_t>, const Item *> Serving;
  std::map<std::pair<StringRef, unsigned>, const HostFile *> Redirected;
  for (const HostFile *File : Loaded.Files) {
    bool Redirects = !Known.itemsOf(*File).empty() &&
                     any_of(File->Dynamic.Exports, [](const auto &Each) {
                       return hasPrefix(Each.first, SharedLaunchPrefix);
                     });
    for (const Item &Each : Known.itemsOf(*File)) {
      if (!Each.Index || !Wanted.count(Each.Owner))
        continue;
      // The plugin sends a region's launches to the first file that has it.
      if (Redirects && Redirected.try_emplace({Each.Parent, Each.Line}, File)
                               .first->second != File)
        continue;
      if (const Item *&Slot = Serving[Loaded.subjectOf(*File, *Each.Host)];
          !Slot || !Slot->File->isProgram())
        Slot = &Each;
    }
  }
  Copies Kernels;
  for (const Item *Each : make_second_range(Serving))
    addDeviceCopies(Known, *Each, Kernels);
  std::vector<CodeRequest *> Requests;
  for (Copy &Each : Kernels)
    Requests.push_back(&Each.Code);
  takeFingerprints(Requests);
  return Kernels;
}

/// Within one link these symbols collide, but a shared library hides its own.
static void checkJoinedLibraries(Context &Known, const Process &Loaded) {
  DenseMap<StringRef, std::pair<const HostFile *, size_t>> Holders;
  for (const HostFile *File : Loaded.Files) {
    if (none_of(File->Tables, [](const Table &Own) {
          return Own.Producer == Compiler::Clang;
        }))
      continue;
    std::vector<StringRef> Guards;
    for (const Symbol &Each : File->Symbols)
      if (hasPrefix(Each.Name, GuardPrefix))
        Guards.push_back(Each.Name);
    for (StringRef Guard : Guards)
      if (auto [Other, Count] =
              Holders.insert({Guard, {File, Guards.size()}}).first->second;
          Other != File && Count + Guards.size() > 2 &&
          Known.isFirst(*File, "joined"))
        Known.about (*File)(Severity::Unknown, "variable-copies",
                            "it holds a device-linked library that " +
                                Other->Name +
                                " holds too, so that library's device "
                                "variables have two copies",
                            "give one dlink all the libraries that use those "
                            "variables, and link the result into one file");
  }
}

void checkVariableCopies(Context &Known, const Process &Loaded) {
  checkJoinedLibraries(Known, Loaded);
  // Libraries register before the files that need them.
  MapVector<std::pair<const HostFile *, uint64_t>, std::vector<const Item *>>
      ByAddress;
  for (const HostFile *File : reverse(Loaded.Files))
    for (const Item &Each : Known.itemsOf(*File))
      if (Each.Host->Kind == EntryKind::Variable && Each.Owner->IsRegistered &&
          Each.Owner->Producer == Compiler::Clang &&
          Each.Named == Namer::None &&
          !hasSuffix(Each.Host->Name, ReferencePointerSuffix))
        if (auto Subject = Loaded.subjectOf(*File, *Each.Host); Subject.second)
          ByAddress[Subject].push_back(&Each);
  ByAddress.remove_if([](const auto &Each) {
    return Each.second.front()->Owner == Each.second.back()->Owner;
  });
  DenseSet<const Table *> Tables;
  for (const auto &Each : ByAddress)
    for (const Item *Variable : Each.second)
      Tables.insert(Variable->Owner);
  if (Tables.empty())
    return;

  std::map<std::pair<const Table *, std::string>, Access> Uses;
  DenseSet<const Table *> Unread;
  for (const Copy &Kernel : findLaunchedKernels(Known, Loaded, Tables)) {
    if (!Kernel.Code.Result)
      Unread.insert(Kernel.Listed->Owner);
    else
      for (const VariableUse &Each : Kernel.Code.Result->Variables)
        Uses[{Kernel.Listed->Owner, Each.Name}] = Each.Most;
  }

  for (const std::vector<const Item *> &Variables :
       make_second_range(ByAddress)) {
    const Item &First = *Variables.front(), &Last = *Variables.back();
    size_t Users = 0;
    bool IsWritten = false, IsUnread = false;
    for (const Item *Each : Variables) {
      auto Use = Uses.find({Each->Owner, Each->Host->Name.str()});
      Users += Use != Uses.end();
      IsWritten |= Use != Uses.end() && Use->second == Access::Written;
      IsUnread |= Unread.count(Each->Owner);
    }
    StringRef Name = First.Host->Name;
    bool IsUpdated = any_of(Loaded.Files, [&](const HostFile *File) {
      return File->UpdatesDevices &&
             (Known.find(*File, Name) || File->Dynamic.Bound.count(Name) ||
              File->Dynamic.Exports.count(Name));
    });
    bool UsesLaterCopy = Users > Uses.count({First.Owner, Name.str()});
    auto Report = [&](Severity Level, const Twine &Consequence) -> Finding & {
      return Known.about(*Last.File)(
          Level, "variable-copies",
          describe(Last) + " has another device copy, in " +
              (First.File == Last.File ? "a device-linked library's image"
                                       : First.File->Name) +
              "; " + Consequence,
          "use it only in the kernels of one library, or link all that use it "
          "into one image",
          Last.Host->Name);
    };
    if (Users > 1 && IsWritten)
      Report(
          Severity::Fault,
          "kernels of both use it, and neither will see what the other writes");
    else if (IsUpdated && UsesLaterCopy)
      Report(Severity::Unknown, "if a `target update` names it, that misses "
                                "the copy that a kernel uses");
    else if (IsUnread || UsesLaterCopy)
      Report(Severity::Note,
             IsUnread ? "which kernels use it can be read only for x86-64"
                      : "if a `map(always)` names it, that misses the copy "
                        "that a kernel uses")
          .Gap = "variables that several images have";
  }
}

} // namespace ompnames::verify
