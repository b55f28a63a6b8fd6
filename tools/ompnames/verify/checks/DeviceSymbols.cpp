//===- DeviceSymbols.cpp - Will device code find all that it needs? -------===//

#include "ompnames/ClangNames.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

static constexpr StringLiteral DeclareTargetRemedy =
    "declare it `declare target` where it is defined, and compile that unit "
    "for the same targets; if it is in a library from `ompnames dlink`, give "
    "both to one dlink";
static constexpr StringLiteral UnusedCodeGap =
    "whether a kernel uses a symbol that its image lacks";

namespace {

/// The names that a device link will have to choose from, for each target.
class NamesByTarget {
public:
  void add(const DeviceImage &Image) {
    DenseSet<StringRef> &Own = Names[Image.Device];
    for (const Symbol &Each : Image.Symbols)
      if (Each.Link != Linkage::Local)
        Own.insert(Each.Name);
  }

  bool has(const Target &Device, StringRef Name) const {
    return any_of(Names, [&](const auto &Each) {
      return Each.second.count(Name) && Each.first.meet(Device);
    });
  }

private:
  std::map<Target, DenseSet<StringRef>> Names;
};

/// For each device-linked library, the member that has its images.
using Registrars = DenseMap<StringRef, const HostFile *>;

} // namespace

static void checkKernels(Context &Audit, const HostFile &File,
                         const NamesByTarget &Unlinked,
                         const Registrars &Libraries) {
  const HostFile *Registrar = Libraries.lookup(libraryOf(File));
  for (const Item &Listed : Audit.itemsOf(File)) {
    if (Listed.Owner->Producer != Compiler::Clang)
      continue;
    // `ld -r` may have put an ordinary object with a library's member.
    const HostFile *Library =
        File.Elf.isObject() &&
                isClaimedEntrySection(
                    File.Elf.sections()[Listed.Host->Section].Name)
            ? Registrar
            : nullptr;
    if (!Library && Listed.Owner->Images.empty()) {
      Audit.report(
          File, Severity::Fault, Id::NoDeviceCode,
          "it has offload entries but no device code, so a link can't make an "
          "image for them",
          "compile it again without --offload-host-only, and don't strip its "
          "offloading sections; keep the members of an "
          "archive from `ompnames dlink` together");
      return;
    }
    // Another unit may define a variable, or a template's kernel.
    if (Listed.Host->Kind == EntryKind::Variable)
      continue;
    if (Library) {
      for (const DeviceImage &Image : Library->Images)
        if (Image.IsLinked && Image.Format != ImageFormat::Unknown &&
            !Listed.isIn(Image))
          reportMissing(Audit, Listed, Image.Device);
      continue;
    }
    TargetSet Absent = Listed.Owner->Targets;
    for (const DeviceImage &Image : File.imagesAt(Listed.Images))
      Absent.erase(Image.Device);
    for (const Target &Device : Absent)
      if (!Unlinked.has(Device, Listed.Host->Name) &&
          none_of(File.Images, [](const DeviceImage &Image) {
            return Image.Format == ImageFormat::Unknown;
          }))
        reportMissing(Audit, Listed, Device);
  }
}

/// A program may replace these on the host, and a device has its own.
static bool isRuntimeFunction(StringRef Name) {
  constexpr StringLiteral Prefixes[] = {"__", "_Zd", "_Zn", "omp_", "llvm."};
  constexpr StringLiteral Names[] = {"abort",  "calloc", "free",    "malloc",
                                     "memcmp", "memcpy", "memmove", "memset",
                                     "printf", "realloc"};
  return is_contained(Names, Name) || any_of(Prefixes, [&](StringRef Each) {
           return hasPrefix(Name, Each);
         });
}

/// What the link's kernels are known to use. A unit without facts may use all
/// that it refers to.
static Reached findUsed(Context &Audit, const Link &Objects) {
  std::vector<StringRef> Roots, Unsure;
  for (const HostFile *File : Objects.taken()) {
    append_range(Roots, map_range(Audit.itemsOf(*File), rootOf));
    for (const DeviceImage &Image : File->Images)
      if (!hasFacts(*File) ||
          (Image.Format == ImageFormat::Elf && !Image.Device.isGpu() &&
           ClangAbi::forMajor(File->Manifests.front().ClangMajor)
               .CpuLinkNeedsAllSymbols))
        append_range(Unsure, Image.Undefined);
  }
  append_range(Roots, Unsure);
  Reached Used = DeviceUses(Objects.taken()).reachedFrom(Roots);
  for (StringRef Name : Unsure)
    Used.insert({Name, Access::Read});
  return Used;
}

/// The loader binds a CPU's image to the host's side of another file. There it
/// gets copies of the variables that no update and no other kernel reaches.
static void checkBorrowed(Context &Audit, const HostFile &File, StringRef Name,
                          const HostFile &Definer,
                          const std::optional<Reached> &Used) {
  if (Used && !Used->count(Name))
    return;
  const DeviceUses &Facts = Audit.usesOf(Definer);
  Reached Variables = Facts.reachedFrom(Name);
  Variables.insert({Name, Used ? Used->lookup(Name) : Access::Escapes});
  for (auto [Variable, Done] : Variables)
    if (const Item *Listed = Audit.find(Definer, Variable);
        Listed && !isConstantOnHost(Audit, Definer, Variable) &&
        Audit.isFirst(File, Variable)) {
      const auto &There = Audit.usesOf(Definer, *Listed->Owner);
      Audit.report(File,
                   faultIf(!There ||
                               std::max(Done, There->lookup(Variable)) ==
                                   Access::Written ||
                               Facts.has(Variable, CodeSymbol::IsUpdated),
                           "whether another image's variable changes"),
                   Id::UndefinedDeviceSymbol,
                   "a kernel of it uses " + Variable +
                       " in the host's memory, as the device's copy is in " +
                       Definer.Name + "'s image",
                   OneImageRemedy, Variable);
    }
}

/// A symbol that the host's code doesn't define either is a library's.
static void checkUndefined(Context &Audit, const HostFile &File,
                           const Link &Objects, const NamesByTarget &Unlinked,
                           const std::optional<Reached> &Used) {
  for (const DeviceImage &Image : File.Images)
    for (StringRef Name : Image.Undefined) {
      if (Image.IsLinked || isRuntimeFunction(Name) ||
          Unlinked.has(Image.Device, Name))
        continue;
      const HostFile *Definer = Objects.definer(Name);
      for (const HostFile *Library : Objects.sharedLibraries())
        if (!Definer && !Image.Device.isGpu())
          checkBorrowed(Audit, File, Name, *Library, Used);
        else if (!Definer && Audit.find(*Library, Name))
          Definer = Library;
      // The link of a CPU's image is given the host's archives.
      if (Definer && !Image.Device.isGpu() && !Definer->MemberName.empty() &&
          !Definer->offloads())
        continue;
      if (!Definer || !Audit.isFirst(File, Name))
        continue;
      // A library may have an instance of the same template.
      bool IsOnly = Audit.linkageOf(*Definer, Name) == Linkage::Strong;
      Audit.report(
          File,
          faultIf(IsOnly && Used->count(Name),
                  Used->count(Name) ? "whether a library has a device symbol"
                                    : UnusedCodeGap),
          Id::UndefinedDeviceSymbol,
          "its code for " + Image.target() + " uses " + Name + ", which " +
              Definer->Name + " defines for " +
              (Definer->IsLinked ? "its own image" : "the host") +
              " alone, so the device link or the launch will fail" +
              (!Used->count(Name) ? " if a kernel reaches that code"
               : !IsOnly          ? " unless a library has it too"
                                  : ""),
          Definer->IsLinked ? OneImageRemedy : DeclareTargetRemedy, Name);
    }
}

void checkDeviceSymbols(Context &Audit, const Link &Objects) {
  NamesByTarget Unlinked;
  Registrars Libraries;
  for (const HostFile *File : Objects.offloading()) {
    for (const DeviceImage &Image : File->Images)
      if (!Image.IsLinked)
        Unlinked.add(Image);
    if (File->registersTable())
      Libraries[libraryOf(*File)] = File;
  }
  std::optional<Reached> Used = findUsed(Audit, Objects);
  for (const HostFile *File : Objects.offloading()) {
    checkKernels(Audit, *File, Unlinked, Libraries);
    if (Objects.takes(*File))
      checkUndefined(Audit, *File, Objects, Unlinked, Used);
  }
}

/// Up to Clang 16 the offload runtime calls libomp, but doesn't ask for it.
static void checkHostRuntime(Context &Audit, const Process &Loaded) {
  const HostFile *Runtime = Loaded.exporter(ClangRegister);
  if (Runtime && Runtime->Dynamic.Bound.count(HostRuntimeFunction) &&
      !Loaded.exporter(HostRuntimeFunction) &&
      any_of(Loaded.Files, [](const HostFile *Each) {
        return is_contained(Each->Launches, Compiler::Clang);
      }))
    Audit.report(Loaded.root(), Severity::Fault, Id::MissingLibomp,
                 Runtime->Name + " calls libomp, which nothing loads, so the "
                                 "first launch will crash",
                 "link with -Wl,--push-state,--no-as-needed "
                 "-lomp -Wl,--pop-state, or without --as-needed");
}

/// A CPU's image is a shared library, and Clang 14 and 15 link it even if it
/// lacks a symbol.
static void checkImage(Context &Audit, const HostFile &File, const Table &Owner,
                       const DeviceImage &Image, const Process &Loaded,
                       Loader &Libraries) {
  const std::optional<Reached> &Used = Audit.usesOf(File, Owner);
  std::vector<StringRef> Absent;
  for (StringRef Name : Image.Undefined)
    if (const HostFile *Definer = Loaded.exporter(Name))
      checkBorrowed(Audit, File, Name, *Definer, Used);
    // A version shows that the image's link found the symbol.
    else if (!Name.contains('@') && Loaded.isWhole())
      Absent.push_back(Name);
  if (Absent.empty())
    return;
  Expected<HostFile> Library =
      readHostFile({File.Path, File.Name, "", Image.Bytes});
  if (!Library)
    return consumeError(Library.takeError());
  Process OfImage = Libraries.load(*Library);
  for (const Process::Absence &Each : OfImage.Missing)
    if (none_of(Loaded.Files, [&](const HostFile *Other) {
          return Other->Dynamic.Soname == Each.Name;
        }))
      return;
  // The loader looks for a function only when it is called.
  for (StringRef Name : Absent)
    if (!OfImage.exporter(Name) && Library->Dynamic.Bound.count(Name))
      Audit.report(File,
                   faultIf(!Used || Used->count(Name) ||
                               none_of(Audit.definitions(File, Name),
                                       std::mem_fn(&Symbol::IsFunction)),
                           UnusedCodeGap),
                   Id::UndefinedDeviceSymbol,
                   "its image for " + Image.target() + " uses " + Name +
                       ", which nothing defines for it, so a launch that "
                       "needs it will fail",
                   DeclareTargetRemedy, Name);
}

void checkLoading(Context &Audit, const Process &Loaded, Loader &Libraries) {
  if (Loaded.isWhole())
    checkHostRuntime(Audit, Loaded);
  for (const HostFile *File : Loaded.Files)
    for (const Table &Owner : File->Tables)
      for (const DeviceImage &Image : File->imagesAt(Owner.Images))
        if (Image.Format == ImageFormat::Elf && !Image.Device.isGpu())
          checkImage(Audit, *File, Owner, Image, Loaded, Libraries);
}

} // namespace ompnames::verify
