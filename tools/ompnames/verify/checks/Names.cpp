//===- Names.cpp - Which kernels the plugin named -------------------------===//

#include "object/format/Isolation.h"
#include "ompnames/KernelName.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

void noteOtherCode(Context &Audit, const HostFile &File) {
  if (File.hasAnyForeignCode())
    Audit.report(File, unchecked("CUDA, HIP or SYCL code"), Id::ForeignCode,
                 "it has CUDA, HIP or SYCL device code, which is not read",
                 "check that with its own tools");
  for (const Manifest &Unit : File.Manifests)
    if (Unit.Facts && Unit.Facts->RegionsWithoutTarget)
      Audit.report(
          File, unchecked("regions that run on the host"), Id::NoTarget,
          Unit.Unit + " was compiled with no offload target, so "
                      "its target regions run on the host, and miss what "
                      "kernels have written to mapped data",
          "compile it with -fopenmp-targets or --offload-arch");
  for (const Item &Kernel : Audit.itemsOf(File))
    for (unsigned Index : Kernel.Images)
      if (Kernel.Index &&
          File.Images[Index].find(
              (StubPrefix + Kernel.Host->Name.substr(KernelPrefix.size()))
                  .str()))
        Audit.report(File, Severity::Note, Id::StubKernel,
                     describe(Kernel) + " is a stub for " +
                         File.Images[Index].target() +
                         ", whose compile did not see the region; "
                         "launching it there stops the program",
                     "none if it is never launched there; otherwise let "
                     "the device compile see the directive",
                     Kernel.Host->Name);
}

static void requirePlugin(Context &Audit, const HostFile &File) {
  std::vector<const Item *> Exposed;
  std::vector<std::string> Parents;
  for (const Item &Each : Audit.itemsOf(File))
    if (Each.Index &&
        (Each.Named == Namer::Clang || Each.Named == Namer::Unsure)) {
      Exposed.push_back(&Each);
      Parents.push_back(Each.Parent);
    }
  Parents = demangleAll(std::move(Parents));
  // llvm-strip and eu-strip remove all sections that are not loaded.
  bool LostSections = File.Manifests.empty() && !File.Elf.bytes().empty() &&
                      !File.Elf.findSection(".comment");
  size_t Unproven = 0;
  for (const auto &[Each, Parent] : zip(Exposed, Parents)) {
    if (Each->Named == Namer::Unsure && LostSections) {
      ++Unproven;
      continue;
    }
    Audit.report(File, Severity::Fault, Id::NotProtected,
                 "the region in " + Parent + " at line " + Twine(Each->Line) +
                     (Each->Named == Namer::Clang
                          ? " was compiled without the plugin"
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
                bool RequirePlugin) {
  size_t Count = 0;
  for (const HostFile *File : Files) {
    if (RequirePlugin)
      requirePlugin(Audit, *File);
    Count += count_if(Audit.itemsOf(*File), [](const Item &Each) {
      return Each.Named == Namer::Clang;
    });
  }
  if (Count && !RequirePlugin)
    Audit.report(
        Whole, Severity::Note, Id::InodeName,
        Twine(Count) + (Count == 1 ? " name holds" : " names hold") +
            " an inode, so the build is not reproducible, and nothing has "
            "checked that the host and the device agree on its regions",
        "compile with the ompnames plugin");
}

} // namespace ompnames::verify
