//===- HostRegions.cpp - Name the regions of the host's module ------------===//
//
// A name is a hash of the parent, the line and the code. It needs no salt: the
// parent is a strong symbol or lies inside one, so a link has it once.
//
//===----------------------------------------------------------------------===//

#include "flang/HostRegions.h"
#include "flang/RegionHash.h"
#include "flang/SourceFiles.h"
#include "ir/ManifestSection.h"
#include "ompnames/FlangNames.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include <dlfcn.h>

namespace ompnames {

using namespace llvm;

bool enableAssembly(const Module &Code) {
  std::string Problem;
  const Target *Host =
      TargetRegistry::lookupTarget(Code.getTargetTriple(), Problem);
  if (!Host)
    return false;
  std::string Name =
      "LLVMInitialize" + std::string(Host->getBackendName()) + "AsmParser";
  if (void *Initialize = dlsym(RTLD_DEFAULT, Name.c_str()))
    reinterpret_cast<void (*)()>(Initialize)();
  return Host->hasMCAsmParser();
}

/// Shared libraries launch one another's kernels only where that keeps a device
/// variable whole, and where equal names prove equal code. A unit's regions go
/// together, or one would miss what another wrote.
static void hideUnlessShared(ArrayRef<GlobalValue *> Ids, unsigned Flags) {
  if (Flags != RegionHasher::UsesExportedVariable)
    for (GlobalValue *Id : Ids)
      Id->setVisibility(GlobalValue::HiddenVisibility);
}

Renaming nameRegions(Module &Code, const FlangJob &Job, const Paths &Files) {
  Manifest Unit{NamingSchemeVersion,
                Files.portable(Job.Input, /*IsSystemHeader=*/false),
                {},
                LLVM_VERSION_MAJOR};
  Renaming Names;
  RegionHasher Codes(Code.getTargetTriple());
  std::vector<GlobalValue *> Ids;
  unsigned Flags = 0;
  SourceFiles Sources(Job);
  std::map<uint64_t, unsigned> Twins;
  StringMap<unsigned> Ordinals;
  // The host's version of a region has the name of its kernel.
  for (const Function &Body : Code) {
    std::optional<KernelName> Stock = KernelName::parse(Body.getName());
    if (!Stock || Body.isDeclaration())
      continue;
    GlobalValue *Id =
        Code.getNamedValue(("." + Body.getName() + RegionIdSuffix).str());
    HashNode Region = Codes.hashRegion(Body, Id);
    uint64_t Hash = hashOf(Stock->Parent, Stock->Line, Region.Hash);
    std::string Final = KernelName::fromHash(hashOf(Hash, Twins[Hash]++),
                                             Stock->Parent, Stock->Line)
                            .str();
    Names.add(Body.getName(), Final);
    if (!Id)
      continue;
    Ids.push_back(Id);
    Flags |= Region.Flags;

    KernelDetails Details;
    Details.Function = demangleProcedure(Stock->Parent);
    Details.Identity = hashOf(Stock->Parent);
    Details.Ordinal = Ordinals[Stock->Parent]++;
    Details.Code = Region.Hash;
    SourcePoint Site{
        Files.portable(Sources.fileOf(*Stock), /*IsSystemHeader=*/false),
        Stock->Line};
    Unit.Records.push_back(
        {EntryKind::Kernel, Final, Stock->Parent, {Site, {}, {}}, Details});
  }
  hideUnlessShared(Ids, Flags);
  if (!enableAssembly(Code))
    return Names;
  if (!Job.HasTargets)
    addManifestWithoutTarget(Code, Unit.Unit);
  else if (!Unit.Records.empty())
    appendManifest(Code, Unit);
  return Names;
}

} // namespace ompnames
