//===- HostNaming.cpp - Give the host's module its final names ------------===//

#include "ir/HostNaming.h"
#include "Compat.h"
#include "Hasher.h"
#include "ir/Entries.h"
#include "ir/HostAdditions.h"
#include "ir/HostFile.h"
#include "ir/Rename.h"
#include "ir/Unit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include <unordered_set>

namespace ompnames {

using namespace llvm;

namespace {

/// What Clang emitted for one site.
struct Emission {
  /// The first of its symbols; null if the site was dead code.
  const GlobalValue *First = nullptr;
  /// A constructor's region is emitted twice if its class has a virtual base.
  SmallVector<GlobalVariable *, 1> RegionIds;
  KernelName Name;
  std::string Spelling;
};

class HostNamer {
public:
  HostNamer(Module &Code, HostJob &Host)
      : Code(Code), Host(Host), Unit(identifyUnit(Code, Host)),
        Emitted(Host.Sites.size()) {}

  void run() {
    findEmissions();
    chooseNames();
    mergeRepeatedRegions();
    std::vector<OffloadKey> Keys = finalKeys();
    separateStaticVariables(Keys);
    hideFromOtherLibraries();
    renameModule(
        Code, Host,
        [&](const TransientName &Name) { return emissionAt(Name).Spelling; },
        Unit.hash());
    writeOffloadKeys(Code, Keys);

    if (Host.Settings.Manifest)
      addManifest(Code, Host, Unit);
    if (Host.Settings.Anchor)
      addAnchor(Code, hashOf(Unit.hash(), Host.SourceHash));
    attachHandoff(Code, {Unit.hash(), std::move(Host.Sites), std::move(Keys)});
  }

private:
  Emission &emissionAt(const TransientName &Name) {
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
      if (Symbol.getName().drop_front(Name->End).contains(".region_id"))
        Found.RegionIds.push_back(cast<GlobalVariable>(&Symbol));
    }
  }

  /// Code that launches a region refers to its ID.
  static const GlobalValue *launchedSymbol(const Emission &Region) {
    return Region.RegionIds.empty() ? Region.First : Region.RegionIds.front();
  }

  void chooseNames() {
    std::vector<const GlobalValue *> Local;
    for (size_t I = 0; I < Emitted.size(); ++I)
      if (Emitted[I].First && Host.Inputs[I].Share == Sharing::UnitLocal &&
          Unit.From == UnitId::Origin::Symbol)
        Local.push_back(launchedSymbol(Emitted[I]));
    auto StrongUsers = findStrongUsers(Local);

    for (size_t I = 0; I < Emitted.size(); ++I) {
      if (!Emitted[I].First)
        continue;
      UnitId Salt = Unit;
      if (StringRef User = StrongUsers.lookup(launchedSymbol(Emitted[I]));
          !User.empty())
        Salt.Text = User.str();
      Emitted[I].Name = deriveName(Host.Sites[I], Host.Inputs[I], Salt);
      Emitted[I].Spelling = Emitted[I].Name.str();
      if (Host.Settings.Remarks && Host.Sites[I].isRegion())
        remarkOnName(Host, Host.Sites[I], Host.Inputs[I], Emitted[I].Name,
                     Salt);
    }
  }

  KernelName deriveName(const Site &Named, const NameInputs &Inputs,
                        const UnitId &Salt) {
    Hasher Hash;
    Hash.add(NamingSchemeVersion, Named.Parent, Inputs.Symbol, Inputs.SiteKey,
             Inputs.Ordinal);
    if (Inputs.Share == Sharing::UnitLocal)
      Hash.add(Salt.hash());
    // The source's hash misses what comes from a precompiled header.
    if (Inputs.Share == Sharing::Shared || Salt.From == UnitId::Origin::Source)
      Hash.add(Inputs.Code);
    // Nothing in the inputs is known to repeat, but a repeat must not be
    // silent.
    while (!Taken.insert(Hash.finish()).second)
      Hash.add(0);
    return KernelName::fromHash(
        Hash.finish(), Inputs.Label.empty() ? Named.Parent : Inputs.Label,
        Named.Trace.Site.Line);
  }

  /// The device emits a region once, so all the host's copies launch that one.
  void mergeRepeatedRegions() {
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

  /// Also records in each site that has a key the name it got.
  std::vector<OffloadKey> finalKeys() {
    auto Resolve = [&](const TransientName &Name) {
      return Host.Sites[Name.Line - 1].Name = emissionAt(Name).Spelling;
    };
    std::vector<OffloadKey> Keys;
    for (OffloadKey &Key : readOffloadKeys(Code)) {
      std::string Symbol = Key.symbol();
      auto Transient = Host.Transient.findIn(Symbol);
      if (Transient && Key.Count > 0)
        continue;
      auto Final = Host.Transient.rewrite(Symbol, Resolve, Unit.hash());
      bool WholeName = Key.parentIsWholeName();
      if (Transient)
        Key.Name = emissionAt(*Transient).Name;
      else if (!Key.IsVariable)
        Host.Report.report(
            Severity::Warning,
            "'" + Symbol +
                "' keeps Clang's own name, which can clash and "
                "differs between checkouts; move its declaration "
                "into ordinary source");
      if (Final && WholeName)
        Key.Name.Parent = *Final;
      Keys.push_back(std::move(Key));
    }
    return Keys;
  }

  /// Clang 14 gives a static variable an entry under its bare name.
  void separateStaticVariables(MutableArrayRef<OffloadKey> Keys) {
    std::string Suffix = unitSuffix(Unit.hash());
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

  /// An exported region ID would be bound to another library's, and the runtime
  /// would launch that library's kernel.
  void hideFromOtherLibraries() {
    for (GlobalVariable &Symbol : Code.globals())
      if (Symbol.hasWeakLinkage() && Host.Transient.isPartOf(Symbol.getName()))
        Symbol.setVisibility(GlobalValue::HiddenVisibility);

    // If two units are given the same unit-id, the link must fail.
    if (Unit.From != UnitId::Origin::Option)
      return;
    for (size_t I = 0; I < Emitted.size(); ++I)
      if (Host.Inputs[I].Share == Sharing::UnitLocal)
        for (GlobalVariable *Id : Emitted[I].RegionIds)
          Id->setLinkage(GlobalValue::ExternalLinkage);
  }

  Module &Code;
  HostJob &Host;
  UnitId Unit;
  std::vector<Emission> Emitted;
  std::unordered_set<uint64_t> Taken;
};

} // namespace

void nameHostModule(Module &Code, HostJob &Host) {
  HostNamer(Code, Host).run();
}

} // namespace ompnames
