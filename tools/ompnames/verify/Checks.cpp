//===- Checks.cpp - What `ompnames verify` looks for ----------------------===//

#include "verify/Checks.h"

using namespace llvm;

namespace ompnames::verify {

std::string describe(const Item &Each) {
  std::string Text = (spell(Each.Host->Kind) + " " + Each.Host->Name).str();
  return Each.trace() ? Text + " (" + Each.site() + ")" : Text;
}

static void noteInodes(const Input &Checked, const Catalog &Items,
                       Findings &Into) {
  size_t Count = 0;
  bool IsLinked = false;
  for (const HostFile &File : Checked.Files) {
    IsLinked = File.IsLinked;
    Count += count_if(Items.itemsOf(File), [](const Item &Each) {
      return holdsInode(Each.Host->Name);
    });
  }
  if (Count)
    Reporter{Into, Checked.Path, Checked.Path}(
        Severity::Note, "inode-name",
        Twine(Count) + (Count == 1 ? " name holds" : " names hold") +
            " an inode, so the build is not reproducible and different "
            "regions may share a kernel",
        Twine("compile with the ompnames plugin") +
            (IsLinked ? ", or verify the objects to learn whether any do"
                      : ""));
}

Findings runChecks(ArrayRef<Input> Inputs, ArrayRef<std::string> Targets) {
  Findings Found;
  Catalog Items(filesOf(Inputs));
  for (const Input &Each : Inputs) {
    for (const HostFile &File : Each.Files)
      checkRegistration(File, {Found, Each.Path, File.Name});
    for (const std::string &Target : Targets)
      checkTarget(Each, Target, Found);
  }
  checkEntries(Inputs, Items, Found);
  checkCollisions(filesOf(Inputs), Items, Found);
  for (const Input &Each : Inputs)
    noteInodes(Each, Items, Found);
  return Found;
}

} // namespace ompnames::verify
