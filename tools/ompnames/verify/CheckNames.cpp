//===- CheckNames.cpp - Which kernels the plugin named --------------------===//

#include "object/Isolation.h"
#include "ompnames/KernelName.h"
#include "verify/Checks.h"

using namespace llvm;

namespace ompnames::verify {

void noteStubs(Context &Known, const HostFile &File) {
  for (const Item &Each : Known.itemsOf(File))
    for (unsigned Index : Each.Images)
      if (Each.Index &&
          File.Images[Index].find(
              (StubPrefix + Each.Host->Name.substr(KernelPrefix.size())).str()))
        Known.about(File)(Severity::Note, "stub-kernel",
                          describe(Each) + " is a stub for " +
                              File.Images[Index].target() +
                              ", whose compile did not see the region; "
                              "launching it there stops the program",
                          "none if it is never launched there; otherwise let "
                          "the device compile see the directive",
                          Each.Host->Name);
}

static void requirePlugin(Context &Known, const HostFile &File) {
  std::vector<const Item *> Exposed;
  std::vector<std::string> Parents;
  for (const Item &Each : Known.itemsOf(File))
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
    Known.about(File)(
        Severity::Fault, "not-protected",
        "the region in " + Parent + " at line " + Twine(Each->Line) +
            (Each->Named == Namer::Clang ? " was compiled without the plugin"
                                         : " is in no manifest, so nothing "
                                           "shows that the plugin named it"),
        "compile it with the ompnames plugin, and without the option "
        "no-manifest",
        Each->Host->Name);
  }
  if (Unproven)
    Known.about(File)(
        Severity::Unknown, "no-manifest",
        "a strip has removed its manifest, if it had one, so nothing shows who "
        "named " +
            Twine(Unproven) + " of its kernels",
        "verify it before stripping, or strip with --keep-section=.ompnames");
}

void checkNames(Context &Known, const Part &Whole, const HostFiles &Files,
                bool RequirePlugin) {
  size_t Count = 0;
  for (const HostFile *File : Files) {
    if (RequirePlugin)
      requirePlugin(Known, *File);
    Count += count_if(Known.itemsOf(*File), [](const Item &Each) {
      return Each.Named == Namer::Clang;
    });
  }
  if (Count && !RequirePlugin)
    Known.about(Whole)(
        Severity::Note, "inode-name",
        Twine(Count) + (Count == 1 ? " name holds" : " names hold") +
            " an inode, so the build is not reproducible, and nothing has "
            "checked that the host and the device agree on its regions",
        "compile with the ompnames plugin");
}

} // namespace ompnames::verify
