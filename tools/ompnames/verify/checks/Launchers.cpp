//===- Launchers.cpp - A launch that loses to a copy without one ----------===//
//
// An inline function or a template is compiled by every unit that uses it, and
// the first copy is kept. If that unit was built without offloading, the region
// runs on the host, on data that may have moved to the device:
//
//   inline void scale(int *V) {     // also in report.o, from g++
//   #pragma omp target map(V[0])
//     *V *= 2;
//
//===----------------------------------------------------------------------===//

#include "object/References.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Devices.h"
#include "verify/Copies.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

static void reportDisplaced(Context &Audit, const Item &Kernel, bool IsSure,
                            const Twine &Cause) {
  Audit.report(
      Kernel, faultIf(IsSure, "why a kernel is never launched"),
      Id::DisplacedLaunch,
      " is launched by an inline function or a template, and " + Cause +
          ", so the region " + (IsSure ? "will" : "may") + " run on the host",
      "compile every unit that uses it with Clang and the same offloading "
      "flags, or make it static");
}

using LaunchersByKernel = DenseMap<StringRef, std::vector<StringRef>>;

/// By kernel, the functions of an object that launch it.
static LaunchersByKernel findLaunchers(const HostFile &File) {
  LaunchersByKernel Launchers;
  std::map<uint64_t, StringRef> Functions;
  for (const Symbol &Each : File.Symbols)
    if (Each.IsFunction && Each.Size)
      Functions[Each.Address + Each.Size] = Each.Name;
  ReadGuard Guard(File.Bytes.size());
  for (const ElfFile::Section &Sec : File.Elf.sections())
    if (Sec.Header->sh_flags & ELF::SHF_EXECINSTR)
      for (const Relocation &Pointer : File.Elf.relocationsOf(Sec, Guard)) {
        StringRef Kernel =
            Pointer.SymbolIndex < File.Symbols.size()
                ? kernelOfRegionId(File.Symbols[Pointer.SymbolIndex].Name)
                : "";
        if (auto Around = Functions.upper_bound(Sec.Address + Pointer.Offset);
            !Kernel.empty() && Around != Functions.end())
          Launchers[Kernel].push_back(Around->second);
      }
  return Launchers;
}

// The optimiser also puts a launch into callers of the region's function. If
// one of those loses, the winner may still call the function in this object.
void checkLaunchers(Context &Audit, const Link &Objects) {
  for (const HostFile *File : Objects.offloading()) {
    if (!Objects.takes(*File))
      continue;
    auto Launchers = findLaunchers(*File);
    for (const Item &Kernel : Audit.clangKernelsOf(*File)) {
      std::vector<StringRef> &Functions = Launchers[Kernel.Host->Name];
      Functions.insert(Functions.begin(), Kernel.Parent);
      auto Lost = find_if(Functions, [&](StringRef Name) {
        return Audit.linkageOf(*File, Name) == Linkage::Shared &&
               Objects.linkageOf(Name) != Linkage::Strong &&
               !Audit.hasKernelIn(*Objects.definer(Name), Kernel.Parent);
      });
      if (Lost == Functions.end())
        continue;
      const HostFile &Winner = *Objects.definer(*Lost);
      // It may call one by name, or a strong one through a virtual table.
      if (*Lost != Kernel.Parent &&
          any_of(Winner.Symbols, [&](const Symbol &Needed) {
            return !Needed.isDefined() && is_contained(Functions, Needed.Name);
          }))
        continue;
      bool IsSure =
          *Lost == Kernel.Parent || none_of(Functions, [&](StringRef Name) {
            return Audit.linkageOf(*File, Name) == Linkage::Strong;
          });
      if (IsSure || hasOneDefinition(Audit, Kernel))
        reportDisplaced(Audit, Kernel, IsSure,
                        "the link keeps " + Winner.Name + "'s copy of " +
                            *Lost + ", which launches nothing");
    }
  }
}

// Nothing mentions the region ID of a launch that was displaced; but nor of one
// under `if(false)`, or one that the optimiser removed. So it takes a second
// sign that the unit did compile the launch.
void checkLaunchers(Context &Audit, const HostFile &File, Ties &Objects) {
  std::vector<const Item *> Kernels;
  std::unordered_set<uint64_t> Addresses;
  bool IsStripped = File.Elf.isStripped();
  for (const Item &Kernel : Audit.clangKernelsOf(File)) {
    ArrayRef<const Symbol *> Parent = Audit.definitions(File, Kernel.Parent);
    if (File.Elf.machine() != ELF::EM_X86_64 ||
        (Parent.size() != 1 && !IsStripped) || !hasOneDefinition(Audit, Kernel))
      continue;
    Kernels.push_back(&Kernel);
    Addresses.insert(Kernel.Host->Address);
    for (const Symbol *Version : Audit.definitions(File, Kernel.Host->Name))
      Addresses.insert(Version->Address);
  }
  if (Kernels.empty())
    return;
  // A launch inside `parallel` is in a local function, which outlives a parent
  // that is dropped. Up to Clang 16 its name doesn't say whose it is.
  StringMap<std::vector<uint64_t>> Outlined;
  for (const Symbol &Part : File.Symbols)
    if (Part.IsFunction && Part.Link == Linkage::Local &&
        Part.Name.contains(OutlinedSuffix)) {
      Outlined[Part.Name.split(OutlinedSuffix).first].push_back(Part.Address);
      Addresses.insert(Part.Address);
    }
  std::unordered_set<uint64_t> Mentioned =
      findMentioned(File, std::move(Addresses));
  DenseSet<StringRef> Launching;
  for (const Item *Each : Kernels)
    if (Mentioned.count(Each->Host->Address))
      Launching.insert(Each->Parent);
  auto IsUsed = [&](uint64_t Address) { return Mentioned.count(Address); };
  bool HasUnusedPart = !all_of(Outlined[""], IsUsed);
  // GNU ld keeps the symbols that dropped code used.
  bool DroppedEveryLaunch =
      File.Launches.empty() && any_of(File.Symbols, [](const Symbol &Each) {
        return is_contained(ClangLaunches, Each.Name.split('@').first);
      });

  std::map<const HostFile *, LaunchersByKernel> OfUnit;
  for (const Item *Kernel : Kernels) {
    ArrayRef<const Symbol *> Versions =
        Audit.definitions(File, Kernel->Host->Name);
    if (Launching.count(Kernel->Parent)) {
      const std::vector<uint64_t> &Own = Outlined[Kernel->Parent];
      if (Own.empty() ? Kernel->Repeats == 1 && HasUnusedPart
                      : none_of(Own, IsUsed))
        reportDisplaced(Audit, *Kernel, /*IsSure=*/false,
                        "nothing calls a parallel region's function: the link "
                        "may have kept another copy of " +
                            Kernel->Parent);
      continue;
    }
    HostFiles Units = Objects.unitsOf(*Kernel);
    auto IsUncalled = [&](const Symbol *Host) {
      return !IsUsed(Host->Address);
    };
    auto Launches = [&](const HostFile *Unit) {
      auto [Slot, IsNew] = OfUnit.try_emplace(Unit);
      if (IsNew)
        Slot->second = findLaunchers(*Unit);
      return Slot->second.count(Kernel->Host->Name);
    };
    // Without symbols, --gc-sections may as well have dropped the parent.
    if (!IsStripped && (DroppedEveryLaunch || any_of(Versions, IsUncalled) ||
                        any_of(Units, Launches)))
      reportDisplaced(Audit, *Kernel, /*IsSure=*/true,
                      "the link kept a copy of " + Kernel->Parent +
                          " that launches nothing");
    else if (IsStripped ||
             (Versions.empty() && Units.size() != Kernel->Repeats))
      reportDisplaced(Audit, *Kernel, /*IsSure=*/false,
                      "no launch of it is left: it was optimised out, or the "
                      "link kept another copy of " +
                          Kernel->Parent);
  }
}

/// \p First has the copy of the kernel's parent that the loader takes.
static void checkInterposed(Context &Audit, const Item &Kernel,
                            const HostFile *First) {
  if (!First || Audit.linkageOf(*First, Kernel.Parent) != Linkage::Weak)
    return;
  std::string Cause = "the loader takes " + First->Name + "'s copy of " +
                      Kernel.Parent + ", which ";
  auto HasDeviceOf = [&](const DeviceImage &Theirs) {
    return any_of(Kernel.File->Images, [&](const DeviceImage &Own) {
      return deviceKindOf(Own.Device.Triple) ==
             deviceKindOf(Theirs.Device.Triple);
    });
  };
  if (!Audit.hasKernelIn(*First, Kernel.Parent))
    reportDisplaced(Audit, Kernel, /*IsSure=*/true, Cause + "launches nothing");
  // An exported ID may lead back to this file's image.
  else if (!First->Dynamic.Exports.count(
               ("." + Kernel.Host->Name + RegionIdSuffix).str()) &&
           !Kernel.File->Images.empty() && none_of(First->Images, HasDeviceOf))
    reportDisplaced(Audit, Kernel, /*IsSure=*/true,
                    Cause + "has a kernel for none of this file's devices");
}

/// As with one module that two libraries have in two precisions.
static void checkReplaced(Context &Audit, const Item &Kernel,
                          const HostFile *First) {
  if (First && First != Kernel.File && !Audit.find(*First, Kernel.Host->Name) &&
      Audit.isFirst(*Kernel.File, Kernel.Parent))
    Audit.report(Kernel, unchecked("functions that another file replaces"),
                 Id::DisplacedLaunch,
                 " is never launched through " + Kernel.Parent +
                     ", as the loader takes " + First->Name +
                     "'s, which is other code",
                 "link the library with -Bsymbolic-functions, if it should "
                 "keep its own");
}

void checkLaunchers(Context &Audit, const Process &Loaded) {
  for (const HostFile *File : Loaded.Files)
    for (const Item &Kernel : Audit.clangKernelsOf(*File)) {
      if (!File->Dynamic.Bound.count(Kernel.Parent))
        continue;
      if (Audit.linkageOf(*File, Kernel.Parent) == Linkage::Strong)
        checkReplaced(Audit, Kernel, Loaded.exporter(Kernel.Parent));
      else if (hasOneDefinition(Audit, Kernel))
        checkInterposed(Audit, Kernel, Loaded.exporter(Kernel.Parent));
    }
}

} // namespace ompnames::verify
