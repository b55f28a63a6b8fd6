//===- Names.cpp - Which kernels the plugin named -------------------------===//

#include "object/format/Isolation.h"
#include "ompnames/Compat.h"
#include "ompnames/Devices.h"
#include "ompnames/KernelName.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

/// The runtimes of Clang 18 to 21 give an AMD GPU a new heap with each image,
/// and free the one that earlier images still point to.
static void noteFreedHeap(Context &Audit, const HostFile &File) {
  auto HasHeap = [&](unsigned Index) {
    const DeviceImage &Image = File.Images[Index];
    return deviceKindOf(Image.target()) == DeviceKind::Amd &&
           Image.find("__omp_rtl_device_memory_pool");
  };
  if (count_if(File.Tables, [&](const Table &Own) {
        return Own.IsRegistered && any_of(Own.Images, HasHeap);
      }) > 1)
    Audit.report(File, unchecked("whether kernels use a freed heap"),
                 Id::FreedHeap,
                 "it has several images for an AMD GPU, and the runtime frees "
                 "the heap of all but the last; `malloc` and a dynamic "
                 "schedule use that heap",
                 "if a kernel has either, link all the code into one image");
}

void noteOtherCode(Context &Audit, const HostFile &File) {
  noteFreedHeap(Audit, File);
  if (File.hasAnyForeignCode())
    Audit.report(File, unchecked("CUDA, HIP or SYCL code"), Id::ForeignCode,
                 "it has CUDA, HIP or SYCL device code, which is not read",
                 "check that with its own tools");
  for (const Manifest &Unit : File.Manifests)
    if (Unit.Facts && Unit.Facts->RegionsWithoutTarget)
      Audit.report(
          File, unchecked("regions that run on the host"), Id::NoTarget,
          Unit.Unit +
              " was compiled without -fopenmp or with no offload target, so "
              "its target regions run on the host, and miss what "
              "kernels have written to mapped data",
          "compile it with -fopenmp, and -fopenmp-targets or --offload-arch");
  for (const Item &Kernel : Audit.itemsOf(File))
    for (unsigned Index : Kernel.Images) {
      const DeviceImage &Image = File.Images[Index];
      auto IsMarked = [&](StringRef Prefix) {
        return Kernel.Index && Image.find((Prefix + Kernel.Host->Name.substr(
                                                        KernelPrefix.size()))
                                              .str());
      };
      if (IsMarked(StubPrefix))
        Audit.report(File, Severity::Note, Id::StubKernel,
                     describe(Kernel) + " is a stub for " + Image.target() +
                         ", whose compile did not see the region; "
                         "launching it there stops the program",
                     "none if it is never launched there; otherwise let "
                     "the device compile see the directive",
                     Kernel.Host->Name);
      if (IsMarked(MisreadPrefix))
        Audit.report(File, Severity::Fault, Id::Misread,
                     describe(Kernel) + " uses data that " + Image.target() +
                         " lays out otherwise than the host, and stops there",
                     "give the type one layout; the compile's warning names it",
                     Kernel.Host->Name);
    }
}

void noteRegionsOnHost(Context &Audit, const HostFiles &Files) {
  for (const HostFile *File : Files) {
    if (File->offloads() || !File->Manifests.empty())
      continue;
    // The compiler names the host's version of a region as it would the kernel.
    auto Region = find_if(File->Symbols, [](const Symbol &Named) {
      return Named.IsFunction && Named.Link == Linkage::Local &&
             hasPrefix(Named.Name, KernelPrefix);
    });
    auto Report = [&](const Twine &Evidence) {
      Audit.report(*File, unchecked("regions that run on the host"),
                   Id::NoTarget,
                   Evidence + " runs on the host, and misses what kernels have "
                              "written to mapped data",
                   "compile it with -fopenmp-targets or --offload-arch");
    };
    if (Region != File->Symbols.end())
      Report("it has the region " + Region->Name +
             " and no offload target, so that");
    // Up to Clang 16, optimised code keeps no such name. Teams are seldom
    // started outside a region.
    else if (File->Dynamic.Bound.count("__kmpc_fork_teams") &&
             !File->Dynamic.Exports.count("__kmpc_fork_teams"))
      Report("it starts teams and has no offload target; a target region "
             "around them");
  }
}

/// Whether its name can only be the compiler's own.
static bool holdsInode(const Item &Listed) {
  std::optional<KernelName> Name = KernelName::parse(Listed.Host->Name);
  return Listed.Named == Namer::Clang ||
         (Listed.Named == Namer::Flang && Name && !Name->isDerived());
}

static void requirePlugin(Context &Audit, const HostFile &File, Required Of) {
  std::vector<const Item *> Exposed;
  std::vector<std::string> Parents;
  for (const Item &Kernel : Audit.itemsOf(File))
    if (Kernel.Index &&
        (Kernel.Named == Namer::Clang || Kernel.Named == Namer::Unsure ||
         (Kernel.Named == Namer::Flang && Of == Required::All))) {
      Exposed.push_back(&Kernel);
      Parents.push_back(Kernel.isFortran() ? demangleProcedure(Kernel.Parent)
                                           : Kernel.Parent);
    }
  Parents = demangleAll(std::move(Parents));
  // llvm-strip and eu-strip remove all sections that are not loaded.
  bool LostSections = File.Manifests.empty() && !File.Elf.bytes().empty() &&
                      !File.Elf.findSection(".comment");
  size_t Unproven = 0;
  for (const auto &[Each, Parent] : zip(Exposed, Parents)) {
    if (!holdsInode(*Each) && LostSections) {
      ++Unproven;
      continue;
    }
    Audit.report(File, Severity::Fault, Id::NotProtected,
                 "the region in " + Parent + " at line " + Twine(Each->Line) +
                     (holdsInode(*Each) ? " was compiled without the plugin"
                                        : " is in no manifest, so nothing "
                                          "shows that the plugin named it"),
                 "compile it with the ompnames plugin, and without the option "
                 "no-manifest",
                 Each->Host->Name);
  }
  if (Unproven)
    Audit.report(
        File, Severity::Unknown, Id::NoManifest,
        "a strip has removed its manifest, if it had one, so nothing shows who "
        "named " +
            Twine(Unproven) + " of its kernels",
        "verify it before stripping, or strip with --keep-section=.ompnames");
}

void checkNames(Context &Audit, const Part &Whole, const HostFiles &Files,
                Required RequirePlugin) {
  size_t Count = 0;
  for (const HostFile *File : Files) {
    Count += count_if(Audit.itemsOf(*File), [&](const Item &Listed) {
      return holdsInode(Listed) && (RequirePlugin == Required::None ||
                                    (RequirePlugin == Required::Clang &&
                                     Listed.Named == Namer::Flang));
    });
    if (RequirePlugin != Required::None)
      requirePlugin(Audit, *File, RequirePlugin);
  }
  if (Count)
    Audit.report(
        Whole, Severity::Note, Id::InodeName,
        Twine(Count) + (Count == 1 ? " name holds" : " names hold") +
            " an inode, so the build is not reproducible, and nothing has "
            "checked that the host and the device agree on its regions",
        "compile with the ompnames plugin");
}

} // namespace ompnames::verify
