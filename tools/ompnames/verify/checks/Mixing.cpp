//===- Mixing.cpp - Objects that should not meet in one program -----------===//

#include "ompnames/ClangNames.h"
#include "verify/checks/Checks.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

static constexpr StringLiteral RuntimeGap =
    "whether the runtime suits all kernels";

static constexpr size_t MaxCompared = 64;

static bool shareDevice(const Target &One, const Target &Other) {
  return One.runsOn(Other) || Other.runsOn(One) ||
         (!One.isGpu() && One.machine() == Other.machine());
}

/// How many of \p Targets have something in common with one of \p Others.
static size_t countShared(const TargetSet &Targets, const TargetSet &Others) {
  return count_if(Targets, [&](const Target &One) {
    return any_of(Others,
                  [&](const Target &Other) { return shareDevice(One, Other); });
  });
}

static void checkTargets(Context &Audit, const HostFiles &Files) {
  std::map<TargetSet, const HostFile *> ByTargets;
  for (const HostFile *File : Files) {
    TargetSet Targets;
    for (const DeviceImage &Image : File->Images)
      if (!Image.IsLinked && !Image.Device.Triple.empty())
        Targets.insert(Image.Device);
    if (Targets.empty() || ByTargets.size() == MaxCompared ||
        !ByTargets.emplace(Targets, File).second)
      continue;
    auto Other = find_if(ByTargets, [&](const auto &Each) {
      return !countShared(Targets, Each.first);
    });
    bool AreDisjoint = Other != ByTargets.end();
    if (!AreDisjoint)
      Other = find_if(ByTargets, [&](const auto &Each) {
        return countShared(Targets, Each.first) != Targets.size() ||
               countShared(Each.first, Targets) != Each.first.size();
      });
    if (Other != ByTargets.end())
      Audit.report(*File, faultIf(AreDisjoint, "which targets the link is for"),
                   AreDisjoint ? Id::DisjointTargets : Id::PartialTargets,
                   "it has kernels for " + describe(Targets) + ", and " +
                       Other->second->Name + " for " + describe(Other->first) +
                       (AreDisjoint
                            ? ", so no device can run both"
                            : ", so the program will fail on a device that "
                              "only one of them serves"),
                   "compile all objects for the same targets");
  }
}

/// Clang makes an image for each spelling of a triple and each processor, even
/// for an object without kernels. The runtime takes one that suits the device.
static void checkImages(Context &Audit, const Link &Objects) {
  auto IsUnlinked = [](const DeviceImage &Piece) {
    return !Piece.IsLinked && !Piece.Device.Triple.empty();
  };
  const HostFiles &Files = Objects.taken();
  // Each with the place of the object that makes it.
  std::map<std::string, std::pair<Target, size_t>> Images;
  for (size_t Place = 0; Place != Files.size(); ++Place)
    for (const DeviceImage &Piece :
         make_filter_range(Files[Place]->Images, IsUnlinked))
      if (Images.size() != MaxCompared)
        Images.try_emplace(Piece.Device.str(), Piece.Device, Place);
  struct Gap {
    const HostFile *File, *Maker;
    const Target *Own, *Image;
  };
  std::vector<Gap> Gaps;
  for (const auto &[Image, Made] : make_second_range(Images)) {
    std::vector<Gap> Outside;
    // Another object may bring the same kernels, from a header.
    DenseSet<StringRef> Present;
    for (size_t Place = 0; Place != Files.size(); ++Place) {
      const Target *Rival = nullptr;
      bool IsInside = false;
      for (const DeviceImage &Piece :
           make_filter_range(Files[Place]->Images, IsUnlinked)) {
        const Target &Own = Piece.Device;
        // Code with other settings, as for xnack, joins only an earlier image.
        IsInside |= Own.Triple == Image.Triple &&
                    (Own.Arch == Image.Arch ||
                     (Made <= Place && Own.meet(Image) &&
                      Own.Arch.empty() == Image.Arch.empty()));
        // checkTargets compares the objects that have kernels.
        if (shareDevice(Own, Image) ||
            (!Rival && !Files[Made]->hasClangKernels()))
          Rival = &Own;
      }
      if (IsInside)
        for (const Table &Owner : Files[Place]->Tables)
          for (const Entry &Host : Owner.Entries)
            Present.insert(Host.Name);
      else if (Rival && Files[Place]->hasClangKernels())
        Outside.push_back({Files[Place], Files[Made], Rival, &Image});
    }
    auto First = find_if(Outside, [&](const Gap &Suspect) {
      return any_of(Suspect.File->Tables, [&](const Table &Owner) {
        return any_of(Owner.Entries, [&](const Entry &Host) {
          return !Present.contains(Host.Name);
        });
      });
    });
    if (First != Outside.end())
      Gaps.push_back(*First);
  }
  for (const auto &[File, Maker, Own, Image] : Gaps)
    Audit.report(
        *File,
        faultIf(Gaps.size() == Images.size(), "which image a device gets"),
        Id::PartialTargets,
        "its kernels are for " + Own->str() + ", and " + Maker->Name +
            " makes the link add an image for " + Image->str() +
            ", which may lack them" +
            (shareDevice(*Own, *Image) ? " and suits the same device" : ""),
        "compile all objects with the same triple and -march or "
        "--offload-arch");
}

static void checkMajors(Context &Audit, const HostFiles &Files) {
  std::map<unsigned, const HostFile *> ByMajor;
  for (const HostFile *File : Files)
    for (unsigned Major : File->ClangMajors) {
      if (!ByMajor.emplace(Major, File).second || ByMajor.size() == 1)
        continue;
      auto [OtherMajor, Other] = ByMajor.begin()->first == Major
                                     ? *ByMajor.rbegin()
                                     : *ByMajor.begin();
      // `ld -r` may have joined it with host code of any compiler.
      if (Other == File)
        continue;
      ClangAbi One = ClangAbi::forMajor(Major),
               Two = ClangAbi::forMajor(OtherMajor);
      bool Differ = One.Packing != Two.Packing || One.Entries != Two.Entries ||
                    One.EntrySection != Two.EntrySection;
      Audit.report(
          *File,
          onlyIf(Differ || File->Manifests.empty(),
                 Differ ? Severity::Fault : Severity::Unknown, RuntimeGap),
          Id::MixedCompilers,
          "it is from Clang " + Twine(Major) + ", and " + Other->Name +
              " from Clang " + Twine(OtherMajor) +
              (Differ ? ", whose formats differ, so a link loses the kernels "
                        "of one"
                      : "; one runtime need not suit the kernels of both"),
          "compile all offloading objects with one major version of Clang");
    }
}

void checkMixing(Context &Audit, const Link &Objects) {
  HostFiles Files;
  copy_if(Objects.offloading(), std::back_inserter(Files),
          [&](const HostFile *Each) {
            return Objects.takes(*Each) && Each->hasClangKernels();
          });
  checkTargets(Audit, Files);
  checkImages(Audit, Objects);
  checkMajors(Audit, Files);
  checkRequirements(Audit, Files);
}

void checkRuntimeVersion(Context &Audit, const Process &Loaded) {
  const HostFile *Runtime = Loaded.exporter(ClangRegister);
  unsigned Major = Runtime ? majorOfRuntime(*Runtime) : 0;
  if (!Major)
    return;
  ClangAbi Served = ClangAbi::forMajor(Major);
  for (const HostFile *File : Loaded.Files) {
    const std::set<unsigned> &Majors = File->ClangMajors;
    // Its host code may be from other Clangs, so one that suits is enough.
    bool IsMisread =
        (File->EntryFormat == &NewEntry && Served.Entries != &NewEntry) ||
        (!Majors.empty() && none_of(Majors, [&](unsigned Compiler) {
          return Served.launchesKernelsOf(ClangAbi::forMajor(Compiler));
        }));
    if (File->hasClangKernels() &&
        (IsMisread || (!Majors.empty() && !Majors.count(Major))))
      Audit.report(
          *File, faultIf(IsMisread, RuntimeGap), Id::MixedCompilers,
          "its kernels will be launched by " + Runtime->Name +
              ", which is for Clang " + Twine(Major) +
              ", and they are from another" +
              (IsMisread ? "; that runtime will misread them" : ""),
          "compile the program and its libraries with one major version of "
          "Clang, and load that version's runtime");
  }
}

static std::string spellRequirements(uint32_t Flags) {
  std::vector<StringRef> Clauses;
  for (auto [Flag, Clause] : SharedRequirementNames)
    if (Flags & Flag)
      Clauses.emplace_back(Clause);
  return Clauses.empty() ? "nothing" : join(Clauses, " and ");
}

void checkRequirements(Context &Audit, const HostFiles &Files) {
  constexpr StringLiteral Remedy = "put the same `#pragma omp requires` into "
                                   "every unit that has a target region";
  std::map<uint32_t, const HostFile *> ByFlags;
  const HostFile *Silent = nullptr;
  bool IsShared = any_of(Files, std::mem_fn(&HostFile::requiresSharedMemory));
  for (const HostFile *File : Files) {
    for (uint32_t Flags : File->Requirements)
      ByFlags.emplace(Flags, File);
    // From Clang 19 on, a unit that requires nothing tells the runtime nothing.
    if (!Silent && File->Requirements.empty() && File->Elf.isObject() &&
        File->Elf.machine() == ELF::EM_X86_64)
      Silent = File;
    // In a linked file only the manifests show such a unit.
    for (const Manifest &Unit : File->Manifests)
      if (!Silent && Unit.Facts && !Unit.Facts->HasSharedMemory &&
          any_of(Unit.Records,
                 [](const ManifestRecord &Record) {
                   return Record.Kind == EntryKind::Kernel;
                 }) &&
          IsShared)
        Silent = File;
  }
  if (ByFlags.empty() || !ByFlags.rbegin()->first)
    return;
  auto [Most, Demanding] = *ByFlags.rbegin();
  if (ByFlags.size() > 1)
    Audit.report(*Demanding, Severity::Fault, Id::InconsistentRequires,
                 "a unit of it requires " + spellRequirements(Most) +
                     ", and one of " + ByFlags.begin()->second->Name +
                     " requires " + spellRequirements(ByFlags.begin()->first) +
                     ", so the runtime will stop the program as it starts",
                 Remedy);
  else if (Silent)
    Audit.report(
        *Silent,
        onlyIf(!Silent->IsLinked, Severity::Unknown,
               "units that differ in `requires`"),
        Id::InconsistentRequires,
        "a unit of it requires nothing, but will run under " + Demanding->Name +
            "'s " + spellRequirements(Most) +
            ", so its maps and device variables may not behave as compiled; "
            "on an AMD APU the runtime stops",
        Remedy);
}

} // namespace ompnames::verify
