//===- Names.cpp - Which kernels the plugin named -------------------------===//

#include "object/format/Isolation.h"
#include "ompnames/FlangNames.h"
#include "ompnames/KernelName.h"
#include "verify/checks/Checks.h"

using namespace llvm;

namespace ompnames::verify {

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
  for (const auto &[Kernel, Parent] : zip(Exposed, Parents)) {
    if (!holdsInode(*Kernel) && LostSections) {
      ++Unproven;
      continue;
    }
    Audit.report(File, Severity::Fault, Id::NotProtected,
                 "the region in " + Parent + " at line " + Twine(Kernel->Line) +
                     (holdsInode(*Kernel) ? " was compiled without the plugin"
                                          : " is in no manifest, so nothing "
                                            "shows that the plugin named it"),
                 "compile it with the ompnames plugin, and without the option "
                 "no-manifest",
                 Kernel->Host->Name);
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
