//===- DeviceConsumer.cpp - The front end's work in a device compile ------===//

#include "ast/DeviceConsumer.h"
#include "Matching.h"
#include "ast/Captures.h"
#include "ast/Disagreements.h"
#include "ast/RegionKeys.h"
#include "ast/StandIns.h"
#include "ast/SyntheticFunctions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"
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

class DeviceConsumer : public SiteFinder {
public:
  DeviceConsumer(CompilerInstance &Compiler, std::shared_ptr<DeviceJob> Job,
                 llvm::sys::fs::TempFile File)
      : SiteFinder(Compiler, Job->Files), Device(std::move(Job)),
        KeyFile(std::move(File)),
        HostFile(std::exchange(Compiler.getLangOpts().OMPHostIRFile,
                               KeyFile.TmpName)),
        Mover(View.Sources, Compiler.getCodeGenOpts()),
        Pairs(keysOf(Device->Host.Sites)), EarlyKeys(View) {}

  ~DeviceConsumer() override { consumeError(KeyFile.discard()); }

private:
  /// Code generation has read the keys by now.
  void InitializeSema(Sema &Semantics) override {
    SiteFinder::InitializeSema(Semantics);
    Compiler.getLangOpts().OMPHostIRFile = HostFile;
    consumeError(KeyFile.discard());
  }

  void foundRegions(FoundFunction Found) override {
    Functions.push_back(std::move(Found));
  }

  void foundGlobal(DeclaratorDecl &Global) override {
    auto Partner = Pairs.matchExactly(KeysOfGlobals.of(View, Global));
    Mover.move(Global,
               Partner ? Device->StandInLines[*Partner] : CommonStandInLine);
    // Clang would skip a static function that only a pointer reaches, and then
    // crash on its entry.
    if (Partner && isa<FunctionDecl>(Global) &&
        !Device->Host.Sites[*Partner].Name.empty())
      for (Decl *Each : Global.redecls())
        Each->addAttr(UsedAttr::CreateImplicit(View.Context));
  }

  /// Emits kernels in the order in which stock Clang would, where it can.
  void betweenDeclarations() override {
    if (Emitting || Compiler.getDiagnostics().hasErrorOccurred())
      return;
    for (; Tried < Functions.size(); ++Tried) {
      const FoundFunction &Found = Functions[Tried];
      if (!isSettled(*Found.Function))
        continue;
      for (const auto &[Region, Key] :
           llvm::zip(Found.Regions, EarlyKeys.of(Found)))
        if (auto Partner = Pairs.matchExactly(Key))
          pair(Region, *Partner);
    }
  }

  void pair(const FoundRegion &Region, size_t HostIndex) {
    Paired.insert({Region.Directive, HostIndex});
    const Site &Partner = Device->Host.Sites[HostIndex];
    if (Partner.Name.empty() || Partner.Kind == SiteKind::ReverseRegion)
      return;
    llvm::SaveAndRestore<bool> Guard(Emitting, true);
    Device->WasRequested[HostIndex] = true;
    Region.Directive->setLocStart(
        Mover.forRegion(Region.Origin, CommonStandInLine));
    emitUnderHolder(Compiler, *Region.Directive, holderName(HostIndex));
  }

  /// Returns the regions that are left without a partner.
  std::vector<Site> pairTheRest() {
    RegionKeys FinalKeys(View);
    std::vector<FoundRegion> Regions;
    std::vector<MatchKeys> Keys;
    for (size_t I = 0; I < Functions.size(); ++I) {
      const FoundFunction &Found = Functions[I];
      auto IsPaired = [&](const FoundRegion &Region) {
        return Paired.count(Region.Directive);
      };
      if (llvm::all_of(Found.Regions, IsPaired))
        continue;
      for (const auto &[Region, Key] :
           llvm::zip(Found.Regions, FinalKeys.of(Found)))
        if (!IsPaired(Region)) {
          Regions.push_back(Region);
          Keys.push_back(Key);
        }
    }
    std::vector<Site> Unpaired;
    auto Partners = Pairs.matchRest(Keys);
    for (size_t I = 0; I < Regions.size(); ++I) {
      if (auto Partner = Partners[I]) {
        pair(Regions[I], *Partner);
        continue;
      }
      Unpaired.emplace_back().Keys = Keys[I];
      Unpaired.back().Trace = SourcePath(View, Regions[I].Origin).trace();
    }
    return Unpaired;
  }

  void finishUnit() override {
    Emitting = true;
    findImportedSites(nullptr);
    std::vector<Site> DeviceOnly;
    if (!Pairs.allMatched())
      DeviceOnly = pairTheRest();

    const std::vector<Site> &HostSites = Device->Host.Sites;
    for (const auto &[Directive, Index] : Paired)
      if (const Site &Partner = HostSites[Index]; !Partner.Name.empty())
        checkCaptures(Device->Report, Partner, capturesOf(View, *Directive));
    HostOnlyReporter Reporter(*Device, DeviceOnly);
    for (size_t I = 0; I < HostSites.size(); ++I)
      if (!Pairs.isMatched(I))
        Reporter.report(HostSites[I]);
  }

  std::shared_ptr<DeviceJob> Device;
  llvm::sys::fs::TempFile KeyFile;
  std::string HostFile;
  StandIns Mover;
  Matcher Pairs;
  RegionKeys EarlyKeys;
  GlobalKeys KeysOfGlobals;
  /// Emitting a kernel can add to this, so its elements must stay in place.
  std::deque<FoundFunction> Functions;
  size_t Tried = 0;
  bool Emitting = false;
  /// The index of each directive's partner among the host's sites.
  llvm::MapVector<const OMPExecutableDirective *, size_t> Paired;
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
