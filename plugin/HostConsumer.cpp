//===- HostConsumer.cpp - The front end's work in the host compile --------===//

#include "Steps.h"
#include "ast/StandIns.h"
#include "ast/SyntheticFunctions.h"
#include "authors/Describer.h"
#include "layouts/Captures.h"
#include "layouts/Uses.h"
#include "naming/NameInputGatherer.h"
#include "pairing/RegionKeys.h"
#include "records/FactGatherer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include <deque>

namespace ompnames {

using namespace clang;

namespace {

bool runsOnHost(const OMPExecutableDirective &Directive) {
  const auto *Device = Directive.getSingleClause<OMPDeviceClause>();
  return Device && Device->getModifier() == OMPC_DEVICE_ancestor;
}

class HostConsumer : public SiteFinder {
public:
  HostConsumer(CompilerInstance &Compiler, std::shared_ptr<HostJob> Job,
               Labels &Labelled)
      : SiteFinder(Compiler, Job->Files), Host(std::move(Job)),
        Labelled(Labelled), Macros(Compiler.getPreprocessor()),
        Mover(View.Sources, Compiler.getCodeGenOpts()),
        Source(SourceHash::install(Compiler, View)), Keys(View, Calls),
        Shapes(View) {
    Labelled.watchTokens([this](const Token &Next) { Source.add(Next); });
  }

private:
  /// Returns the line on which the new site stands in.
  unsigned addSite() {
    Host->Sites.emplace_back();
    return Host->Sites.size();
  }

  void foundRegions(FoundFunction Found) override {
    size_t FirstSite = Host->Sites.size();
    for (const FoundRegion &Region : Found.Regions)
      Region.Directive->setLocStart(Mover.forRegion(Region.Origin, addSite()));
    Functions.emplace_back(FirstSite, std::move(Found));
  }

  void foundGlobal(DeclaratorDecl &Global) override {
    Globals.emplace_back(Host->Sites.size(), &Global);
    Mover.move(Global, addSite());
    Site &Added = Host->Sites.back();
    Added.Kind =
        isa<VarDecl>(Global) ? SiteKind::Variable : SiteKind::IndirectFunction;
    Added.Keys = Keys.ofGlobal(Global);
    Added.Trace = SourceRoute(View, Global.getLocation()).trace();
  }

  void foundDeviceCode(const Decl &Declaration) override {
    Facts.addDeviceCode(Declaration);
  }

  void foundUpdate(const FunctionDecl &Function,
                   const VarDecl &Variable) override {
    Facts.addUpdate(Function, Variable);
  }

  void finishUnit() override {
    findImportedSites(&Labelled);
    Host->SourceHash = Source.finish();
    for (const llvm::Triple &Target :
         View.Context.getLangOpts().OMPTargetTriples)
      Host->Targets.push_back(Target.getArchName().str());
    CodeHasher Code(View, Purpose::Naming, hasSharedMemory());
    NameInputGatherer Gatherer(Code);
    Labelled.settle(View.Context);
    KernelDescriber Describer(View, Calls, Labelled, Host->Files.mainFile());
    // Reading a body from a precompiled header can add to both lists.
    for (size_t I = 0; I < Functions.size(); ++I)
      describeRegions(Functions[I].first, Functions[I].second, Gatherer,
                      Describer);
    for (size_t I = 0; I < Globals.size(); ++I) {
      auto [Index, Global] = Globals[I];
      HostSite &Described = Host->Sites[Index];
      Described.Inputs = Gatherer.ofGlobal(*Global);
      if (const auto *Variable = dyn_cast<VarDecl>(Global);
          Variable && needsDeviceCopy(*Variable))
        Described.Symbol = Described.Inputs.Symbol;
      Described.Shape = Shapes.ofGlobal(*Global);
    }
    Host->HasSharedMemory = hasSharedMemory();
    Host->HasNoDebug = Macros.isMacroDefined("NDEBUG");
    Host->OtherState = Code.OtherState;
    Host->IsPreprocessed = View.IsPreprocessed;
    Facts.finish(View.Context, *Host);
    addShapesBehindCasts();
    Host->Types = std::move(Shapes.Types);
    for (const auto &[FirstSite, Found] : Functions) {
      FunctionDecl &Parent = parentOf(*Found.Function);
      if (isLambdaCallOperator(&Parent) && Parent.isUsed())
        adoptLambda(Parent, Code.symbolOf(Parent));
    }
  }

  bool needsDeviceCopy(const VarDecl &Variable) const {
    return !hasSharedMemory() &&
           OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(
               Variable.getMostRecentDecl()) !=
               OMPDeclareTargetDeclAttr::MT_Link;
  }

  void addShapesBehindCasts() {
    UseFinder Finder(View.Context, /*Optimises=*/false);
    std::vector<const Uses *> Regions;
    Regions.reserve(MayCast.size());
    for (const OMPExecutableDirective *Directive : MayCast)
      Regions.push_back(&Finder.ofRegion(*Directive));
    for (const Uses *Code : Finder.reachedFrom(Regions))
      for (const auto &[From, To] : Code->Casts)
        Shapes.addCastTarget(To);
  }

  void describeRegions(size_t Index, const FoundFunction &Found,
                       NameInputGatherer &Gatherer,
                       KernelDescriber &Describer) {
    for (const auto &[Region, Key] : llvm::zip(Found.Regions, Keys.of(Found))) {
      HostSite Described;
      Described.Kind = runsOnHost(*Region.Directive) ? SiteKind::ReverseRegion
                                                     : SiteKind::Region;
      Described.Keys = Key;
      Described.Trace = SourceRoute(View, Region.Origin).trace();
      Described.Captures = capturesOf(Shapes, *Region.Directive);
      NameInputs &Inputs = Described.Inputs =
          Gatherer.ofRegion(*Found.Function, Region, Described);
      if (Inputs.Code.Reaches & (CodeFacts::Cast | CodeFacts::Definition))
        MayCast.push_back(Region.Directive);
      KernelDetails &Details = Described.Details;
      std::tie(Details, Described.Allowed) =
          Describer.describe(*Found.Function, Region, Inputs.Code);
      Described.Call = Details.Call;
      Inputs.Shown =
          Host->Settings.ShortNames ? shortNameOf(Details) : Details.Label;
      Host->Sites[Index++] = std::move(Described);
    }
  }

  std::shared_ptr<HostJob> Host;
  Labels &Labelled;
  Preprocessor &Macros;
  StandIns Mover;
  SourceHash &Source;
  RegionKeys Keys;
  ShapeBuilder Shapes;
  /// The regions that may reach more than their arguments' types tell.
  std::vector<const OMPExecutableDirective *> MayCast;
  /// Each with the index of its first site.
  std::deque<std::pair<size_t, FoundFunction>> Functions;
  std::vector<std::pair<size_t, const DeclaratorDecl *>> Globals;
  FactGatherer Facts;
};

} // namespace

std::unique_ptr<ASTConsumer> createHostConsumer(CompilerInstance &Compiler,
                                                std::shared_ptr<HostJob> Host,
                                                Labels &Labelled) {
  return std::make_unique<HostConsumer>(Compiler, std::move(Host), Labelled);
}

} // namespace ompnames
