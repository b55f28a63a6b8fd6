//===- CheckVariableCopies.cpp - One variable in several images -----------===//
//
// An inline or template variable of a header is one variable on the host, but
// each library's image has a copy. Kernels see their own image's, and
// `target update` reaches the one that was registered first. The static
// variable of an inline function has no entry, and shows only in the images.
//
//===----------------------------------------------------------------------===//

#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "verify/Checks.h"
#include "verify/Copies.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

namespace {

/// What the images of one table have of a variable.
struct VariableCopy {
  const HostFile *File;
  const Table *Owner;
  StringRef Name;
  /// Null if it has no entry.
  const Item *Listed;
  /// Whether a write shows that the copies differ, and the host has just one.
  bool IsSure = true;
};

/// In the order of registration: libraries before the files that need them.
using VariableCopies = std::vector<VariableCopy>;

} // namespace

static constexpr StringLiteral LocalNamePrefix = "_ZZ";
static constexpr StringLiteral LocalGuardPrefix = "_ZGVZ";
static constexpr StringLiteral CopiesGap = "variables that several images have";
static constexpr StringLiteral CopiesRemedy =
    "use it only in the kernels of one library, or link all that use it into "
    "one image";

/// The plugin sends a shared launch to the first file that has the region, if
/// that is one file for all its devices.
static bool launchesElsewhere(const Process &Loaded, const Item &Kernel) {
  auto Symbols = Kernel.File->SharedLaunches.lookup(Kernel.Host->Address);
  const HostFile *First =
      Symbols.empty() ? Kernel.File : Loaded.exporter(Symbols.front());
  return First != Kernel.File && all_of(Symbols, [&](StringRef Name) {
           return Loaded.exporter(Name) == First;
         });
}

/// The kernels that run from their own image. Of several that share an ID, the
/// runtime takes the one at the lowest address: the program's, or else that of
/// the last library.
static auto findLaunchedKernels(Context &Known, const Process &Loaded,
                                const DenseSet<const Table *> &Wanted) {
  MapVector<std::pair<const HostFile *, uint64_t>, const Item *> Serving;
  for (const HostFile *File : Loaded.Files) {
    // A file's other variants of a region go where its first does.
    std::set<std::pair<StringRef, unsigned>> Redirected;
    for (const Item &Each : Known.itemsOf(*File))
      if (launchesElsewhere(Loaded, Each))
        Redirected.insert({Each.Parent, Each.Line});
    for (const Item &Each : Known.itemsOf(*File)) {
      if (!Each.Index || !Wanted.count(Each.Owner) ||
          Redirected.count({Each.Parent, Each.Line}))
        continue;
      if (const Item *&Slot = Serving[Loaded.subjectOf(*File, *Each.Host)];
          !Slot || !Slot->File->isProgram())
        Slot = &Each;
    }
  }
  DenseMap<const Table *, std::vector<const Item *>> ByTable;
  for (const Item *Kernel : make_second_range(Serving))
    ByTable[Kernel->Owner].push_back(Kernel);
  return ByTable;
}

/// For kernels without facts. Gives nothing where the code can't be read.
static std::optional<Reached> readUses(Context &Known,
                                       ArrayRef<const Item *> Launched) {
  Copies Apart, Kernels;
  for (const Item *Kernel : Launched)
    addDeviceCopies(Known, *Kernel, Apart);
  // Those of one ELF image are read as one.
  DenseMap<const DeviceImage *, size_t> Firsts;
  for (const Copy &Each : Apart)
    if (auto [First, IsNew] = Firsts.insert({Each.Image, Kernels.size()});
        IsNew || Each.Image->Format != ImageFormat::Elf)
      Kernels.push_back(Each);
    else
      Kernels[First->second].Code.Others.push_back(Each.Code.Name);
  std::vector<CodeRequest *> Requests;
  for (Copy &Each : Kernels)
    Requests.push_back(&Each.Code);
  takeFingerprints(Requests);
  Reached Used;
  for (const Copy &Kernel : Kernels) {
    if (!Kernel.Code.Result)
      continue;
    for (const VariableUse &Use : Kernel.Code.Result->Variables)
      if (const Symbol *Named = Kernel.Image->find(Use.Name))
        Used[Named->Name] =
            Known.find(Kernel.file(), Use.Name) ? Use.Most : Use.Seen;
  }
  return none_of(Kernels,
                 [](const Copy &Each) { return bool(Each.Code.Result); })
             ? std::nullopt
             : std::optional(Used);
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
      if (StringRef Id = Each.Name;
          Id.consume_front(GuardPrefix) && all_of(Id, isHexDigit))
        Guards.push_back(Each.Name);
    for (StringRef Guard : Guards)
      if (auto [Other, Count] =
              Holders.insert({Guard, {File, Guards.size()}}).first->second;
          Other != File && Count + Guards.size() > 2 &&
          Known.isFirst(*File, "joined"))
        Known.report(*File, Severity::Unknown, Id::VariableCopies,
                     "it holds a device-linked library that " + Other->Name +
                         " holds too, so that library's device "
                         "variables have two copies",
                     "give one dlink all the libraries that use those "
                     "variables, and link the result into one file");
  }
}

static bool isRegisteredByClang(const Table &Owner) {
  return Owner.IsRegistered && Owner.Producer == Compiler::Clang;
}

bool isConstantOnHost(Context &Known, const HostFile &File, StringRef Name) {
  return any_of(Known.definitions(File, Name), [&](const Symbol *Each) {
    return Each->Section && !File.Elf.sections()[Each->Section].staysWritable();
  });
}

static void addListedVariables(Context &Known, const Process &Loaded,
                               std::vector<VariableCopies> &Into) {
  MapVector<std::pair<const HostFile *, uint64_t>, VariableCopies> ByAddress;
  for (const HostFile *File : reverse(Loaded.Files))
    for (const Item &Each : Known.itemsOf(*File))
      if (Each.Host->Kind == EntryKind::Variable &&
          isRegisteredByClang(*Each.Owner) && Each.Named == Namer::None &&
          !hasSuffix(Each.Host->Name, ReferencePointerSuffix))
        if (auto Subject = Loaded.subjectOf(*File, *Each.Host); Subject.second)
          ByAddress[Subject].push_back(
              {File, Each.Owner, Each.Host->Name, &Each});
  for (VariableCopies &Each : make_second_range(ByAddress))
    if (Each.front().Owner != Each.back().Owner)
      Into.push_back(std::move(Each));
}

static void addLocalStatics(Context &Known, const Process &Loaded,
                            std::vector<VariableCopies> &Into) {
  MapVector<std::pair<const HostFile *, StringRef>, VariableCopies> ByHolder;
  for (const HostFile *File : reverse(Loaded.Files))
    for (const Table &Owner :
         make_filter_range(File->Tables, isRegisteredByClang))
      for (unsigned Index : Owner.Images)
        for (const Symbol &Each : File->Images[Index].Symbols) {
          StringRef Name = Each.Name;
          if (Each.IsFunction || !hasPrefix(Name, LocalNamePrefix) ||
              Known.find(*File, Name) || isConstantOnHost(Known, *File, Name))
            continue;
          // A static operator's mangling doesn't say that it is static.
          size_t OnHost = Known.definitions(*File, Name).size();
          if (OnHost > 1)
            continue;
          // An initialiser that runs writes even a constant.
          bool IsGuarded = File->Images[Index].find(
              (LocalGuardPrefix + Name.drop_front(LocalNamePrefix.size()))
                  .str());
          VariableCopies &Own = ByHolder[{
              File->Dynamic.Exports.count(Name) ? Loaded.exporter(Name) : File,
              Name}];
          if (Own.empty() || Own.back().Owner != &Owner)
            Own.push_back(
                {File, &Owner, Name, nullptr, OnHost == 1 && !IsGuarded});
        }
  ByHolder.remove_if([](const auto &Each) { return Each.second.size() < 2; });
  Known.learnManglings(
      to_vector(make_second_range(make_first_range(ByHolder))));
  for (auto &[Holder, Own] : ByHolder)
    if (!Known.hasInternalMangling(Holder.second))
      Into.push_back(std::move(Own));
}

void checkVariableCopies(Context &Known, const Link &Objects) {
  std::vector<const DeviceShare *> Shares;
  for (const HostFile *File : Objects.taken())
    Shares.push_back(&Known.shareOf(*File));
  for (const SharedSymbol &Shared : findSharedSymbols(Shares)) {
    StringRef Name = Shared.Name;
    auto Apart = find_if(Shared.Holders, [&](const auto &Holder) {
      return Shares[Holder.first]->Library !=
             Shares[Shared.Holders.front().first]->Library;
    });
    if (Shared.Why == Tie::Variable && Apart != Shared.Holders.end() &&
        Objects.linkageOf(Name) == Linkage::Shared &&
        !hasPrefix(Name, LocalGuardPrefix) &&
        !isConstantOnHost(Known, *Objects.definer(Name), Name))
      Known.report(*Objects.taken()[Apart->first], unchecked(CopiesGap),
                   Id::VariableCopies,
                   "variable " + Name +
                       " will have a device copy in each of two "
                       "images; the linked program shows whether "
                       "that matters",
                   CopiesRemedy, Name);
  }
}

/// An image reaches a `link` or unified-memory variable through a pointer of
/// its own. The runtime sets that only by an entry of the image's own table,
/// and for `link` only when the image's own code maps the variable.
void checkReferencePointers(Context &Known, const HostFile &File) {
  bool IsUnified = File.requiresSharedMemory();
  DenseMap<StringRef, const Table *> Listers;
  DenseSet<std::pair<const Table *, StringRef>> Listed;
  DenseSet<StringRef> InSeveral;
  for (const Item &Each : Known.itemsOf(File))
    if (StringRef Name = Each.Host->Name;
        hasSuffix(Name, ReferencePointerSuffix)) {
      Listed.insert({Each.Owner, Name});
      if (Listers.try_emplace(Name, Each.Owner).first->second != Each.Owner)
        InSeveral.insert(Name);
    }
  for (const Table &Owner : make_filter_range(File.Tables, isRegisteredByClang))
    for (unsigned Index : Owner.Images)
      for (const Symbol &Pointer : File.Images[Index].Symbols) {
        StringRef Variable = Pointer.Name;
        if (!Variable.consume_back(ReferencePointerSuffix) ||
            !Pointer.isVariable())
          continue;
        bool IsUnset = !Listed.count({&Owner, Pointer.Name});
        if (!IsUnset && (IsUnified || !InSeveral.count(Pointer.Name)))
          continue;
        const std::optional<Reached> &Used = Known.usesOf(File, Owner);
        std::optional<bool> IsUsed =
            Used ? Used->count(Variable) != 0
                 : isMentioned(File.Images[Index], Pointer);
        if (IsUsed == false || !Known.isFirst(File, Pointer.Name))
          continue;
        Known.report(
            File,
            onlyIf(IsUsed.has_value(),
                   IsUnset ? Severity::Fault : Severity::Unknown, CopiesGap),
            IsUnset ? Id::UndefinedDeviceSymbol : Id::VariableCopies,
            IsUnset
                ? "an image reaches the unified-memory variable " + Variable +
                      " through a pointer that nothing sets, as another "
                      "image defines it; a kernel that uses it will crash"
                : "several images reach the `link` variable " + Variable +
                      "; a kernel that uses it will crash unless code of "
                      "its own image has mapped it",
            OneImageRemedy, Pointer.Name);
      }
}

void checkVariableCopies(Context &Known, const Process &Loaded) {
  checkJoinedLibraries(Known, Loaded);
  std::vector<VariableCopies> Repeated;
  addListedVariables(Known, Loaded, Repeated);
  addLocalStatics(Known, Loaded, Repeated);
  DenseSet<const Table *> Tables;
  for (const VariableCopies &Variables : Repeated)
    for (const VariableCopy &Each : Variables)
      Tables.insert(Each.Owner);
  DenseMap<const Table *, std::optional<Reached>> Uses;
  for (const auto &[Owner, Kernels] :
       findLaunchedKernels(Known, Loaded, Tables))
    if (!(Uses[Owner] =
              Known.usesOf(*Kernels[0]->File).allReachedFrom(Kernels)))
      Uses[Owner] = readUses(Known, Kernels);

  for (const VariableCopies &Variables : Repeated) {
    const VariableCopy &First = Variables.front(), &Last = Variables.back();
    StringRef Name = First.Name;
    size_t Users = 0;
    Access Most = Access::Read;
    bool IsUnread = false, UsesLaterCopy = false;
    for (const VariableCopy &Each : Variables) {
      const auto &Used = Uses.try_emplace(Each.Owner, Reached()).first->second;
      IsUnread |= !Used;
      if (!Used || !Used->count(Name))
        continue;
      ++Users;
      UsesLaterCopy |= Each.Listed && &Each != &First;
      Most = std::max(
          Most, std::min(Used->lookup(Name),
                         Each.IsSure ? Access::Written : Access::Escapes));
    }
    bool IsUpdated = any_of(Loaded.Files, [&](const HostFile *File) {
      return Known.usesOf(*File).has(Name, CodeSymbol::IsUpdated);
    });
    auto Report = [&](Weight Level, const Twine &Consequence) {
      Known.report(
          *Last.File, Level, Id::VariableCopies,
          (Last.Listed ? describe(*Last.Listed) : "variable " + Name.str()) +
              " has another device copy, in " +
              (First.File == Last.File ? "a device-linked library's image"
                                       : First.File->Name) +
              "; " + Consequence,
          CopiesRemedy, Last.Name);
    };
    if (Users > 1 && Most == Access::Written)
      Report(
          Severity::Fault,
          "kernels of both use it, and neither will see what the other writes");
    else if (IsUpdated && UsesLaterCopy)
      Report(
          Severity::Unknown,
          "a `target update` names it, and misses the copy that a kernel uses");
    else if (Users > 1 && Most == Access::Escapes)
      Report(
          unchecked(CopiesGap),
          "if kernels of both write it, neither will see what the other does");
    else if (IsUnread || UsesLaterCopy)
      Report(unchecked(CopiesGap),
             IsUnread ? "without the plugin, only x86-64 code shows which "
                        "kernels use it"
                      : "if the host copies to it, that misses the copy "
                        "that a kernel uses");
  }
}

} // namespace ompnames::verify
