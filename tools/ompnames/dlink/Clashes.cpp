//===- Clashes.cpp - One kernel name for two members' code ----------------===//

#include "dlink/Clashes.h"
#include "CommandLine.h"
#include "inspect/Checks.h"
#include "ompnames/KernelName.h"
#include "ompnames/Manifest.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace ompnames::dlink {

/// Each kernel of \p Object, with the symbol of the function around it.
static Expected<std::map<std::string, std::string>>
findKernels(const ElfObject &Object) {
  std::map<std::string, std::string> Parents;
  for (const ElfObject::Symbol &Symbol : Object.symbols()) {
    StringRef Name = Symbol.Name;
    if (Name.consume_front(".") && Name.consume_back(".region_id"))
      if (std::optional<KernelName> Kernel = KernelName::parse(Name))
        Parents[Name.str()] = Kernel->Parent;
  }
  // A label takes the parent's place in the name, but not in the manifest.
  for (const ElfObject::Section &Section : Object.sections()) {
    if (Section.Name != ManifestSectionName)
      continue;
    auto Units = decodeManifests(Section.Contents);
    if (!Units)
      return Units.takeError();
    for (const Manifest &Unit : *Units)
      for (const ManifestRecord &Record : Unit.Records)
        if (Record.Kind == EntryKind::Kernel)
          Parents[Record.Name] = Record.Parent;
  }
  return Parents;
}

static StringSet<> findStrongDefinitions(const ElfObject &Object) {
  StringSet<> Names;
  for (const ElfObject::Symbol &Symbol : Object.symbols())
    if (Symbol.SectionIndex && Symbol.Record.getBinding() == ELF::STB_GLOBAL)
      Names.insert(Symbol.Name);
  return Names;
}

/// `ompnames verify` on the result would be too late: an image no longer shows
/// which member a kernel came from.
static Error compareCode(ArrayRef<const Member *> Members) {
  std::vector<inspect::Input> Inputs;
  for (const Member *Each : Members) {
    auto Read = inspect::readInput(
        MemoryBufferRef(Each->File->getBuffer(), Each->Origin));
    if (!Read)
      return Read.takeError();
    Inputs.push_back(std::move(*Read));
  }
  inspect::Findings Found;
  inspect::checkCollisions(Inputs, inspect::Catalog(Inputs), Found);

  Error Failures = Error::success();
  for (const inspect::Finding &Each : Found) {
    std::string Text = Each.File + ": " + Each.Message + "; " + Each.Remedy;
    if (Each.Level == inspect::Severity::Fault)
      Failures = joinErrors(std::move(Failures), makeError(Text));
    else if (Each.Level == inspect::Severity::Unknown)
      reportWarning(Text);
  }
  return Failures;
}

Error checkKernelNames(ArrayRef<Member> Members) {
  StringMap<const Member *> Owners;
  std::set<const Member *> Sharing;
  for (const Member &Input : Members) {
    if (Input.LinkedInto.empty())
      continue;
    auto Kernels = findKernels(Input.Object);
    if (!Kernels)
      return makeError(Input.Origin + ": " + toString(Kernels.takeError()));
    StringSet<> Strong = findStrongDefinitions(Input.Object);
    for (const auto &[Kernel, Parent] : *Kernels) {
      const Member *Owner = Owners.try_emplace(Kernel, &Input).first->second;
      if (Owner == &Input)
        continue;
      Sharing.insert({Owner, &Input});
      if (Strong.contains(Parent))
        return makeError(Twine(Input.Origin) + ": defines '" + Parent +
                         "' as " + Owner->Origin +
                         " does, and both name a kernel " + Kernel +
                         ", so one would run the other's code; put them in "
                         "separate libraries");
    }
  }
  return compareCode(std::vector(Sharing.begin(), Sharing.end()));
}

} // namespace ompnames::dlink
