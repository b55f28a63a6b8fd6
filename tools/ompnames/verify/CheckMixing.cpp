//===- CheckMixing.cpp - Objects that should not meet in one program ------===//

#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "verify/Checks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

static constexpr StringLiteral RuntimeGap =
    "whether the runtime suits all kernels";

static bool hasClangKernels(const HostFile &File) {
  return any_of(File.Tables, [](const Table &Each) {
    return Each.Producer == Compiler::Clang &&
           any_of(Each.Entries, [](const Entry &Host) {
             return Host.Kind == EntryKind::Kernel;
           });
  });
}

/// How many of \p Targets have something in common with one of \p Others.
static size_t countShared(const TargetSet &Targets, const TargetSet &Others) {
  return count_if(Targets, [&](const Target &One) {
    return any_of(Others,
                  [&](const Target &Other) { return bool(One.meet(Other)); });
  });
}

static void checkTargets(Context &Known, const HostFiles &Files) {
  constexpr size_t MaxCompared = 64;
  std::map<TargetSet, const HostFile *> Seen;
  for (const HostFile *File : Files) {
    TargetSet Own;
    for (const DeviceImage &Image : File->Images)
      if (!Image.IsLinked && !Image.Device.Triple.empty())
        Own.insert(Image.Device);
    if (Own.empty() || Seen.size() == MaxCompared ||
        !Seen.emplace(Own, File).second)
      continue;
    auto Other = find_if(
        Seen, [&](const auto &Each) { return !countShared(Own, Each.first); });
    bool AreDisjoint = Other != Seen.end();
    if (!AreDisjoint)
      Other = find_if(Seen, [&](const auto &Each) {
        return countShared(Own, Each.first) != Own.size() ||
               countShared(Each.first, Own) != Each.first.size();
      });
    if (Other != Seen.end())
      Known.report(*File, faultIf(AreDisjoint, "which targets the link is for"),
                   AreDisjoint ? Id::DisjointTargets : Id::PartialTargets,
                   "it has kernels for " + describe(Own) + ", and " +
                       Other->second->Name + " for " + describe(Other->first) +
                       (AreDisjoint
                            ? ", so no device can run both"
                            : ", so the program will fail on a device that "
                              "only one of them serves"),
                   "compile all objects for the same targets");
  }
}

static void checkMajors(Context &Known, const HostFiles &Files) {
  std::map<unsigned, const HostFile *> Seen;
  for (const HostFile *File : Files)
    for (unsigned Major : File->ClangMajors) {
      if (!Seen.emplace(Major, File).second || Seen.size() == 1)
        continue;
      auto [OtherMajor, Other] =
          Seen.begin()->first == Major ? *Seen.rbegin() : *Seen.begin();
      // `ld -r` may have joined it with host code of any compiler.
      if (Other == File)
        continue;
      ClangAbi One = ClangAbi::forMajor(Major),
               Two = ClangAbi::forMajor(OtherMajor);
      bool Differ = One.Packing != Two.Packing || One.Entries != Two.Entries ||
                    One.EntrySection != Two.EntrySection;
      Known.report(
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

void checkMixing(Context &Known, const Link &Objects) {
  HostFiles Files;
  copy_if(Objects.offloading(), std::back_inserter(Files),
          [&](const HostFile *Each) {
            return Objects.takes(*Each) && hasClangKernels(*Each);
          });
  checkTargets(Known, Files);
  checkMajors(Known, Files);
  checkRequirements(Known, Files);
}

void checkRuntimeVersion(Context &Known, const Process &Loaded) {
  const HostFile *Runtime = Loaded.exporter(ClangRegister);
  unsigned Major = 0;
  if (!Runtime ||
      Runtime->Dynamic.Soname.split(".so.").second.consumeInteger(10, Major))
    return;
  ClangAbi Served = ClangAbi::forMajor(Major);
  for (const HostFile *File : Loaded.Files) {
    // Its host code may be from other Clangs, so this takes the mildest view.
    const std::set<unsigned> &Own = File->ClangMajors;
    bool IsTooNew =
        (File->EntryFormat == &NewEntry && Served.Entries != &NewEntry) ||
        (!Own.empty() && !Served.KernelsTakeEnvironment &&
         ClangAbi::forMajor(*Own.begin()).KernelsTakeEnvironment);
    if (hasClangKernels(*File) &&
        (IsTooNew || (!Own.empty() && !Own.count(Major))))
      Known.report(
          *File, faultIf(IsTooNew, RuntimeGap), Id::MixedCompilers,
          "its kernels will be launched by " + Runtime->Name +
              ", which is for Clang " + Twine(Major) + ", and they are from " +
              (IsTooNew ? "a later Clang; that runtime will misread them"
                        : "another Clang"),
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

void checkRequirements(Context &Known, const HostFiles &Files) {
  constexpr StringLiteral Remedy = "put the same `#pragma omp requires` into "
                                   "every unit that has a target region";
  std::map<uint32_t, const HostFile *> Seen;
  const HostFile *Silent = nullptr;
  bool IsShared = any_of(Files, std::mem_fn(&HostFile::requiresSharedMemory));
  for (const HostFile *File : Files) {
    for (uint32_t Flags : File->Requirements)
      Seen.emplace(Flags, File);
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
  if (Seen.empty() || !Seen.rbegin()->first)
    return;
  auto [Most, Demanding] = *Seen.rbegin();
  if (Seen.size() > 1)
    Known.report(*Demanding, Severity::Fault, Id::InconsistentRequires,
                 "a unit of it requires " + spellRequirements(Most) +
                     ", and one of " + Seen.begin()->second->Name +
                     " requires " + spellRequirements(Seen.begin()->first) +
                     ", so the runtime will stop the program as it starts",
                 Remedy);
  else if (Silent)
    Known.report(
        *Silent,
        onlyIf(!Silent->IsLinked, Severity::Unknown,
               "units that differ in `requires`"),
        Id::InconsistentRequires,
        "a unit of it requires nothing, but will run under " + Demanding->Name +
            "'s " + spellRequirements(Most) +
            ", so its maps and device variables may not behave as compiled",
        Remedy);
}

} // namespace ompnames::verify
