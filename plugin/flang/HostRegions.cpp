//===- HostRegions.cpp - Name the regions of the host's module ------------===//
//
// A name is a hash of the parent, the line and the code. Two files may give an
// internal procedure one name, so that adds the strong symbol which reaches it.
//
//===----------------------------------------------------------------------===//

#include "flang/HostRegions.h"
#include "flang/RegionHash.h"
#include "flang/SourceFiles.h"
#include "ir/ManifestSection.h"
#include "ir/SharedLaunch.h"
#include "ir/StrongSymbols.h"
#include "ompnames/FlangNames.h"
#include "llvm/ADT/StringExtras.h"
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

namespace {

struct Region {
  /// The host's version, which has the name of the kernel.
  Function *Body;
  /// Null if it has no kernel.
  GlobalVariable *Id;
  KernelName Stock;
  std::string File;
  RegionFacts Facts = {};
  uint64_t Hash = 0;
};

} // namespace

/// What follows the `!$` that begins \p Line, in either source form.
static StringRef directiveIn(StringRef Line) {
  Line = Line.ltrim();
  return Line.size() > 2 && StringRef("!cC*").contains(Line[0]) &&
                 Line[1] == '$'
             ? Line.drop_front(2)
             : "";
}

/// The host's IR is the same for `teams loop` and `teams distribute parallel
/// do`, and the device's is not.
static bool hasLoopConstruct(const SourceText &Text, unsigned FirstLine) {
  for (size_t Line = FirstLine - 1; Line < Text.Lines.size(); ++Line) {
    StringRef Rest = directiveIn(Text.Lines[Line]);
    if (!Rest.consume_front_insensitive("omp"))
      return false;
    SmallVector<StringRef> Words;
    SplitString(Rest.take_front(Rest.find_first_of("(!")), Words, " \t&");
    if (any_of(Words,
               [](StringRef Word) { return Word.equals_insensitive("loop"); }))
      return true;
  }
  return false;
}

static std::vector<Region> hashRegions(Module &Code, SourceFiles &Sources) {
  std::vector<Region> Regions;
  std::vector<const GlobalValue *> Internal;
  for (Function &Body : Code)
    if (auto Stock = KernelName::parse(Body.getName());
        Stock && !Body.isDeclaration()) {
      Regions.push_back(
          {&Body,
           Code.getNamedGlobal(("." + Body.getName() + RegionIdSuffix).str()),
           *Stock, Sources.fileOf(*Stock)});
      if (const Function *Parent = Code.getFunction(Stock->Parent);
          Parent && Parent->hasLocalLinkage())
        Internal.push_back(Parent);
    }
  auto Salts = findStrongUsers(Internal);
  StringRef UnitSalt = firstStrongSymbol(Code);
  RegionHasher Direct(/*FollowsBindings=*/false), Bound(true);
  std::map<uint64_t, unsigned> Alike, Twins;
  for (Region &Next : Regions) {
    Next.Facts = Direct.hashRegion(*Next.Body, Next.Id);
    if (Next.Facts.CallsPointer)
      Next.Facts = Bound.hashRegion(*Next.Body, Next.Id);
    if (hasLoopConstruct(Sources.textOf(Next.File), Next.Stock.Line))
      Next.Facts.Code = hashOf(Next.Facts.Code, "loop");
    const Function *Parent = Code.getFunction(Next.Stock.Parent);
    bool IsSalted = !Parent || Parent->hasLocalLinkage();
    Next.Hash = hashOf(Next.Stock.Parent, Next.Stock.Line, Next.Facts.Code,
                       IsSalted ? Salts.lookup_or(Parent, UnitSalt) : "");
    ++Alike[Next.Hash];
  }
  for (Region &Next : Regions) {
    if (Alike[Next.Hash] > 1)
      Next.Hash = hashOf(Next.Hash, Next.Facts.Places);
    Next.Hash = hashOf(Next.Hash, Twins[Next.Hash]++);
  }
  return Regions;
}

/// Without -fopenmp they are comments, of which the IR has no trace.
static unsigned countIgnoredRegions(const FlangJob &Job, SourceFiles &Sources) {
  return Job.HasOpenMP
             ? 0
             : count_if(Sources.textOf(Job.Input).Lines, [](StringRef Line) {
                 return beginsRegion(directiveIn(Line));
               });
}

Renaming nameRegions(Module &Code, const FlangJob &Job, const Paths &Files) {
  Manifest Unit{FortranSchemeVersion,
                Files.portable(Job.Input, /*IsSystemHeader=*/false),
                {},
                LLVM_VERSION_MAJOR};
  Renaming Names;
  std::vector<LaunchSite> Launches;
  SourceFiles Sources(Job);
  StringMap<unsigned> Ordinals;
  std::map<uint64_t, unsigned> Places;
  for (const auto &[Body, Id, Stock, File, Facts, Hash] :
       hashRegions(Code, Sources)) {
    std::string Final =
        KernelName::fromHash(Hash, Stock.Parent, Stock.Line).str();
    Names.add(Body->getName(), Final);
    if (!Id)
      continue;

    uint64_t Place = hashOf(Stock.Parent, Stock.Line, Facts.Maps);
    Launches.push_back(
        {Id,
         Body,
         hashOf(Place, Places[Place]++),
         {Facts.Code, Sources.textOf(File).Hash, bitsOfDevices(Job.Targets),
          Job.Level * launch::Build::FirstMode},
         GlobalValue::DefaultVisibility});

    KernelDetails Details;
    Details.Function = demangleProcedure(Stock.Parent);
    Details.Identity = hashOf(Stock.Parent);
    Details.Ordinal = Ordinals[Stock.Parent]++;
    Details.Code = Facts.Code;
    SourcePoint Site{Files.portable(File, /*IsSystemHeader=*/false),
                     Stock.Line};
    Unit.Records.push_back(
        {EntryKind::Kernel, Final, Stock.Parent, {Site, {}, {}}, Details});
  }
  // The IR doesn't say which procedures are `declare target`.
  if (!Job.Targets.empty())
    bindLaunches(Code, Launches, to_vector(make_pointer_range(Code)));
  if (!enableAssembly(Code))
    return Names;
  if (Job.Targets.empty())
    addManifestWithoutTarget(Code, Unit.Unit,
                             countIgnoredRegions(Job, Sources));
  else if (!Unit.Records.empty())
    appendManifest(Code, Unit);
  return Names;
}

} // namespace ompnames
