//===- Runtimes.cpp - Two OpenMP runtimes in one process ------------------===//
//
// GCC's code needs libgomp, and Clang's needs libomp. Both libraries define the
// `omp_*` functions and most of GCC's, so the order of the link and the
// versions of the symbols decide which one a call reaches:
//
//   GOMP_teams4            only libgomp has it, and starts four teams
//   omp_get_team_num       libomp answers, and each team takes all the work
//
//===----------------------------------------------------------------------===//

#include "object/linking/SymbolVersions.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Devices.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

namespace {

/// Finds what the loader will bind a call of OpenMP's functions to.
class CallBindings {
public:
  explicit CallBindings(const Process &Loaded) {
    for (const HostFile *File : Loaded.Files) {
      // A file whose versions can't be read shows no call.
      consumeError(readOpenMPSymbols(*File).moveInto(Symbols[File]));
      for (const VersionedSymbol &Listed : Symbols[File])
        if (Listed.IsDefined)
          Definitions[Listed.Name].emplace_back(File, Listed.Version);
    }
  }

  /// The first call in \p File that \p IsWanted and that reaches \p Runtime.
  StringRef findCall(const HostFile &File, const HostFile *Runtime,
                     function_ref<bool(StringRef)> IsWanted) {
    for (const VersionedSymbol &Call : Symbols[&File])
      if (!Call.IsDefined && IsWanted(Call.Name) && definerOf(Call) == Runtime)
        return Call.Name;
    return "";
  }

private:
  const HostFile *definerOf(const VersionedSymbol &Call) {
    for (auto [File, Version] : Definitions[Call.Name])
      if (Call.Version.empty() || Version.empty() || Version == Call.Version)
        return File;
    return nullptr;
  }

  std::map<const HostFile *, std::vector<VersionedSymbol>> Symbols;
  /// Each with its version, in the loader's order.
  DenseMap<StringRef, std::vector<std::pair<const HostFile *, StringRef>>>
      Definitions;
};

} // namespace

static bool startsGccRegion(StringRef Name) {
  return Name == "GOMP_target_ext" || hasPrefix(Name, "GOMP_teams");
}
static bool isGccDirective(StringRef Name) { return hasPrefix(Name, "GOMP_"); }
/// The answer of any other depends on which runtime gives it.
static bool asksRuntime(StringRef Name) {
  return hasPrefix(Name, "omp_") && !hasPrefix(Name, "omp_get_wt") &&
         !hasPrefix(Name, "omp_get_num_procs");
}

/// Whether some of its tables are not those of a library that redirects its
/// calls.
static bool hasUnboundClangCode(const HostFile &File) {
  const ElfFile::Section *Bound = File.Elf.findSection(BoundSection);
  size_t Tables = count_if(File.Tables, [](const Table &Own) {
    return Own.Producer == Compiler::Clang && !Own.Entries.empty();
  });
  return Tables > (Bound ? Bound->Contents.size() : 0);
}

void checkRuntimes(Context &Audit, const Process &Loaded) {
  for (StringRef Function : {HostRuntimeFork, ClangRegister})
    for (const HostFile *File : Loaded.Files)
      if (const HostFile *First = Loaded.exporter(Function);
          File != First && File->Dynamic.Exports.count(Function))
        Audit.report(Loaded.root(), unchecked("whether two runtimes get along"),
                     Id::TwoRuntimes,
                     "it loads " + File->Name + " as well as " + First->Name +
                         ", which gets the calls",
                     "link all its files with one runtime");
  const HostFile *Llvm = Loaded.exporter(HostRuntimeFork);
  const HostFile *Gcc = Loaded.exporter("GOMP_offload_register_ver");
  if (!Llvm || !Gcc || Llvm == Gcc)
    return;
  CallBindings Calls(Loaded);
  bool IsGccFirst = find(Loaded.Files, Gcc) < find(Loaded.Files, Llvm);
  for (const HostFile *File : Loaded.Files) {
    auto Report = [&](bool IsSure, const Twine &Message, const char *Remedy) {
      Audit.report(*File, IsSure ? Severity::Fault : Severity::Unknown,
                   Id::TwoRuntimes, Message, Remedy);
    };
    StringRef Region = Calls.findCall(*File, Gcc, startsGccRegion);
    StringRef Directive = Calls.findCall(*File, Llvm, isGccDirective);
    StringRef Stray = !Directive.empty() || IsGccFirst
                          ? Directive
                          : Calls.findCall(*File, Llvm, asksRuntime);
    if (!Region.empty() && !Stray.empty())
      Report(!Directive.empty(),
             "its " + Region + " reaches " + Gcc->Name + " and its " + Stray +
                 " reaches " + Llvm->Name +
                 ", so GCC's target regions may get wrong answers",
             "link with -lgomp before libomp, as GCC does with the flags of "
             "`ompnames dlink --print-link-flags`");
    if (StringRef Question = Calls.findCall(*File, Gcc, asksRuntime);
        !Question.empty() && hasUnboundClangCode(*File))
      Report(Calls.findCall(*File, Gcc, isGccDirective).empty() &&
                 !is_contained(File->Launches, Compiler::Gcc) &&
                 !File->Elf.findSection(BoundSection),
             "its " + Question + " reaches " + Gcc->Name +
                 ", which knows neither the threads nor the devices of the "
                 "code that Clang compiled",
             "give Clang's objects and libraries to this release's `ompnames "
             "dlink`, or link without libgomp");
  }
}

/// The runtimes of Clang 18 to 21 give an AMD GPU a new heap with each image,
/// and free the one that earlier images still point to.
void noteFreedHeap(Context &Audit, const HostFile &File) {
  auto HasHeap = [&](const DeviceImage &Image) {
    return deviceKindOf(Image.target()) == DeviceKind::Amd &&
           Image.find("__omp_rtl_device_memory_pool");
  };
  if (count_if(File.Tables, [&](const Table &Own) {
        return Own.IsRegistered && any_of(File.imagesAt(Own.Images), HasHeap);
      }) > 1)
    Audit.report(File, unchecked("whether kernels use a freed heap"),
                 Id::FreedHeap,
                 "it has several images for an AMD GPU, and the runtime frees "
                 "the heap of all but the last; `malloc` and a dynamic "
                 "schedule use that heap",
                 "if a kernel has either, link all the code into one image");
}

} // namespace ompnames::verify
