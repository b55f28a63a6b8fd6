//===- CheckMixing.cpp - Objects that should not meet in one program ------===//

#include "ompnames/ClangNames.h"
#include "ompnames/Compat.h"
#include "verify/Checks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

static bool hasClangKernels(const HostFile &File) {
  return any_of(File.Tables, [](const Table &Each) {
    return Each.Producer == Compiler::Clang &&
           any_of(Each.Entries, [](const Entry &Host) {
             return Host.Kind == EntryKind::Kernel;
           });
  });
}

static bool overlap(const TargetSet &Left, const TargetSet &Right) {
  return any_of(Left, [&](const Target &One) {
    return any_of(Right,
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
        Seen, [&](const auto &Each) { return !overlap(Each.first, Own); });
    if (Other != Seen.end())
      Known.about (*File)(Severity::Fault, "disjoint-targets",
                          "it has kernels for " + describe(Own) + ", and " +
                              Other->second->Name + " for " +
                              describe(Other->first) +
                              ", so no device can run both",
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
      Known.about (*File)(
          Differ ? Severity::Fault : Severity::Unknown, "mixed-compilers",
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

void checkEntryFormats(Context &Known, const HostFiles &Files) {
  auto FindWith = [&](const EntryLayout &Layout) {
    return find_if(Files, [&](const HostFile *File) {
      return hasClangKernels(*File) && File->EntryFormat == &Layout;
    });
  };
  auto Old = FindWith(OldEntry), New = FindWith(NewEntry);
  if (Old != Files.end() && New != Files.end())
    Known.about (**New)(
        Severity::Fault, "mixed-compilers",
        "its offload entries are those of Clang 20 and later, and " +
            (*Old)->Name +
            " has the earlier kind; the one runtime that serves both will "
            "misread one",
        "compile the program and its libraries with one major version of "
        "Clang");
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
  for (const HostFile *File : Files) {
    for (uint32_t Flags : File->Requirements)
      Seen.emplace(Flags, File);
    // From Clang 19 on, a unit that requires nothing tells the runtime nothing.
    if (!Silent && File->Requirements.empty() && File->Elf.isObject() &&
        File->Elf.machine() == ELF::EM_X86_64)
      Silent = File;
  }
  if (Seen.empty() || !Seen.rbegin()->first)
    return;
  auto [Most, Demanding] = *Seen.rbegin();
  if (Seen.size() > 1)
    Known.about (*Demanding)(
        Severity::Fault, "inconsistent-requires",
        "a unit of it requires " + spellRequirements(Most) + ", and one of " +
            Seen.begin()->second->Name + " requires " +
            spellRequirements(Seen.begin()->first) +
            ", so the runtime will stop the program as it starts",
        Remedy);
  else if (Silent)
    Known.about (*Silent)(
        Severity::Unknown, "inconsistent-requires",
        "it requires nothing, but will run under " + Demanding->Name + "'s " +
            spellRequirements(Most) +
            ", so its maps and device variables may not behave as compiled",
        Remedy);
}

} // namespace ompnames::verify
