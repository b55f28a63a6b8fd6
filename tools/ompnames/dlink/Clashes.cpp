//===- Clashes.cpp - One kernel name for two members' code ----------------===//

#include "dlink/Clashes.h"
#include "CommandLine.h"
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

Error checkKernelNames(ArrayRef<Member> Members) {
  StringMap<const Member *> Owners;
  for (const Member &Input : Members) {
    if (Input.LinkedInto.empty())
      continue;
    auto Kernels = findKernels(Input.Object);
    if (!Kernels)
      return makeError(Input.Origin + ": " + toString(Kernels.takeError()));
    StringSet<> Strong = findStrongDefinitions(Input.Object);
    for (const auto &[Kernel, Parent] : *Kernels) {
      const Member *Owner = Owners.try_emplace(Kernel, &Input).first->second;
      if (Owner != &Input && Strong.contains(Parent))
        return makeError(Input.Origin + ": defines '" + Parent + "' as " +
                         Owner->Origin + " does, and both name a kernel " +
                         Kernel +
                         ", so one would run the other's code; put them in "
                         "separate libraries");
    }
  }
  return Error::success();
}

} // namespace ompnames::dlink
