//===- ClangLibrary.cpp - A library of Clang's offloading objects ---------===//
//
// The members stay apart, so that a program takes only those that it uses. One
// more member has the images and registers them, and each offloading member
// refers to that one.
//
// With a cache, each group of members becomes such a library, and the archive
// holds them all. So whatever reads or joins libraries needs no more.
//
//===----------------------------------------------------------------------===//

#include "dlink/clang/Clashes.h"
#include "dlink/clang/Groups.h"
#include "dlink/clang/HostEdits.h"
#include "dlink/clang/ImageChoice.h"
#include "dlink/clang/Registration.h"
#include "dlink/clang/RuntimeBinding.h"
#include "dlink/clang/ToolHash.h"
#include "llvm/Support/Parallel.h"
#include <atomic>
#include <numeric>

using namespace llvm;

namespace ompnames::dlink {

/// Where several images suit a device, runtimes take the first or the last. So
/// the order is that of Clang's own link.
static std::vector<Target> inClangsOrder(const TargetSet &Images,
                                         ArrayRef<Member> Members,
                                         const ClangAbi &Abi) {
  if (Abi.SortsImages)
    return {Images.rbegin(), Images.rend()};
  std::vector<Target> Ordered;
  for (const Member &Input : Members)
    for (const DeviceImage &Piece : Input.code())
      for (const Target &Each : Images)
        if (Piece.Device.fitsInto(Each) && !is_contained(Ordered, Each))
          Ordered.push_back(Each);
  return Ordered;
}

/// If two libraries hold one object, a program takes it from the first. The
/// second's other members would go on using their own image's variables.
static std::set<std::string> guardSymbols(ArrayRef<Member> Members) {
  std::set<std::string> Guards;
  for (const Member &Input : Members)
    for (StringRef Name : Input.symbolsAs(Role::Owns))
      Guards.insert((SymbolGuardPrefix + Name).str());
  return Guards;
}

/// All but its images.
static Registration describeLibrary(const Clang &Compiler,
                                    const Request &Wanted,
                                    const Contents &Inputs) {
  ArrayRef<Member> Members = Inputs.Members;
  Registration Library;
  Library.Names.Id = identify(Members, Compiler, Wanted);
  Library.Names.EntrySection =
      (Compiler.Abi.EntrySection + "_" + Library.Names.Id).str();
  Library.Anchors = collectAnchors(Members);
  Library.Guards = guardSymbols(Members);
  Library.Guards.insert(Inputs.Guards.begin(), Inputs.Guards.end());
  for (const Member &Input : Members) {
    if (!Wanted.IsClosed && !(Input.symbolsAs(Role::Owns).empty() &&
                              Input.symbolsAs(Role::SharesVariable).empty()))
      Library.Guards.insert(GuardPrefix.str() + Library.Names.Id);
    for (unsigned Section : Input.EntrySections)
      Library.EntryBytes += Input.File.Elf.sections()[Section].Contents.size();
  }
  if (Compiler.Abi.NeedsFixedTable)
    Library.Rows = makeFixedTable(Members);
  return Library;
}

static Error checkHost(StringRef RegistrationObject, ArrayRef<Member> Members,
                       const Clang &Compiler) {
  ReadGuard Guard(RegistrationObject.size());
  const HostFile &Any = find_if(Members, std::mem_fn(&Member::offloads))->File;
  if (ElfFile(RegistrationObject, Guard).machine() == Any.Elf.machine())
    return Error::success();
  return makeError(Any.Name + ": is not for " + Compiler.Triple +
                   "; name its host with --clang-arg=--target=TRIPLE");
}

/// Starts no task after one has failed, and gives that failure.
static Error runTasks(size_t Count, const Request &Wanted,
                      function_ref<Error(size_t)> Task) {
  if (Wanted.Kept.Folder.empty() || Count == 1) {
    for (size_t Index = 0; Index != Count; ++Index)
      if (Error Failure = Task(Index))
        return Failure;
    return Error::success();
  }
  DeferredInterrupts Interrupts;
  parallel::strategy = hardware_concurrency(
      std::min(hardware_concurrency(Wanted.Jobs).compute_thread_count(),
               DeferredInterrupts::MaxChildren));
  std::vector<size_t> Indexes(Count);
  std::iota(Indexes.begin(), Indexes.end(), 0);
  std::atomic<bool> HasFailed = false;
  return parallelForEachError(Indexes, [&](size_t Index) {
    Error Failure = HasFailed ? Error::success() : Task(Index);
    if (Failure && HasFailed.exchange(true))
      consumeError(std::exchange(Failure, Error::success()));
    return Failure;
  });
}

static Expected<std::vector<ImagePlan>> planImages(const Clang &Compiler,
                                                   const Request &Wanted,
                                                   const Contents &Inputs,
                                                   const TargetSet &Images) {
  std::vector<ImagePlan> Plans;
  for (const Target &Device :
       inClangsOrder(Images, Inputs.Members, Compiler.Abi)) {
    if (Error Failure = planImage(Compiler, Device, Inputs, Wanted.Warn)
                            .moveInto(Plans.emplace_back()))
      return Failure;
    if (!Wanted.Kept.Folder.empty())
      if (Error Failure =
              hashTools(Compiler, Plans.back()).moveInto(Plans.back().ToolHash))
        return Failure;
  }
  return Plans;
}

/// Gives the registration member of each part.
static Expected<std::vector<std::string>>
linkParts(const Clang &Compiler, const Request &Wanted,
          ArrayRef<ImagePlan> Plans, ArrayRef<Contents> Parts,
          MutableArrayRef<Registration> Libraries) {
  for (Registration &Library : Libraries)
    Library.Images.resize(Plans.size());
  if (Error Failure =
          runTasks(Parts.size() * Plans.size(), Wanted, [&](size_t Task) {
            size_t Part = Task / Plans.size(), Device = Task % Plans.size();
            Image &Linked = Libraries[Part].Images[Device];
            if (Error Unlinked =
                    linkImage(Compiler, Plans[Device], Parts[Part], Wanted.Kept)
                        .moveInto(Linked))
              return Unlinked;
            return checkPositions(Libraries[Part].Rows, Linked, Compiler.Abi);
          }))
    return Failure;
  std::vector<std::string> Objects(Parts.size());
  if (Error Failure = runTasks(Parts.size(), Wanted, [&](size_t Part) {
        return compileRegistration(Compiler, Libraries[Part],
                                   Plans.front().ToolHash, Wanted.Kept)
            .moveInto(Objects[Part]);
      }))
    return Failure;
  Wanted.Kept.prune();
  return Objects;
}

static NewMembers makeLibraries(const Clang &Compiler, const Request &Wanted,
                                ArrayRef<ImagePlan> Plans,
                                ArrayRef<Group> Groups, Contents &Inputs) {
  std::vector<Contents> Parts(Groups.size());
  std::vector<Registration> Libraries;
  Libraries.reserve(Groups.size());
  for (auto [Tied, Part] : zip(Groups, Parts)) {
    for (size_t Index : Tied.Members)
      Part.Members.push_back(std::move(Inputs.Members[Index]));
    Part.Closed = Inputs.Closed;
    if (Tied.HasJoined)
      Part.Guards = Inputs.Guards;
    Libraries.push_back(describeLibrary(Compiler, Wanted, Part));
  }
  for (auto [Tied, Library] : zip(Groups, Libraries))
    for (const Registration &Other : Libraries)
      if (Tied.NeedsHeap && &Other != &Library)
        Library.Earlier.push_back(Other.Names.registrar());

  auto Objects = linkParts(Compiler, Wanted, Plans, Parts, Libraries);
  if (!Objects)
    return Objects.takeError();
  if (Error Failure =
          checkHost(Objects->front(), Parts.front().Members, Compiler))
    return Failure;
  std::vector<NewMember> Output(Inputs.Members.size());
  for (auto [Tied, Part, Library, Object] :
       zip(Groups, Parts, Libraries, *Objects)) {
    NewMembers Edited =
        editMembers(Part.Members, Library.Rows, Library.Names, Wanted.IsClosed);
    if (!Edited)
      return Edited;
    for (auto [Index, Before, After] :
         zip(Tied.Members, Part.Members, *Edited)) {
      Inputs.Members[Index] = std::move(Before);
      Output[Index] = std::move(After);
    }
    Output.push_back({Library.Names.registrationMember(), std::move(Object)});
  }
  return Output;
}

static NewMembers makeMembers(const Clang &Compiler, const Request &Wanted,
                              Contents &Inputs) {
  std::vector<Member> &Members = Inputs.Members;
  Expected<TargetSet> Images =
      assignImages(Members, Wanted.Targets, Compiler.Abi, Wanted.Warn);
  if (!Images)
    return Images.takeError();
  if (Images->empty())
    return editMembers(Members, {}, {}, Wanted.IsClosed);
  if (Error Failure = checkKernelNames(Members, Wanted.IsForced, Wanted.Warn))
    return Failure;
  auto Plans = planImages(Compiler, Wanted, Inputs, *Images);
  if (!Plans)
    return Plans.takeError();

  std::vector<Group> Groups = {
      {std::vector<size_t>(Members.size()), /*HasJoined=*/true}};
  std::iota(Groups.front().Members.begin(), Groups.front().Members.end(), 0);
  if (!Wanted.Kept.Folder.empty())
    Groups = makeGroups(Inputs, *Images, Compiler, Wanted.Explain);
  return makeLibraries(Compiler, Wanted, *Plans, Groups, Inputs);
}

Error linkWithClang(const Clang &Compiler, const Request &Wanted) {
  return makeLibrary(Wanted, &Compiler.Abi, [&](Contents &Inputs) {
    NewMembers Output = makeMembers(Compiler, Wanted, Inputs);
    if (!Output)
      return Output;
    if (Error Failure = bindToLlvmRuntime(Compiler, *Output, Wanted.Warn))
      return NewMembers(std::move(Failure));
    return Output;
  });
}

} // namespace ompnames::dlink
