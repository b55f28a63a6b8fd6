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

#include "ast/DeviceConsumer.h"
#include "Disagreements.h"
#include "Remarks.h"
#include "ast/LayoutReporter.h"
#include "ast/MissingVariables.h"
#include "ast/ModuleInterfaces.h"
#include "ast/RegionKeys.h"
#include "ast/StandIns.h"
#include "ast/SyntheticFunctions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

namespace ompnames {

using namespace clang;

namespace {

std::vector<MatchKeys> keysOf(ArrayRef<Site> Sites) {
  std::vector<MatchKeys> Keys;
  for (const Site &Each : Sites)
    Keys.push_back(Each.Keys);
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
        Pairs(keysOf(Device->Host.Sites)), Keys(View) {
    setHostBitcode(Compiler, KeyFile.TmpName);
  }

  ~DeviceConsumer() override { consumeError(KeyFile.discard()); }

private:
  /// Code generation has read the keys by now.
  void InitializeSema(Sema &) override {
    setHostBitcode(Compiler, HostBitcode);
    consumeError(KeyFile.discard());
  }

  void foundRegions(FoundFunction Found) override {
    Functions.push_back(std::move(Found));
  }

  void foundDeviceCode(const Decl &Declaration) override {
    DeviceCode.insert(Declaration.getCanonicalDecl());
  }

  void foundGlobal(DeclaratorDecl &Global) override {
    auto Found = Pairs.matchGlobal(Keys.ofGlobal(Global));
    Mover.move(Global, Found ? Device->StandInLines[Found->HostIndex]
                             : CommonStandInLine);
    if (!Found)
      return;
    Globals.insert({&Global, Found->HostIndex});
    // Clang would skip a static function that only a pointer reaches, and then
    // crash on its entry.
    if (isa<FunctionDecl>(Global) &&
        !Device->Host.Sites[Found->HostIndex].Name.empty())
      for (Decl *Each : Global.redecls())
        Each->addAttr(UsedAttr::CreateImplicit(View.Context));
  }

  /// Emits kernels in the order in which stock Clang would, where it can.
  void betweenDeclarations() override {
    if (Emitting || Compiler.getDiagnostics().hasErrorOccurred())
      return;
    for (; Tried < Functions.size(); ++Tried) {
      const FoundFunction &Found = Functions[Tried];
      if (!isSettled(*Found.Function) || Keys.anyNeedsCode(Found)) {
        Postponed.push_back(&Found);
        continue;
      }
      for (size_t I = addRegions(Found); I < Regions.size(); ++I) {
        Partners[I] = Pairs.matchExactly(RegionsKeys[I]);
        emit(I);
      }
    }
  }

  /// Returns the index of the first.
  size_t addRegions(const FoundFunction &Found) {
    size_t First = Regions.size();
    llvm::append_range(RegionsKeys, Keys.of(Found));
    llvm::append_range(Regions, Found.Regions);
    Partners.resize(Regions.size());
    return First;
  }

  /// The host's site, if the region has one with a kernel to launch.
  const Site *hostSiteOf(size_t Index) const {
    const std::optional<Partner> &Found = Partners[Index];
    const Site *Host = Found ? &Device->Host.Sites[Found->HostIndex] : nullptr;
    return Host && !Host->Name.empty() ? Host : nullptr;
  }

  void emit(size_t Index) {
    const Site *Host = hostSiteOf(Index);
    if (!Host || Host->Kind == SiteKind::ReverseRegion)
      return;
    size_t HostIndex = Host - Device->Host.Sites.data();
    const FoundRegion &Region = Regions[Index];
    llvm::SaveAndRestore<bool> Guard(Emitting, true);
    Device->WasRequested[HostIndex] = true;
    Region.Directive->setLocStart(
        Mover.forRegion(Region.Origin, CommonStandInLine));
    emitUnderHolder(Compiler, *Region.Directive, holderName(HostIndex));
  }

  void pairTheRest() {
    for (const FoundFunction *Found : Postponed)
      addRegions(*Found);
    for (; Tried < Functions.size(); ++Tried)
      addRegions(Functions[Tried]);
    std::vector<size_t> Waiting;
    for (size_t I = 0; I < Regions.size(); ++I)
      if (!Partners[I])
        Waiting.push_back(I);
    Pairs.matchRest(RegionsKeys, Partners);
    for (size_t Index : Waiting)
      emit(Index);
  }

  void reportPairing() {
    std::vector<Site> DeviceOnly;
    for (size_t I = 0; I < Regions.size(); ++I) {
      auto Trace = [&] { return SourceRoute(View, Regions[I].Origin).trace(); };
      if (Device->Settings.Remarks)
        remarkOnPairing(*Device, Trace(), Partners[I]);
      if (!Partners[I] && !Pairs.allMatched()) {
        DeviceOnly.emplace_back().Keys = RegionsKeys[I];
        DeviceOnly.back().Trace = Trace();
      }
    }
    HostOnlyReporter Reporter(*Device, DeviceOnly);
    for (size_t I = 0; I < Device->Host.Sites.size(); ++I)
      if (!Pairs.isMatched(I))
        Reporter.report(Device->Host.Sites[I]);
  }

  void checkCode() {
    UseFinder Finder(View.Context,
                     Compiler.getCodeGenOpts().OptimizationLevel > 0);
    std::vector<const Uses *> Roots;
    for (size_t I = 0; I < Regions.size(); ++I)
      if (hostSiteOf(I))
        Roots.push_back(&Finder.ofRegion(*Regions[I].Directive));
    for (size_t I = 0; I < DeviceCode.size(); ++I)
      if (isAlwaysEmitted(*DeviceCode[I]))
        Roots.push_back(&Finder.of(*DeviceCode[I]));
    std::vector<const Uses *> Code = Finder.reachedFrom(Roots);

    LayoutReporter Layouts(*Device, View, Finder, Globals, Code);
    auto Root = Roots.begin();
    for (size_t I = 0; I < Regions.size(); ++I)
      if (const Site *Host = hostSiteOf(I))
        Layouts.checkRegion(*Host, *Regions[I].Directive, **Root++);
    Layouts.checkGlobals();
    supplyVariables(Compiler, View, Code, hasSharedMemory(), *Device);
  }

  void finishUnit() override {
    Emitting = true;
    findImportedSites(nullptr);
    pairTheRest();
    checkCode();
    reportPairing();
  }

  std::shared_ptr<DeviceJob> Device;
  llvm::sys::fs::TempFile KeyFile;
  std::string HostBitcode;
  StandIns Mover;
  Matcher Pairs;
  RegionKeys Keys;
  /// Emitting a kernel can add to this, so its elements must stay in place.
  std::deque<FoundFunction> Functions;
  size_t Tried = 0;
  bool Emitting = false;
  std::vector<const FoundFunction *> Postponed;
  /// These three have one element for each region that has its keys.
  std::vector<FoundRegion> Regions;
  std::vector<MatchKeys> RegionsKeys;
  std::vector<std::optional<Partner>> Partners;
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
