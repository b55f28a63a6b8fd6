//===- VariableCopies.cpp - One variable in several images ----------------===//
//
// An inline or template variable of a header is one variable on the host, but
// each library's image has a copy. Kernels see their own image's, and
// `target update` reaches the one that was registered first. The static
// variable of an inline function has no entry, and shows only in the images.
//
//===----------------------------------------------------------------------===//

#include "ompnames/ClangNames.h"
#include "verify/Copies.h"
#include "verify/checks/Checks.h"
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

/// The region IDs whose launches go to another file that shares a variable, as
/// plugin/runtime/ChooseLaunch.cpp decides.
static auto findMovedLaunches(const Process &Loaded) {
  using Binding = std::pair<const HostFile *, StringRef>;
  auto BindingOf = [&](const HostFile *File, SharedLaunch::Pointer To) {
    return Binding(To.IsLookedUp ? Loaded.exporter(To.Symbol) : File,
                   To.Symbol);
  };
  struct Namesake {
    const HostFile *File;
    uint64_t Id;
    launch::Build Built;
    /// Null if the linker has bound it, as under -Bsymbolic.
    Binding Parent;
    std::pair<int, size_t> Rank;
  };
  std::map<Binding, std::vector<Namesake>> Lists;
  std::set<std::pair<const HostFile *, uint64_t>> Moved;
  for (size_t Order = 0; Order != Loaded.Files.size(); ++Order)
    for (const auto &[Id, Launch] : Loaded.Files[Order]->SharedLaunches) {
      const HostFile *File = Loaded.Files[Order];
      // Release 0.3 takes the first file, if that is one for all its devices.
      const HostFile *First =
          Launch.Released.empty() ? File : Loaded.exporter(Launch.Released[0]);
      if (First != File &&
          !(Launch.Built && First->Elf.findSection(OMPNAMES_LAUNCH_SECTION)) &&
          all_of(Launch.Released, [&](StringRef Name) {
            return Loaded.exporter(Name) == First;
          }))
        Moved.insert({File, Id});
      if (Launch.Built && !Launch.Namesakes.Symbol.empty())
        Lists[BindingOf(File, Launch.Namesakes)].push_back(
            {File,
             Id,
             *Launch.Built,
             Launch.Parent.IsLookedUp || File->isProgram()
                 ? BindingOf(File, Launch.Parent)
                 : Binding(),
             {Launch.Built->rank(File->isProgram()), Order}});
    }
  for (const std::vector<Namesake> &List : make_second_range(Lists))
    for (const Namesake &Mine : List)
      if (any_of(List, [&](const Namesake &Other) {
            return Other.File != Mine.File && Other.Rank > Mine.Rank &&
                   Other.Built.hasDevicesOf(Mine.Built) &&
                   Mine.Built.accepts(Other.Built,
                                      !Mine.Parent.second.empty() &&
                                          Mine.Parent == Other.Parent);
          }))
        Moved.insert({Mine.File, Mine.Id});
  return Moved;
}

/// The kernels that run from their own image. Of several that share an ID, the
/// runtime takes the one at the lowest address: the program's, or else that of
/// the last library.
static auto findLaunchedKernels(Context &Audit, const Process &Loaded,
                                const DenseSet<const Table *> &Wanted) {
  MapVector<std::pair<const HostFile *, uint64_t>, const Item *> Serving;
  auto Moved = findMovedLaunches(Loaded);
  for (const HostFile *File : Loaded.Files) {
    // A file's other variants of a region go where its first does.
    std::set<std::pair<StringRef, unsigned>> Redirected;
    for (const Item &Each : Audit.itemsOf(*File))
      if (Moved.count({File, Each.Host->Address}))
        Redirected.insert({Each.Parent, Each.Line});
    for (const Item &Kernel : Audit.itemsOf(*File)) {
      if (!Kernel.Index || !Wanted.count(Kernel.Owner) ||
          Redirected.count({Kernel.Parent, Kernel.Line}) ||
          (File->Dynamic.Bound.count(Kernel.Parent) &&
           Loaded.exporter(Kernel.Parent) != File))
        continue;
      if (const Item *&Slot = Serving[Loaded.subjectOf(*File, *Kernel.Host)];
          !Slot || !Slot->File->isProgram())
        Slot = &Kernel;
    }
  }
  DenseMap<const Table *, std::vector<const Item *>> ByTable;
  for (const Item *Kernel : make_second_range(Serving))
    ByTable[Kernel->Owner].push_back(Kernel);
  return ByTable;
}

/// What the manifests and the images' code show the kernels to use.
static std::optional<Reached> findUses(Context &Audit,
                                       ArrayRef<const Item *> Launched) {
  std::optional<Reached> Recorded =
      Audit.usesOf(*Launched.front()->File).allReachedFrom(Launched);
  Copies Kernels;
  for (const Item *Kernel : Launched)
    addDeviceCopies(Audit, *Kernel, Kernels);
  // Those of one ELF image are read as one.
  DenseMap<const DeviceImage *, CodeRequest *> Firsts;
  std::vector<CodeRequest *> Requests;
  for (Copy &Kernel : Kernels)
    if (auto [First, IsNew] = Firsts.insert({Kernel.Image, &Kernel.Code});
        IsNew || Kernel.Image->Format != ImageFormat::Elf)
      Requests.push_back(&Kernel.Code);
    else
      First->second->Others.push_back(Kernel.Code.Name);
  takeFingerprints(Requests);
  std::optional<Reached> Used;
  for (const Copy &Kernel : Kernels) {
    if (!Kernel.Code.Result)
      continue;
    Used = std::move(Used).value_or(Reached());
    for (const VariableUse &Use : Kernel.Code.Result->Variables)
      if (const Symbol *Named = Kernel.Image->find(Use.Name))
        (*Used)[Named->Name] = Recorded
                                   ? reconcile(*Recorded, Use.Name, Use.Seen)
                               : Audit.find(Kernel.file(), Use.Name) ? Use.Most
                                                                     : Use.Seen;
  }
  // Machine code doesn't show a use through a pointer or a virtual call.
  if (Used && Recorded)
    for (auto [Name, Done] : *Recorded)
      if (Done != Access::Read)
        Used->insert({Name, Access::Escapes});
  return Used ? Used : Recorded;
}

/// Within one link these symbols collide, but a shared library hides its own.
static void checkJoinedLibraries(Context &Audit, const Process &Loaded) {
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
          Audit.isFirst(*File, "joined"))
        Audit.report(*File, Severity::Unknown, Id::VariableCopies,
                     "it holds a device-linked library that " + Other->Name +
                         " holds too, so that library's device "
                         "variables have two copies",
                     "give one dlink all the libraries that use those "
                     "variables, and link the result into one file");
  }
}

static std::string describeLinkVariable(StringRef Pointer) {
  return "several images reach the `link` variable " +
         Pointer.drop_back(ReferencePointerSuffix.size()).str() +
         "; a kernel that uses it will crash unless code of its own image has "
         "mapped it";
}

static bool isRegisteredByClang(const Table &Owner) {
  return Owner.IsRegistered && Owner.Producer == Compiler::Clang;
}

bool isConstantOnHost(Context &Audit, const HostFile &File, StringRef Name) {
  return any_of(Audit.definitions(File, Name), [&](const Symbol *Each) {
    return Each->Section && !File.Elf.sections()[Each->Section].staysWritable();
  });
}

static void addListedVariables(Context &Audit, const Process &Loaded,
                               std::vector<VariableCopies> &Into) {
  MapVector<std::pair<const HostFile *, uint64_t>, VariableCopies> ByAddress;
  for (const HostFile *File : reverse(Loaded.Files))
    for (const Item &Variable : Audit.itemsOf(*File))
      if (Variable.Host->Kind == EntryKind::Variable &&
          isRegisteredByClang(*Variable.Owner) &&
          Variable.Named == Namer::None &&
          !hasSuffix(Variable.Host->Name, ReferencePointerSuffix))
        if (auto Subject = Loaded.subjectOf(*File, *Variable.Host);
            Subject.second)
          ByAddress[Subject].push_back(
              {File, Variable.Owner, Variable.Host->Name, &Variable});
  for (VariableCopies &Each : make_second_range(ByAddress))
    if (Each.front().Owner != Each.back().Owner)
      Into.push_back(std::move(Each));
}

/// The file whose copy of a function's static variable the host code of \p File
/// uses. The loader binds the variable, or else the function that leads to it.
static const HostFile *holderOf(const Process &Loaded, const HostFile &File,
                                StringRef Variable) {
  if (File.Dynamic.Exports.count(Variable))
    return Loaded.exporter(Variable);
  StringRef Scoped = Variable.drop_front(LocalNamePrefix.size());
  for (size_t End = Scoped.find('E'); End != StringRef::npos;
       End = Scoped.find('E', End + 1))
    if (std::string Function = ("_Z" + Scoped.take_front(End)).str();
        File.Dynamic.Exports.count(Function) &&
        File.Dynamic.Bound.count(Function))
      return Loaded.exporter(Function);
  return &File;
}

static void addLocalStatics(Context &Audit, const Process &Loaded,
                            std::vector<VariableCopies> &Into) {
  MapVector<std::pair<const HostFile *, StringRef>, VariableCopies> ByHolder;
  for (const HostFile *File : reverse(Loaded.Files))
    for (const Table &Owner :
         make_filter_range(File->Tables, isRegisteredByClang))
      for (const DeviceImage &Image : File->imagesAt(Owner.Images))
        for (const Symbol &Variable : Image.Symbols) {
          StringRef Name = Variable.Name;
          if (Variable.IsFunction || !hasPrefix(Name, LocalNamePrefix) ||
              Audit.find(*File, Name) || isConstantOnHost(Audit, *File, Name))
            continue;
          // A static operator's mangling doesn't say that it is static.
          size_t OnHost = Audit.definitions(*File, Name).size();
          if (OnHost > 1)
            continue;
          // An initialiser that runs writes even a constant.
          bool IsGuarded = Image.find(
              (LocalGuardPrefix + Name.drop_front(LocalNamePrefix.size()))
                  .str());
          VariableCopies &Own = ByHolder[{holderOf(Loaded, *File, Name), Name}];
          if (Own.empty() || Own.back().Owner != &Owner)
            Own.push_back(
                {File, &Owner, Name, nullptr, OnHost == 1 && !IsGuarded});
        }
  ByHolder.remove_if([](const auto &Each) { return Each.second.size() < 2; });
  Audit.learnManglings(
      to_vector(make_second_range(make_first_range(ByHolder))));
  for (auto &[Holder, Own] : ByHolder) {
    // A file that inlined the function still uses its own variable there.
    if (Own.front().File != Own.back().File &&
        !Holder.first->Dynamic.Exports.count(Holder.second))
      for (VariableCopy &InImage : Own)
        InImage.IsSure = false;
    if (!Audit.hasInternalMangling(Holder.second))
      Into.push_back(std::move(Own));
  }
}

void checkVariableCopies(Context &Audit, const Link &Objects) {
  std::vector<const DeviceShare *> Shares;
  for (const HostFile *File : Objects.taken())
    Shares.push_back(&Audit.shareOf(*File));
  for (const SharedSymbol &Shared : findSharedSymbols(Shares)) {
    StringRef Name = Shared.Name;
    auto Apart = find_if(Shared.Holders, [&](const auto &Holder) {
      return Shares[Holder.first]->Library !=
             Shares[Shared.Holders.front().first]->Library;
    });
    if (Shared.Why == Reason::Variable && Apart != Shared.Holders.end() &&
        Objects.linkageOf(Name) == Linkage::Shared &&
        !hasPrefix(Name, LocalGuardPrefix) &&
        !isConstantOnHost(Audit, *Objects.definer(Name), Name))
      Audit.report(*Objects.taken()[Apart->first], unchecked(CopiesGap),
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
void checkReferencePointers(Context &Audit, const HostFile &File) {
  bool IsUnified = File.requiresSharedMemory();
  DenseMap<StringRef, const Table *> Listers;
  DenseSet<std::pair<const Table *, StringRef>> Listed;
  DenseSet<StringRef> InSeveral;
  for (const Item &Shown : Audit.itemsOf(File))
    if (StringRef Name = Shown.Host->Name;
        hasSuffix(Name, ReferencePointerSuffix)) {
      Listed.insert({Shown.Owner, Name});
      if (Listers.try_emplace(Name, Shown.Owner).first->second != Shown.Owner)
        InSeveral.insert(Name);
    }
  for (const Table &Owner : make_filter_range(File.Tables, isRegisteredByClang))
    for (const DeviceImage &Image : File.imagesAt(Owner.Images))
      for (const Symbol &Pointer : Image.Symbols) {
        StringRef Variable = Pointer.Name;
        if (!Variable.consume_back(ReferencePointerSuffix) ||
            !Pointer.isVariable())
          continue;
        bool IsUnset = !Listed.count({&Owner, Pointer.Name});
        if (!IsUnset && (IsUnified || !InSeveral.count(Pointer.Name)))
          continue;
        const std::optional<Reached> &Used = Audit.usesOf(File, Owner);
        std::optional<bool> IsUsed =
            Used ? Used->count(Variable) != 0 : isMentioned(Image, Pointer);
        if (IsUsed == false || !Audit.isFirst(File, Pointer.Name))
          continue;
        Audit.report(
            File,
            onlyIf(IsUsed.has_value(),
                   IsUnset ? Severity::Fault : Severity::Unknown, CopiesGap),
            IsUnset ? Id::UndefinedDeviceSymbol : Id::VariableCopies,
            IsUnset
                ? "an image reaches the unified-memory variable " + Variable +
                      " through a pointer that nothing sets, as another "
                      "image defines it; a kernel that uses it will crash"
                : Twine(describeLinkVariable(Pointer.Name)),
            OneImageRemedy, Pointer.Name);
      }
}

void checkVariableCopies(Context &Audit, const Process &Loaded) {
  checkJoinedLibraries(Audit, Loaded);
  DenseMap<StringRef, const HostFile *> Linking;
  for (const HostFile *File : Loaded.Files)
    for (const Item &Listed : Audit.itemsOf(*File))
      if (StringRef Name = Listed.Host->Name;
          hasSuffix(Name, ReferencePointerSuffix) &&
          !File->requiresSharedMemory() &&
          Linking.try_emplace(Name, File).first->second != File)
        Audit.report(*File, unchecked(CopiesGap), Id::VariableCopies,
                     describeLinkVariable(Name), OneImageRemedy, Name);
  std::vector<VariableCopies> Repeated;
  addListedVariables(Audit, Loaded, Repeated);
  addLocalStatics(Audit, Loaded, Repeated);
  DenseSet<const Table *> Tables;
  for (const VariableCopies &Variables : Repeated)
    for (const VariableCopy &Each : Variables)
      Tables.insert(Each.Owner);
  DenseMap<const Table *, std::optional<Reached>> Uses;
  for (const auto &[Owner, Kernels] :
       findLaunchedKernels(Audit, Loaded, Tables))
    Uses[Owner] = findUses(Audit, Kernels);

  for (const VariableCopies &Variables : Repeated) {
    const VariableCopy &First = Variables.front(), &Last = Variables.back();
    StringRef Name = First.Name;
    size_t Users = 0;
    Access Most = Access::Read;
    bool IsUnread = false, UsesLaterCopy = false;
    for (const VariableCopy &InImage : Variables) {
      const auto &Used =
          Uses.try_emplace(InImage.Owner, Reached()).first->second;
      IsUnread |= !Used;
      if (!Used || !Used->count(Name))
        continue;
      ++Users;
      UsesLaterCopy |= InImage.Listed && &InImage != &First;
      Most = std::max(
          Most, std::min(Used->lookup(Name),
                         InImage.IsSure ? Access::Written : Access::Escapes));
    }
    bool IsUpdated = any_of(Loaded.Files, [&](const HostFile *File) {
      return Audit.usesOf(*File).has(Name, CodeSymbol::IsUpdated);
    });
    auto Report = [&](Weight Level, const Twine &Consequence) {
      Audit.report(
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
             IsUnread ? "neither a manifest nor x86-64 code shows which "
                        "kernels use it"
                      : "if the host copies to it, that misses the copy "
                        "that a kernel uses");
  }
}

} // namespace ompnames::verify
