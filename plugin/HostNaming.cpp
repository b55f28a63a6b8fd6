//===- HostNaming.cpp - Give the host's module its final names ------------===//
//
// Code generation leaves a site's symbols under its transient name, whose line
// is the site's number:
//
//   __omp_offloading_<device>_<inode>_scale_l3    the host's copy of site 3
//   .__omp_offloading_<device>_<inode>_scale_l3.region_id
//
// That tells which sites were emitted, under which mangled parent, and how
// often. Scheme turns each into a hash, and one renaming replaces every
// transient name in symbols, strings and metadata. This can't be done in the
// front end, since a salt depends on the symbols that the unit turns out to
// define.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ir/Entries.h"
#include "ir/OffloadInfo.h"
#include "ir/Rename.h"
#include "ir/SharedLaunch.h"
#include "ir/StrongSymbols.h"
#include "layouts/Kernels.h"
#include "naming/OtherNames.h"
#include "naming/Scheme.h"
#include "ompnames/Hasher.h"
#include "ompnames/code/IrHash.h"
#include "records/HostAdditions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace ompnames {

using namespace llvm;

// A launch's first argument leads to ";file;function;line;column;;". The
// runtime's profile calls the kernel "function;line", which is the same for all
// the kernels of a library's `forall`.

/// The runtime splits at semicolons, and writes to a terminal and to JSON.
static std::string asField(StringRef Text) {
  std::string Field = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  for (char &Byte : Field)
    if (Byte == ';' || (isASCII(Byte) && !isPrint(Byte)))
      Byte = ' ';
  return Field;
}

/// Having a name, it won't get the prefix map a second time.
static GlobalVariable *addConstantBeside(GlobalVariable &Model,
                                         Constant *Value) {
  auto *Added = new GlobalVariable(
      *Model.getParent(), Value->getType(),
      /*isConstant=*/true, GlobalValue::PrivateLinkage, Value, ".launch");
  Added->copyAttributesFrom(&Model);
  return Added;
}

/// Has each launch of \p RegionId report the title and the line of \p Kernel.
static void showAsWritten(GlobalVariable &RegionId, const KernelDetails &Kernel,
                          const SourcePoint &Site) {
  const SourcePoint &At = Kernel.Source.Line ? Kernel.Source : Site;
  StringRef Title = !Kernel.Label.empty()   ? Kernel.Label
                    : !Kernel.Title.empty() ? Kernel.Title
                                            : Kernel.Function;
  std::string Position = ";" + asField(At.File) + ";" + asField(Title) + ";" +
                         utostr(At.Line) + ";" + utostr(At.Column) + ";;";
  for (User *By : RegionId.users()) {
    auto *Launch = dyn_cast<CallBase>(By);
    auto *Old =
        Launch ? dyn_cast<GlobalVariable>(Launch->getArgOperand(0)) : nullptr;
    if (!Old ||
        !is_contained(ClangLaunches, Launch->getCalledOperand()->getName()))
      continue;
    // An ident_t is {0, flags, 0, length, string}.
    SmallVector<Constant *, 5> Fields;
    for (Value *Field : Old->getInitializer()->operands())
      Fields.push_back(cast<Constant>(Field));
    Fields[3] = ConstantInt::get(Fields[3]->getType(), Position.size());
    Fields[4] = ConstantExpr::getPointerCast(
        addConstantBeside(
            *Old, ConstantDataArray::getString(Old->getContext(), Position)),
        Fields[4]->getType());
    Launch->setArgOperand(
        0, addConstantBeside(
               *Old, ConstantStruct::get(cast<StructType>(Old->getValueType()),
                                         Fields)));
  }
}

namespace {

/// What Clang emitted for one site.
struct Emission {
  /// The first of its symbols; null if the site was dead code.
  const GlobalValue *First = nullptr;
  /// A constructor's region is emitted twice if its class has a virtual base.
  SmallVector<GlobalVariable *, 1> RegionIds;
  /// The host's version of each, which runs where there is no device.
  SmallVector<Function *, 1> Bodies;
  KernelName Name;
  std::string Spelling;
};

UnitId identifyUnit(const Module &Code, const HostJob &Host) {
  auto From = [&](UnitId::Origin Origin, StringRef Text) {
    return UnitId{Origin, Text.str(), Host.Files.mainFile(),
                  Host.Files.fullMainFile()};
  };
  if (!Host.Settings.UnitId.empty())
    return From(UnitId::Origin::Option, Host.Settings.UnitId);
  if (StringRef First = firstStrongSymbol(Code); !First.empty())
    return From(UnitId::Origin::Symbol, First);
  return From(UnitId::Origin::Source, hexDigits(Host.SourceHash));
}

std::string describeSalt(const Scheme &Names, const NameInputs &Inputs,
                         StringRef StrongUser) {
  const UnitId &Unit = Names.unit();
  if (!Names.isSalted(Inputs))
    return Inputs.Share == Sharing::Unique
               ? "no salt, as a program has one such parent"
               : "no salt, as other units may share it";
  switch (Unit.From) {
  case UnitId::Origin::Option:
    return "the unit-id '" + Unit.Text + "'";
  case UnitId::Origin::Symbol:
    return "this unit's symbol '" +
           (Names.isSaltedByUser(Inputs) && !StrongUser.empty()
                ? StrongUser.str()
                : Unit.Text) +
           "'";
  case UnitId::Origin::Source:
    return "the hash " + Unit.Text + " of this unit's source" +
           (Names.isSaltedByPath(Inputs) ? ", with its path" : "");
  }
  llvm_unreachable("unknown origin");
}

void remarkOnName(Diagnostics &Report, const HostSite &Region, StringRef Name,
                  const Scheme &Names, StringRef StrongUser) {
  SmallVector<StringRef, 8> Captures;
  for (const Capture &Captured : Region.Captures)
    Captures.push_back(Captured.Name);
  Report.report(Severity::Remark, Region.Trace,
                "this target region is named " + Name + ", from scheme " +
                    Twine(NamingSchemeVersion) + ", parent '" + Region.Parent +
                    "', the includes and macros inside it, captures (" +
                    join(Captures, ", ") + "), code " +
                    hexDigits(Region.Inputs.Code.Hash) + " and " +
                    describeSalt(Names, Region.Inputs, StrongUser));
}

class HostNamer {
public:
  HostNamer(Module &Code, HostJob &Host)
      : Code(Code), Host(Host),
        Names(identifyUnit(Code, Host),
              to_vector<0>(map_range(
                  Host.Sites,
                  [](const HostSite &Named) { return &Named.Inputs; }))),
        Emitted(Host.Sites.size()) {}

  /// Each step up to renameModule() finds its symbols by their transient names.
  void run() {
    std::vector<OffloadKey> Keys = readOffloadKeys(Code);
    Given = nameHostVirtualTables(Code, Keys, Names.unitHash());
    findEmissions();
    chooseNames();
    mergeRepeatedRegions();
    Keys = finishKeysAndSites(std::move(Keys));
    separateStaticVariables(Keys);
    if (Host.Settings.ShortNames)
      showTitles();
    setLinkage();
    renameModule(Code, Host.Files, [&](StringRef Text) {
      return Host.Transient.rewrite(
          Text,
          [&](const TransientName &Name) { return emissionAt(Name).Spelling; },
          Names.unitHash());
    });
    writeOffloadKeys(Code, Keys);
    warnOfLeftoverNames(Code, Host.Report, Given);
    warnOfLeftoverPointers(Code, Host.Report, Names.unitHash());

    if (Host.Settings.Manifest)
      addManifest(Code, Host, Names.unit().Text, Names.unitHash());
    bindLaunches(Code, describeLaunches(), exportedFunctions());
    if (Host.Settings.Anchor)
      addAnchor(Code, hashOf(Names.unitHash(), Host.SourceHash));
    bool HasCode = !Host.Sites.empty() || !Host.ExportedFunctions.empty();
    attachHandoff(Code, {Names.unitHash(),
                         {std::make_move_iterator(Host.Sites.begin()),
                          std::make_move_iterator(Host.Sites.end())},
                         std::move(Keys),
                         std::move(Host.Types),
                         std::move(Host.Seen),
                         HasCode ? findChangedStatics(Code)
                                 : decltype(Handoff::Statics)()});
  }

private:
  Emission &emissionAt(const TransientName &Name) {
    assert(Name.Line - 1 < Emitted.size() && "only a site has a stand-in");
    return Emitted[Name.Line - 1];
  }

  void findEmissions() {
    for (GlobalValue &Symbol : Code.global_values()) {
      auto Name = Host.Transient.findIn(Symbol.getName());
      if (!Name)
        continue;
      Emission &Found = emissionAt(*Name);
      if (!Found.First) {
        Found.First = &Symbol;
        Host.Sites[Name->Line - 1].Parent = Name->Parent.str();
      }
      StringRef Stem = Symbol.getName().drop_front(Name->Begin);
      if (!Symbol.getName().drop_front(Name->End).contains(RegionIdSuffix))
        continue;
      Stem = Stem.take_front(Stem.rfind(RegionIdSuffix));
      Found.RegionIds.push_back(cast<GlobalVariable>(&Symbol));
      if (Function *Body = Code.getFunction(Stem))
        Found.Bodies.push_back(Body);
    }
  }

  /// Code that launches a region refers to its ID.
  static const GlobalValue *launchedSymbol(const Emission &Region) {
    return Region.RegionIds.empty() ? Region.First : Region.RegionIds.front();
  }

  void chooseNames() {
    std::vector<const GlobalValue *> Local;
    for (size_t I = 0; I < Emitted.size(); ++I)
      if (Emitted[I].First && Names.isSaltedByUser(Host.Sites[I].Inputs))
        Local.push_back(launchedSymbol(Emitted[I]));
    auto StrongUsers = findStrongUsers(Local);

    for (size_t I = 0; I < Emitted.size(); ++I) {
      if (!Emitted[I].First)
        continue;
      const Site &Named = Host.Sites[I];
      const NameInputs &Inputs = Host.Sites[I].Inputs;
      StringRef User = StrongUsers.lookup(launchedSymbol(Emitted[I]));
      Emitted[I].Name = KernelName::fromHash(
          Names.nextHash(Named.Parent, Inputs, User),
          Inputs.Shown.empty() ? Named.Parent : Inputs.Shown,
          Named.Trace.Site.Line);
      Emitted[I].Spelling = Emitted[I].Name.str();
      Given.push_back(Emitted[I].Spelling);
      if (Host.Settings.Remarks && Named.isRegion())
        remarkOnName(Host.Report, Host.Sites[I], Emitted[I].Spelling, Names,
                     User);
    }
  }

  /// The device emits a region once, so all the host's copies launch that one.
  void mergeRepeatedRegions() {
    for (const auto &[Region, Named] : zip(Emitted, Host.Sites))
      if (!areSameCode(Region.Bodies))
        Host.Report.report(
            Severity::Error, Named.Trace,
            "this compiler makes several different kernels from this target "
            "region, and only one can be named; compile this file without the "
            "plugin");
    DenseMap<const GlobalValue *, GlobalVariable *> FirstIdOf;
    for (const Emission &Region : Emitted)
      for (size_t I = 1; I < Region.RegionIds.size(); ++I)
        FirstIdOf[Region.RegionIds[I]] = Region.RegionIds.front();
    for (const OffloadEntry &Entry : findEntries(Code))
      if (FirstIdOf.count(Entry.Address))
        eraseEntry(Entry);
    for (Emission &Region : Emitted)
      while (Region.RegionIds.size() > 1) {
        GlobalVariable *Repeat = Region.RegionIds.pop_back_val();
        Repeat->removeDeadConstantUsers();
        Repeat->replaceAllUsesWith(Region.RegionIds.front());
        Repeat->eraseFromParent();
      }
  }

  /// Gives each key, and the site behind it, the final name.
  std::vector<OffloadKey> finishKeysAndSites(std::vector<OffloadKey> Found) {
    auto Resolve = [&](const TransientName &Name) {
      return Host.Sites[Name.Line - 1].Name = emissionAt(Name).Spelling;
    };
    std::vector<OffloadKey> Keys;
    for (OffloadKey &Key : Found) {
      std::string Symbol = Key.symbol();
      auto Transient = Host.Transient.findIn(Symbol);
      if (Transient && Key.Count > 0)
        continue;
      auto Final = Host.Transient.rewrite(Symbol, Resolve, Names.unitHash());
      bool WholeName = Key.parentIsWholeName();
      if (Transient)
        Key.Name = emissionAt(*Transient).Name;
      if (Final && WholeName)
        Key.Name.Parent = *Final;
      Keys.push_back(std::move(Key));
    }
    return Keys;
  }

  /// Clang 14 gives a static variable an entry under its bare name.
  void separateStaticVariables(MutableArrayRef<OffloadKey> Keys) {
    std::string Suffix = unitSuffix(Names.unitHash());
    StringSet<> Renamed;
    for (const OffloadEntry &Entry : findEntries(Code))
      if (isa<GlobalVariable>(Entry.Address) &&
          Entry.Address->hasLocalLinkage() &&
          !hasPrefix(Entry.name(), KernelPrefix)) {
        Renamed.insert(Entry.name());
        appendToVariable(Entry, Suffix);
      }
    for (OffloadKey &Key : Keys)
      if (Key.IsVariable && Renamed.contains(Key.Name.Parent))
        Key.Name.Parent += Suffix;
  }

  void showTitles() {
    for (const auto &[Region, Named] : zip(Emitted, Host.Sites))
      for (GlobalVariable *Id : Region.RegionIds)
        showAsWritten(*Id, Named.Details, Named.Trace.Site);
  }

  void setLinkage() {
    for (GlobalVariable &Symbol : Code.globals())
      if (Symbol.hasWeakLinkage() && Host.Transient.isPartOf(Symbol.getName()))
        Symbol.setVisibility(GlobalValue::HiddenVisibility);
    for (const auto &[Region, Named] : zip(Emitted, Host.Sites))
      for (GlobalVariable *Id : Region.RegionIds)
        if (Names.isOnePerLink(Named.Inputs))
          Id->setLinkage(GlobalValue::ExternalLinkage);
  }

  std::vector<LaunchSite> describeLaunches() const {
    std::vector<LaunchSite> Launches;
    for (const auto &[Region, Named] : zip(Emitted, Host.Sites)) {
      if (Region.RegionIds.empty())
        continue;
      LaunchSite &Launch = Launches.emplace_back();
      Launch.Id = Region.RegionIds.front();
      const NameInputs &Inputs = Named.Inputs;
      if (!Inputs.Header)
        continue;
      // -fopenmp-offload-mandatory leaves no host version, and a variant for
      // the device is not in it.
      Launch.Body = Region.Bodies.empty() ? nullptr : Region.Bodies.front();
      if (!Launch.Body || Inputs.Code.Reaches & CodeFacts::OtherVariable)
        Launch.Unseen = Host.OtherState;
      Launch.Key = hashOf(Named.Parent, Inputs.SiteKey, Inputs.Ordinal,
                          Inputs.Arguments);
      Launch.Built = {Inputs.Code.Hash, Inputs.Header,
                      bitsOfDevices(Host.Targets),
                      Host.IsPreprocessed * launch::Build::IsPreprocessed};
      // A static function's region must have equal code.
      if (!Inputs.IsInline && Inputs.Share != Sharing::Unique)
        continue;
      Launch.Built.Mode |= Host.HasNoDebug * launch::Build::FirstMode;
      Launch.Parent = Inputs.IsHidden ? GlobalValue::HiddenVisibility
                                      : GlobalValue::DefaultVisibility;
      if (Inputs.IsInline)
        for (StringRef Target : Host.Targets)
          Launch.ReleasedKeys.push_back(hashOf(Named.Parent, Inputs.SiteKey,
                                               Inputs.Ordinal, Inputs.Header,
                                               Inputs.Arguments, Target));
    }
    return Launches;
  }

  std::vector<Function *> exportedFunctions() const {
    std::vector<Function *> Functions;
    for (StringRef Name : Host.ExportedFunctions)
      if (Function *Body = Code.getFunction(Name))
        Functions.push_back(Body);
    return Functions;
  }

  Module &Code;
  HostJob &Host;
  Scheme Names;
  std::vector<Emission> Emitted;
  std::vector<std::string> Given;
};

} // namespace

void nameHostModule(Module &Code, HostJob &Host) {
  HostNamer(Code, Host).run();
}

} // namespace ompnames
