//===- DeviceConsumer.cpp - The front end's work in a device compile ------===//
//
// The device must emit each of the host's kernels under the host's name, though
// it may see other regions and call their parents otherwise:
//
//   void step() {
//   #ifdef __NVPTX__
//     REGION(a)      // no partner: left out
//   #endif
//     REGION(b)      // the host's site 0: emitted under ompnames_holder_0
//   }
//
// The keys that Clang reads name only holders, so its own scan of step() finds
// nothing to emit. A region with an exact partner is emitted between two
// declarations, as stock Clang would. The others wait for the end of the unit,
// where looser keys may pair them, and where what is left is reported.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ast/StandIns.h"
#include "ast/SyntheticFunctions.h"
#include "layouts/LayoutReporter.h"
#include "layouts/MissingVariables.h"
#include "pairing/Disagreements.h"
#include "pairing/RegionKeys.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

namespace ompnames {

using namespace clang;

namespace {

std::vector<MatchKeys> keysOf(ArrayRef<Site> Sites) {
  std::vector<MatchKeys> Keys;
  for (const Site &Host : Sites) {
    Keys.emplace_back(Host.Keys).IsLaunched = !Host.Name.empty();
    Keys.back().Parent = Host.Parent;
  }
  return Keys;
}

/// Whether a function's keys can be computed before the unit ends: those of an
/// instantiation may involve the lambdas of a function that is still open.
bool isSettled(const FunctionDecl &Function) {
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
    if (const auto *Each = dyn_cast<FunctionDecl>(Scope))
      if (Each->isTemplateInstantiation() ||
          !Each->doesThisDeclarationHaveABody())
        return false;
  return true;
}

/// Whether the device gets \p Declaration even if no region of the unit uses
/// it.
bool isAlwaysEmitted(const Decl &Declaration) {
  const Decl *Latest = Declaration.getMostRecentDecl();
  if (OMPDeclareTargetDeclAttr::getDeviceType(cast<ValueDecl>(Latest)) ==
      OMPDeclareTargetDeclAttr::DT_Host)
    return false;
  const auto *Function = dyn_cast<FunctionDecl>(Latest);
  if (!Function)
    return true;
  Function = Function->getDefinition();
  return Function && Latest->getASTContext().DeclMustBeEmitted(Function);
}

class DeviceConsumer : public SiteFinder {
public:
  DeviceConsumer(CompilerInstance &Compiler, std::shared_ptr<DeviceJob> Job,
                 llvm::sys::fs::TempFile File)
      : SiteFinder(Compiler, Job->Files), Device(std::move(Job)),
        KeyFile(std::move(File)),
        HostBitcode(Compiler.getLangOpts().OMPHostIRFile),
        Mover(View.Sources, Compiler.getCodeGenOpts()),
        Pairing(keysOf(Device->Host.Sites)), Keys(View, Calls) {
    setHostBitcode(Compiler, KeyFile.TmpName);
    Sides.emplace(*Device, View);
  }

  ~DeviceConsumer() override { consumeError(KeyFile.discard()); }

private:
  /// Code generation has read the keys by now.
  void InitializeSema(Sema &Started) override {
    SiteFinder::InitializeSema(Started);
    setHostBitcode(Compiler, HostBitcode);
    consumeError(KeyFile.discard());
  }

  void foundRegions(FoundFunction Found) override {
    Functions.push_back(std::move(Found));
  }

  void foundDeviceCode(const Decl &Declaration) override {
    DeviceCode.insert(Declaration.getCanonicalDecl());
  }

  void foundAllocation(const ValueDecl &Data) override {
    Device->AllocatedTypes.insert(elementTypeOf(Data));
  }

  void foundGlobal(DeclaratorDecl &Global) override {
    auto Found = Pairing.matchGlobal(Keys.ofGlobal(Global));
    Mover.move(Global,
               Found ? Device->StandInLines[*Found] : CommonStandInLine);
    if (!Found)
      return;
    Globals.insert({&Global, *Found});
    // Clang would skip a static function that only a pointer reaches, and then
    // crash on its entry.
    if (isa<FunctionDecl>(Global) && !Device->Host.Sites[*Found].Name.empty())
      for (Decl *Each : Global.redecls())
        Each->addAttr(UsedAttr::CreateImplicit(View.Context));
  }

  /// Emits kernels in the order in which stock Clang would, where it can.
  void betweenDeclarations() override {
    if (Emitting || Compiler.getDiagnostics().hasErrorOccurred())
      return;
    for (; Tried < Functions.size(); ++Tried) {
      CrashNote Running;
      const FoundFunction &Found = Functions[Tried];
      if (!isSettled(*Found.Function) || Keys.anyNeedsCode(Found)) {
        Postponed.push_back(&Found);
        continue;
      }
      addRegions(Found, /*AtOnce=*/true);
      emitNewPairs();
    }
  }

  void addRegions(const FoundFunction &Found, bool AtOnce) {
    for (const auto &[Region, Key] : llvm::zip(Found.Regions, Keys.of(Found))) {
      Regions.emplace_back(Region, Found.Function);
      Pairing.addRegion(Key, AtOnce);
    }
  }

  const Site &hostOf(const Pair &Paired) const {
    return Device->Host.Sites[Paired.HostIndex];
  }
  const FoundRegion &regionOf(const Pair &Paired) const {
    return Regions[Paired.DeviceIndex].first;
  }

  void emitNewPairs() {
    llvm::SaveAndRestore<bool> Guard(Emitting, true);
    for (const Pair &Paired : Pairing.pairs().drop_front(PairsEmitted)) {
      if (hostOf(Paired).Name.empty())
        continue;
      Launched.push_back(Paired);
      if (hostOf(Paired).Kind == SiteKind::ReverseRegion)
        continue;
      const FoundRegion &Region = regionOf(Paired);
      Device->WasRequested[Paired.HostIndex] = true;
      Sides->guard(Paired.HostIndex, *Region.Directive,
                   *Regions[Paired.DeviceIndex].second);
      Region.Directive->setLocStart(
          Mover.forRegion(Region.Origin, CommonStandInLine));
      emitUnderHolder(Compiler, *Region.Directive,
                      holderName(Paired.HostIndex));
    }
    PairsEmitted = Pairing.pairs().size();
  }

  /// Clang numbers a function's lambdas as it first mangles each.
  std::string symbolInStockClang(const FunctionDecl &Function) {
    if (!StockMangler) {
      StockMangler.emplace(View.Context);
      for (const FunctionDecl *Earlier : Instantiations)
        StockMangler->getName(Earlier);
    }
    return StockMangler->getName(&Function);
  }

  void pairTheRest() {
    for (const FoundFunction *Found : Postponed)
      addRegions(*Found, /*AtOnce=*/false);
    for (; Tried < Functions.size(); ++Tried)
      addRegions(Functions[Tried], /*AtOnce=*/false);
    Pairing.matchRest([&](size_t Region) {
      return symbolInStockClang(
          parentOf(*const_cast<FunctionDecl *>(Regions[Region].second)));
    });
    emitNewPairs();
  }

  /// As much of a site as a message needs.
  Site describeRegion(size_t Index) {
    const auto &[Region, Function] = Regions[Index];
    Site Described;
    Described.Keys = Pairing.keysOfRegion(Index);
    Described.Trace = SourceRoute(View, Region.Origin).trace();
    Described.Call =
        View.pointAt(View.Sources.getFileLoc(Keys.callBehind(*Function)));
    return Described;
  }

  void checkCode() {
    UseFinder Finder(View.Context,
                     Compiler.getCodeGenOpts().OptimizationLevel > 0);
    std::vector<const Uses *> Roots, Watched;
    for (const Pair &Paired : Launched) {
      Roots.push_back(&Finder.ofRegion(*regionOf(Paired).Directive));
      if (!(hostOf(Paired).Allowed & MissingVariableWarning))
        Watched.push_back(Roots.back());
    }
    for (size_t I = 0; I < DeviceCode.size(); ++I)
      if (isAlwaysEmitted(*DeviceCode[I]))
        Watched.push_back(Roots.emplace_back(&Finder.of(*DeviceCode[I])));
    std::vector<const Uses *> Code = Finder.reachedFrom(Roots);

    LayoutReporter Layouts(*Device, *Sides, Finder, Globals, Code);
    for (const auto &[Paired, Own] : llvm::zip(Launched, Roots))
      Layouts.checkRegion(hostOf(Paired), *regionOf(Paired).Directive, *Own);
    Layouts.checkGlobals();
    VariableSupplier Supplier(Compiler, View, Finder, hasSharedMemory(),
                              *Device);
    // Supplying adds to the list.
    Supplier.supply(Code, llvm::to_vector<0>(DeviceCode));
    Supplier.listMissing(Watched);
  }

  void finishUnit() override {
    Emitting = true;
    findImportedSites(nullptr);
    // Some types were incomplete before.
    Sides.emplace(*Device, View);
    pairTheRest();
    reportPairing(*Device, Pairing,
                  [&](size_t Index) { return describeRegion(Index); });
    checkCode();
  }

  std::shared_ptr<DeviceJob> Device;
  llvm::sys::fs::TempFile KeyFile;
  std::string HostBitcode;
  StandIns Mover;
  Matcher Pairing;
  RegionKeys Keys;
  std::optional<RegionGuard> Sides;
  std::optional<ASTNameGenerator> StockMangler;
  /// Emitting a kernel can add to this, so its elements must stay in place.
  std::deque<FoundFunction> Functions;
  size_t Tried = 0;
  bool Emitting = false;
  std::vector<const FoundFunction *> Postponed;
  /// Each with its function, in the order in which the matcher got them.
  std::vector<std::pair<FoundRegion, const FunctionDecl *>> Regions;
  /// The pairs in which the host launches a kernel, once it is emitted.
  std::vector<Pair> Launched;
  size_t PairsEmitted = 0;
  PairedGlobals Globals;
  llvm::SetVector<const Decl *> DeviceCode;
};

} // namespace

std::unique_ptr<ASTConsumer>
createDeviceConsumer(CompilerInstance &Compiler,
                     std::shared_ptr<DeviceJob> Device,
                     llvm::sys::fs::TempFile KeyFile) {
  return std::make_unique<DeviceConsumer>(Compiler, std::move(Device),
                                          std::move(KeyFile));
}

} // namespace ompnames
