//===- Scheme.h - The formula of a name -----------------------------------===//
//
// Two kernels may share a name only if they are the same code over the same
// state. So a name hashes where its region stands and the code that it reaches.
// Where that can't settle the matter, it also gets a salt for its unit:
//
//   static int calls;                      // each unit has its own
//   inline int count() {
//   #pragma omp target                     // the same code, other state
//     ++calls;
//   }
//
// Any change here changes users' names: see docs/internals/naming.md.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_SCHEME_H
#define OMPNAMES_PLUGIN_NAMING_SCHEME_H

#include "core/Site.h"
#include "llvm/ADT/ArrayRef.h"
#include <unordered_map>

namespace ompnames {

/// What tells this unit from the others in a link.
struct UnitId {
  enum class Origin { Option, Symbol, Source };
  Origin From = Origin::Source;
  std::string Text;
  /// The main file after prefix maps: as the command gives it, and in full.
  std::string GivenPath;
  std::string FullPath;
};

class Scheme {
public:
  Scheme(UnitId Unit, llvm::ArrayRef<const NameInputs *> Sites);

  const UnitId &unit() const { return Unit; }
  /// Stands for the unit in the symbols of its own device variables.
  uint64_t unitHash() const { return UnitHash; }

  bool isSalted(const NameInputs &Site) const;
  /// Whether the salt is a strong symbol that reaches the site, if one does.
  /// That is steadier than the unit's first.
  bool isSaltedByUser(const NameInputs &Site) const;
  bool isSaltedByPath(const NameInputs &Site) const;

  /// Whether a second definition of the name must fail the link, because
  /// nothing else would stop two units from having one salt.
  bool isOnePerLink(const NameInputs &Site) const;

  /// Never gives one hash twice: equal sites count on in the order of the
  /// calls. \p StrongUser may be empty.
  uint64_t nextHash(llvm::StringRef Parent, const NameInputs &Site,
                    llvm::StringRef StrongUser);

private:
  uint64_t saltOf(const NameInputs &Site, llvm::StringRef StrongUser) const;

  UnitId Unit;
  uint64_t UnitHash;
  std::unordered_map<uint64_t, unsigned> Repeats;
};

/// For the entry that Clang 22 makes for a mapped object's virtual table.
uint64_t hashOfVirtualTable(uint64_t UnitHash, llvm::StringRef Symbol);

} // namespace ompnames

#endif
