//===- Entries.cpp - Does the runtime get every entry, and find each? -----===//

#include "object/startup/Constructors.h"
#include "ompnames/KernelName.h"
#include "verify/checks/Checks.h"
#include <unordered_map>
#include <unordered_set>

using namespace llvm;

namespace ompnames::verify {

static size_t countOf(const Table &Owner, EntryKind Kind) {
  return count_if(Owner.Entries,
                  [&](const Entry &Host) { return Host.Kind == Kind; });
}

static void reportUnregistered(Context &Audit, const HostFile &File,
                               Compiler Producer) {
  if (Producer == Compiler::Clang)
    Audit.report(
        File, Severity::Fault, Id::NotRegistered,
        "it has offloading code for which no constructor registers a device "
        "image with __tgt_register_lib, so its regions will run on the "
        "host or abort",
        "link with clang and the same -fopenmp-targets or --offload-arch as "
        "the compile, or make static libraries with `ompnames dlink`");
  else
    Audit.report(
        File, Severity::Fault, Id::NotRegistered,
        "it has offloading code, but no constructor calls "
        "GOMP_offload_register_ver, so its regions will run on the host",
        "make a library of its offloading objects with `ompnames dlink --gcc "
        "gcc`, which any linker can link; or link with gcc and -fuse-ld=bfd or "
        "gold, with the offload compiler installed and no -foffload=disable");
}

/// Returns whether all lengths agree.
static bool checkLengths(Context &Audit, const HostFile &File,
                         const Table &Host, const DeviceImage &Image) {
  const PositionalTables &Device = *Image.Positions;
  const std::tuple<EntryKind, uint64_t, StringRef> Lists[] = {
      {EntryKind::Kernel, Device.Kernels.size(), "functions"},
      {EntryKind::Variable, Device.VariableCount, "variables"},
      {EntryKind::IndirectFunction, Device.IndirectFunctionCount,
       "indirect functions"}};
  bool Agree = true;
  for (auto [Kind, OnDevice, What] : Lists) {
    size_t OnHost = countOf(Host, Kind);
    if (OnHost == OnDevice)
      continue;
    Agree = false;
    Audit.report(
        File, Severity::Fault, Id::TableLength,
        "the table of " + What + " has " + Twine(OnHost) + " on the host and " +
            Twine(OnDevice) + " in the image for " + Image.target() +
            "; libgomp pairs them by position, and can't load the image",
        "make a library of its offloading objects with `ompnames dlink --gcc "
        "gcc`, or link with -fuse-ld=bfd or gold and without --gc-sections");
  }
  return Agree;
}

static void checkRegionIds(Context &Audit, const HostFile &File) {
  std::unordered_set<uint64_t> Addresses;
  StringSet<> Unclaimed;
  for (const Table &Each : File.Tables)
    for (const Entry &Host : Each.Entries) {
      Addresses.insert(Host.Address);
      Unclaimed.insert(Host.Name);
    }

  for (const Symbol &Region : File.Symbols) {
    StringRef Name = Region.isDefined() ? kernelOfRegionId(Region.Name) : "";
    if (Name.empty() || (File.IsLinked ? Addresses.count(Region.Address)
                                       : Unclaimed.erase(Name)))
      continue;
    Audit.report(
        File, Severity::Fault, Id::MissingEntry,
        "a region named " + Name +
            " has no offload entry, so launching it will fail",
        File.Manifests.empty() && !Name.contains("__Q")
            ? "compile with the ompnames plugin if the region shares its "
              "line or is emitted twice; otherwise link without "
              "--gc-sections, or with -z nostart-stop-gc"
            : "link without --gc-sections, or with -z nostart-stop-gc",
        Name);
  }
}

static void checkLinked(Context &Audit, const HostFile &File,
                        Compiler Producer) {
  bool IsRegistered = false;
  bool IsLeftOut = false;
  bool HasKernels = false;
  bool IsWhole = true;
  for (const Table &Owner : File.Tables) {
    if (Owner.Producer != Producer)
      continue;
    bool IsUsable = Owner.IsRegistered && !Owner.Images.empty();
    IsRegistered |= IsUsable;
    IsLeftOut |= !IsUsable && !Owner.Entries.empty();
    HasKernels |= countOf(Owner, EntryKind::Kernel) != 0;
    if (Producer == Compiler::Gcc)
      for (const DeviceImage &Image : File.imagesAt(Owner.Images))
        IsWhole &= checkLengths(Audit, File, Owner, Image);
  }
  if (!File.Doubts.empty())
    return;

  bool Launches = is_contained(File.Launches, Producer);
  if (IsLeftOut || (Launches && !IsRegistered))
    return reportUnregistered(Audit, File, Producer);
  if (Launches && !HasKernels && IsWhole)
    Audit.report(
        File, Severity::Fault, Id::MissingEntry,
        "it launches kernels, but the table that it registers has none, so "
        "every launch will fail",
        "link without --gc-sections, or with -z nostart-stop-gc, or with "
        "another linker");
  else if (Producer == Compiler::Clang)
    checkRegionIds(Audit, File);
}

static void checkRegistration(Context &Audit, const HostFile &File) {
  for (const Doubt &Unseen : File.Doubts)
    Audit.report(
        File,
        onlyIf(File.Manifests.empty() && canFollowCode(File.Elf.machine()),
               Severity::Unknown, "whether its images are registered"),
        Unseen.Kind, Unseen.Message, Unseen.Remedy);
  for (const DeviceImage &Image : File.Images)
    if (Image.Format == ImageFormat::Unknown && !Image.Positions)
      Audit.report(
          File,
          onlyIf(File.Manifests.empty(), Severity::Unknown,
                 "an image of unknown format"),
          Id::UnknownImageFormat,
          "the image for " + Image.target() +
              " is not ELF, LLVM bitcode or PTX, so its kernels can't be "
              "listed",
          "if the file is intact, check it on a device");

  for (const DeviceImage &Image : File.Images)
    if (Image.IsLinked && any_of(Image.Undefined, [](StringRef Name) {
          return Name.split('@').first == ClangRegister;
        }))
      Audit.report(
          File, Severity::Fault, Id::HostCodeInImage,
          "its image for " + Image.target() +
              " has taken in the host's code of a device-linked library, so "
              "loading it will hang or fail",
          "give one dlink that library and the program's offloading objects; "
          "or link without --whole-archive, if their kernels don't use it");

  if (File.IsLinked) {
    checkLinked(Audit, File, Compiler::Clang);
    checkLinked(Audit, File, Compiler::Gcc);
    return;
  }
  checkRegionIds(Audit, File);
  for (const Table &Each : File.Tables)
    if (Each.Producer == Compiler::Gcc && !Each.IsRegistered &&
        !File.HasGccBytecode)
      Audit.report(
          File, Severity::Fault, Id::NoDeviceCode,
          "it has offload entries but no .gnu.offload_lto_ sections, so a "
          "link can't make an image for them",
          "compile it again, and don't strip those sections");
}

void reportMissing(Context &Audit, const Item &Listed, const Target &Device) {
  Audit.report(
      Listed, Severity::Fault, Id::MissingInImage,
      " is not in the image for " + Device.str() +
          ", so the program will fail on that device",
      remedyFor(Listed,
                "compile every object for that target, and with the ompnames "
                "plugin, which gives both sides one name",
                "compile every object for that target"));
}

/// Whether the runtime takes another of a linked table's images on every device
/// that the one at \p Place suits.
static bool isNeverLoaded(const HostFile &File, ArrayRef<unsigned> Images,
                          size_t Place) {
  const Target &Own = File.Images[Images[Place]].Device;
  auto HasRival = [&](ArrayRef<unsigned> Others) {
    return any_of(File.imagesAt(Others), [&](const DeviceImage &Other) {
      return Own.isGpu() ? Own == Other.Device
                         : Own.machine() == Other.Device.machine();
    });
  };
  return File.IsLinked && !File.ClangMajors.empty() &&
         all_of(File.ClangMajors, [&](unsigned Major) {
           ClangAbi Abi = ClangAbi::forMajor(Major);
           return (Abi.LoadsFirstImage && HasRival(Images.take_front(Place))) ||
                  (Abi.LoadsLastImage &&
                   HasRival(Images.drop_front(Place + 1)));
         });
}

static void checkPresence(Context &Audit, const Item &Listed) {
  ArrayRef<unsigned> Images = Listed.Owner->Images;
  for (size_t Place = 0; Place != Images.size(); ++Place) {
    const DeviceImage &Image = Listed.File->Images[Images[Place]];
    // Clang 14 has entries for static variables, which stripping hides.
    bool IsHidden =
        Image.IsStripped && Listed.Host->Kind == EntryKind::Variable;
    if (Image.Format != ImageFormat::Unknown && !IsHidden &&
        !Listed.isIn(Image) && !isNeverLoaded(*Listed.File, Images, Place))
      reportMissing(Audit, Listed, Image.Device);
  }
}

/// AddressSanitizer counts a variable's red zone in the size of its symbol.
static void checkSize(Context &Audit, const Item &Listed) {
  const Entry &Host = *Listed.Host;
  if (Host.Kind != EntryKind::Variable || !Host.Size ||
      Listed.Named != Namer::None)
    return;
  for (const DeviceImage &Image : Listed.File->imagesAt(Listed.Images)) {
    ArrayRef<unsigned> Namesakes = Image.ByName.find(Host.Name)->second;
    uint64_t Size = Image.Symbols[Namesakes.front()].Size;
    auto Agrees = [&](unsigned At) {
      return Image.Symbols[At].Size == Host.Size;
    };
    auto IsSanitizer = [](StringRef Name) { return Name.contains("asan_"); };
    if (Size && none_of(Namesakes, Agrees) &&
        !(Size > Host.Size && any_of(Image.Undefined, IsSanitizer)))
      Audit.report(
          Listed, Severity::Fault, Id::VariableSize,
          " has " + Twine(Host.Size) + " bytes on the host and " + Twine(Size) +
              " for " + Image.target() +
              ", so the runtime will refuse the image or copy the wrong bytes",
          "give it the same type on both sides, and in every unit");
  }
}

/// Clang 14 lists static variables by their plain names, and on a CPU pairs
/// them by position, which works.
static bool isPairedByPosition(const Item &Listed, size_t Copies) {
  return Listed.Host->Kind == EntryKind::Variable &&
         all_of(Listed.Owner->Images, [&](unsigned Index) {
           const DeviceImage &Image = Listed.File->Images[Index];
           auto Found = Image.ByName.find(Listed.Host->Name);
           return !Image.Device.isGpu() &&
                  (Image.IsStripped || (Found != Image.ByName.end() &&
                                        Found->second.size() >= Copies));
         });
}

/// The catalog has merged the entries that agree in both name and address.
static void checkDuplicates(Context &Audit, const HostFile &File) {
  DenseMap<std::pair<const Table *, StringRef>, size_t> Copies;
  std::unordered_map<uint64_t, const Item *> KernelAt;
  for (const Item &Listed : Audit.itemsOf(File)) {
    const Entry &Host = *Listed.Host;
    if (!Listed.Owner->IsRegistered)
      continue;
    size_t Count = ++Copies[{Listed.Owner, Host.Name}];
    if (Listed.Owner->Producer == Compiler::Clang && Count > 1 &&
        !isPairedByPosition(Listed, Count))
      Audit.report(
          Listed, Severity::Fault, Id::DuplicateEntry,
          " has another entry, at " + hexAddress(Host.Address) +
              ", and the runtime will pair both with one device symbol",
          "compile with the ompnames plugin, and give each unit its own "
          "unit-id if you set one; rename a variable");

    if (Host.Kind != EntryKind::Kernel || !Host.Address)
      continue;
    auto [Slot, IsNew] = KernelAt.try_emplace(Host.Address, &Listed);
    // An inline function's entry may be in the tables of two libraries.
    if (!IsNew && (Slot->second->Host->Name != Host.Name ||
                   Listed.Owner->Producer == Compiler::Gcc))
      Audit.report(Listed, Severity::Fault, Id::DuplicateEntry,
                   " has the host address " + hexAddress(Host.Address) +
                       " of " + describe(*Slot->second) +
                       ", so the runtime can't tell their launches apart",
                   "link without folding identical sections (--icf=none)");
  }
}

void checkTables(Context &Audit, const HostFile &File) {
  checkRegistration(Audit, File);
  if (File.IsLinked)
    checkDuplicates(Audit, File);
  for (const Item &Listed : Audit.itemsOf(File)) {
    if (Listed.Owner->Producer != Compiler::Clang)
      continue;
    checkSize(Audit, Listed);
    if (File.IsLinked)
      checkPresence(Audit, Listed);
  }
}

} // namespace ompnames::verify
