//===- Registration.cpp - Does the runtime get whole tables? --------------===//

#include "object/startup/Constructors.h"
#include "ompnames/Compat.h"
#include "ompnames/KernelName.h"
#include "verify/checks/Checks.h"
#include "llvm/ADT/StringSet.h"
#include <unordered_set>

using namespace llvm;

namespace ompnames::verify {

static size_t countOf(const Table &Each, EntryKind Kind) {
  return count_if(Each.Entries,
                  [&](const Entry &Host) { return Host.Kind == Kind; });
}

static void reportUnregistered(Compiler Producer, const Reporter &Report) {
  if (Producer == Compiler::Clang)
    Report(Severity::Fault, Id::NotRegistered,
           "it has offloading code for which no constructor registers a device "
           "image with __tgt_register_lib, so its regions will run on the "
           "host or abort",
           "link with clang and the same -fopenmp-targets or --offload-arch as "
           "the compile, or make static libraries with `ompnames dlink`");
  else
    Report(
        Severity::Fault, Id::NotRegistered,
        "it has offloading code, but no constructor calls "
        "GOMP_offload_register_ver, so its regions will run on the host",
        "make a library of its offloading objects with `ompnames dlink --gcc "
        "gcc`, which any linker can link; or link with gcc and -fuse-ld=bfd or "
        "gold, with the offload compiler installed and no -foffload=disable");
}

/// Returns whether all lengths agree.
static bool checkLengths(const Table &Host, const DeviceImage &Image,
                         const Reporter &Report) {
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
    Report(
        Severity::Fault, Id::TableLength,
        "the table of " + What + " has " + Twine(OnHost) + " on the host and " +
            Twine(OnDevice) + " in the image for " + Image.target() +
            "; libgomp pairs them by position, and can't load the image",
        "make a library of its offloading objects with `ompnames dlink --gcc "
        "gcc`, or link with -fuse-ld=bfd or gold and without --gc-sections");
  }
  return Agree;
}

/// Returns whether every region ID has an entry.
static bool checkRegionIds(const HostFile &File, const Reporter &Report) {
  std::unordered_set<uint64_t> Addresses;
  StringSet<> Unclaimed;
  for (const Table &Each : File.Tables)
    for (const Entry &Host : Each.Entries) {
      Addresses.insert(Host.Address);
      Unclaimed.insert(Host.Name);
    }

  bool AllFound = true;
  for (const Symbol &Each : File.Symbols) {
    StringRef Name = Each.isDefined() ? kernelOfRegionId(Each.Name) : "";
    if (Name.empty() ||
        (File.IsLinked ? Addresses.count(Each.Address) : Unclaimed.erase(Name)))
      continue;
    AllFound = false;
    Report(Severity::Fault, Id::MissingEntry,
           "a region named " + Name +
               " has no offload entry, so launching it will fail",
           File.Manifests.empty() && !Name.contains("__Q")
               ? "compile with the ompnames plugin if the region shares its "
                 "line or is emitted twice; otherwise link without "
                 "--gc-sections, or with -z nostart-stop-gc"
               : "link without --gc-sections, or with -z nostart-stop-gc",
           Name);
  }
  return AllFound;
}

static void checkLinked(const HostFile &File, Compiler Producer,
                        const Reporter &Report) {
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
      for (unsigned Image : Owner.Images)
        IsWhole &= checkLengths(Owner, File.Images[Image], Report);
  }
  if (!File.Doubts.empty())
    return;

  bool Launches = is_contained(File.Launches, Producer);
  if (IsLeftOut || (Launches && !IsRegistered))
    return reportUnregistered(Producer, Report);
  if (Launches && !HasKernels && IsWhole)
    Report(Severity::Fault, Id::MissingEntry,
           "it launches kernels, but the table that it registers has none, so "
           "every launch will fail",
           "link without --gc-sections, or with -z nostart-stop-gc, or with "
           "another linker");
  else if (Producer == Compiler::Clang)
    checkRegionIds(File, Report);
}

void checkRegistration(Context &Audit, const HostFile &File) {
  Reporter Report = Audit.about(File);
  for (const Doubt &Each : File.Doubts)
    Report(onlyIf(File.Manifests.empty() && canFollowCode(File.Elf.machine()),
                  Severity::Unknown, "whether its images are registered"),
           Each.Kind, Each.Message, Each.Remedy);
  for (const DeviceImage &Image : File.Images)
    if (Image.Format == ImageFormat::Unknown && !Image.Positions)
      Report(onlyIf(File.Manifests.empty(), Severity::Unknown,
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
      Report(
          Severity::Fault, Id::HostCodeInImage,
          "its image for " + Image.target() +
              " has taken in the host's code of a device-linked library, so "
              "loading it will hang or fail",
          "give one dlink that library and the program's offloading objects; "
          "or link without --whole-archive, if their kernels don't use it");

  if (File.IsLinked) {
    checkLinked(File, Compiler::Clang, Report);
    checkLinked(File, Compiler::Gcc, Report);
    return;
  }
  checkRegionIds(File, Report);
  for (const Table &Each : File.Tables)
    if (Each.Producer == Compiler::Gcc && !Each.IsRegistered &&
        !File.HasGccBytecode)
      Report(Severity::Fault, Id::NoDeviceCode,
             "it has offload entries but no .gnu.offload_lto_ sections, so a "
             "link can't make an image for them",
             "compile it again, and don't strip those sections");
}

} // namespace ompnames::verify
