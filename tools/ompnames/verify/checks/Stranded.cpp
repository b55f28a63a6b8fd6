//===- Stranded.cpp - Regions that have no kernel, or one that stops ------===//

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
          Unit.Unit +
              " was compiled without -fopenmp or with no offload target, so "
              "its target regions run on the host, and miss what "
              "kernels have written to mapped data",
          "compile it with -fopenmp, and -fopenmp-targets or --offload-arch");
  for (const Item &Kernel : Audit.itemsOf(File))
    for (const DeviceImage &Image : File.imagesAt(Kernel.Images)) {
      auto IsMarked = [&](StringRef Prefix) {
        StringRef Rest = Kernel.Host->Name.substr(KernelPrefix.size());
        return Kernel.Index && Image.find((Prefix + Rest).str());
      };
      if (IsMarked(StubPrefix))
        Audit.report(Kernel, Severity::Note, Id::StubKernel,
                     " is a stub for " + Image.target() +
                         ", whose compile did not see the region; "
                         "launching it there stops the program",
                     "none if it is never launched there; otherwise let "
                     "the device compile see the directive");
      if (IsMarked(MisreadPrefix))
        Audit.report(
            Kernel, Severity::Fault, Id::Misread,
            " uses data that " + Image.target() +
                " lays out otherwise than the host, and stops there",
            "give the type one layout; the compile's warning names it");
    }
}

void noteRegionsOnHost(Context &Audit, const HostFiles &Files) {
  for (const HostFile *File : Files) {
    bool IsBare = !File->offloads() && File->Manifests.empty();
    DenseSet<StringRef> Kernels;
    for (const Item &Listed : Audit.itemsOf(*File))
      Kernels.insert(Listed.Host->Name);
    // The compiler names the host's version of a region as it would the kernel.
    auto Region = find_if(File->Symbols, [&](const Symbol &Named) {
      if (!Named.IsFunction || Named.Link != Linkage::Local ||
          !hasPrefix(Named.Name, KernelPrefix))
        return false;
      std::optional<KernelName> Name = KernelName::parse(Named.Name);
      return IsBare || (File->IsLinked && Name && !Name->isDerived() &&
                        !Kernels.count(Named.Name));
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
    else if (IsBare && File->Dynamic.Bound.count("__kmpc_fork_teams") &&
             !File->Dynamic.Exports.count("__kmpc_fork_teams"))
      Report("it starts teams and has no offload target; a target region "
             "around them");
  }
}

} // namespace ompnames::verify
