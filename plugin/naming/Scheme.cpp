//===- Scheme.cpp - The formula of a name ---------------------------------===//

#include "naming/Scheme.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/STLExtras.h"

namespace ompnames {

using llvm::StringRef;

/// Every name begins with it.
static constexpr unsigned Seed = 2;

static bool usesUnitState(const NameInputs &Site) {
  return Site.Code.Reaches & CodeFacts::UnitState;
}

/// A device link may take two archive members with the same strong symbols, and
/// keeps the first kernel of each name. Those that use the members' own state
/// must then all come from one, so they agree in all names or in none.
static uint64_t hashOfUnit(const UnitId &Unit,
                           llvm::ArrayRef<const NameInputs *> Sites) {
  Hasher Hash;
  Hash.add(Seed, Unit.From, Unit.Text);
  // Tokens miss some things that change code, such as `#pragma pack`.
  uint64_t Code = 0;
  for (const NameInputs *Site : Sites)
    if (usesUnitState(*Site) || Unit.From == UnitId::Origin::Source)
      Code += hashOf(Site->Owner, Site->SiteKey, Site->Code.Hash);
  Hash.add(Code);
  if (Unit.From == UnitId::Origin::Source &&
      llvm::any_of(llvm::make_pointee_range(Sites), usesUnitState))
    Hash.add(Unit.FullPath);
  return Hash.finish();
}

Scheme::Scheme(UnitId Unit, llvm::ArrayRef<const NameInputs *> Sites)
    : Unit(std::move(Unit)), UnitHash(hashOfUnit(this->Unit, Sites)) {}

bool Scheme::isSalted(const NameInputs &Site) const {
  // Two units' local functions may differ in text that only the device sees.
  return usesUnitState(Site) || Site.Share == Sharing::UnitLocal;
}

bool Scheme::isSaltedByUser(const NameInputs &Site) const {
  return Unit.From == UnitId::Origin::Symbol && isSalted(Site) &&
         !usesUnitState(Site);
}

bool Scheme::isSaltedByPath(const NameInputs &Site) const {
  return Unit.From == UnitId::Origin::Source && isSalted(Site) &&
         Site.Code.Reaches & (CodeFacts::UnitState | CodeFacts::FileName);
}

bool Scheme::isOnePerLink(const NameInputs &Site) const {
  if (Unit.From == UnitId::Origin::Source)
    return isSalted(Site) && usesUnitState(Site);
  return Unit.From == UnitId::Origin::Option && isSalted(Site);
}

uint64_t Scheme::saltOf(const NameInputs &Site, StringRef StrongUser) const {
  if (isSaltedByUser(Site) && !StrongUser.empty())
    return hashOf(Seed, Unit.From, StrongUser);
  if (usesUnitState(Site))
    return UnitHash;
  if (isSaltedByPath(Site))
    return hashOf(Seed, Unit.From, Unit.Text, Unit.GivenPath);
  return hashOf(Seed, Unit.From, Unit.Text);
}

uint64_t Scheme::nextHash(StringRef Parent, const NameInputs &Site,
                          StringRef StrongUser) {
  Hasher Hash;
  Hash.add(Seed, Parent, Site.Symbol, Site.SiteKey);
  if (isSalted(Site))
    Hash.add(saltOf(Site, StrongUser));
  Hash.add(Site.Code.Hash);
  if (unsigned Earlier = Repeats[Hash.finish()]++)
    Hash.add(Earlier);
  return Hash.finish();
}

uint64_t hashOfVirtualTable(uint64_t UnitHash, StringRef Symbol) {
  return hashOf(UnitHash, Symbol);
}

} // namespace ompnames
