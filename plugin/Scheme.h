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
// Scheme 3 is scheme 2 with corrections: every static function's region has a
// salt, and ast/code/Corrections.h has those to the hash of the code. Any other
// name is the same in both.
//
// Any change here changes users' names: see "The stability promise" in
// docs/naming.md.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_SCHEME_H
#define OMPNAMES_PLUGIN_SCHEME_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <unordered_map>
#include <vector>

namespace ompnames {

/// What the language promises about other units that define the same symbol.
enum class Sharing {
  /// A link holds no other, though an archive on its command line may.
  Unique,
  /// They should hold the same code: inline functions and templates.
  Shared,
  /// They may hold any code: static, weak and C inline functions.
  UnitLocal,
};

/// A hash of some code and all that it reaches, and what was met on the way.
struct CodeFacts {
  enum Reach : unsigned {
    /// A device variable of which each unit has its own.
    UnitState = 1,
    /// A device variable that a program and its libraries have in common.
    SharedState = 2,
    /// An exported function of another unit, even one of the C library.
    SharedFunction = 4,
    /// Code that is written in the main file, not in a header.
    MainFile = 8,
    /// The text of __FILE__, which the hash leaves out.
    FileName = 16,
    /// A device variable of which each shared library has its own.
    LibraryState = 32,
    /// A definition that this unit has, and the hash leaves out.
    Definition = 64,
    /// A function of another unit that may use a device variable, and that a
    /// program and its libraries have in common.
    SharedUser = 128,
    /// As that, but each shared library has its own.
    LibraryUser = 256,
    /// A conversion behind which another type may hide.
    Cast = 512,
    /// Something that schemes 2 and 3 hash differently.
    Correction = 1024,
  };
  uint64_t Hash = 0;
  unsigned Reaches = 0;
};

/// What the front end contributes to a site's name.
struct NameInputs {
  /// Of a region's parent, or of the variable or function itself.
  Sharing Share = Sharing::UnitLocal;
  /// Identifies that parent without its symbol, which only the IR has.
  uint64_t Owner = 0;
  /// Tells the site from the others under the same parent.
  uint64_t SiteKey = 0;
  /// How many earlier sites of the parent have that key.
  unsigned Ordinal = 0;
  CodeFacts Code;
  /// A hash of the text of the file that holds a region, where Scheme asks.
  uint64_t Header = 0;
  /// Of a variable or an indirect function.
  std::string Symbol;
  /// Replaces the parent in the name's text, and is not hashed.
  std::string Shown;
  /// Whether other files may have the region's function too: it is an inline
  /// function, even one of C, or a template.
  bool IsInline = false;
  /// A hash of the types that the region captures, if it shares its launch.
  uint64_t Arguments = 0;

  /// Whether a program and its libraries must launch one kernel for the region,
  /// because each image has a copy of a variable that it may use.
  bool sharesLaunch() const;
  /// Whether scheme 2 hashes the region's header in place of a salt.
  bool isKnownByHeader() const;
};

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
  Scheme(unsigned Version, UnitId Unit, llvm::ArrayRef<NameInputs> Sites);

  unsigned version() const { return Version; }
  const UnitId &unit() const { return Unit; }
  /// Stands for the unit in the symbols of its own device variables.
  uint64_t unitHash() const { return UnitHash; }

  bool hashesCode(const NameInputs &Site) const;
  bool isSalted(const NameInputs &Site) const;
  /// Whether the salt is a strong symbol that reaches the site, if one does.
  /// That is steadier than the unit's first.
  bool isSaltedByUser(const NameInputs &Site) const;
  bool isSaltedByPath(const NameInputs &Site) const;

  /// Whether a file's region ID may stand for another file's kernel of the same
  /// name, as all do with stock Clang.
  bool exportsId(const NameInputs &Site) const;
  /// If the region shares its launch, what it is known by whatever its code, on
  /// each of the \p Targets.
  std::vector<uint64_t>
  identitiesInProcess(llvm::StringRef Parent, const NameInputs &Site,
                      llvm::ArrayRef<std::string> Targets) const;
  /// Whether a second definition of the name must fail the link, because
  /// nothing else would stop two units from having one salt.
  bool isOnePerLink(const NameInputs &Site) const;

  /// Never gives one hash twice: equal sites count on in the order of the
  /// calls. \p StrongUser may be empty.
  uint64_t nextHash(llvm::StringRef Parent, const NameInputs &Site,
                    llvm::StringRef StrongUser);

private:
  uint64_t saltOf(const NameInputs &Site, llvm::StringRef StrongUser) const;

  unsigned Version;
  /// The version as the hashes have it.
  unsigned Hashed;
  UnitId Unit;
  uint64_t UnitHash;
  std::unordered_map<uint64_t, unsigned> Repeats;
};

/// For the entry that Clang 22 makes for a mapped object's virtual table.
uint64_t hashOfVirtualTable(uint64_t UnitHash, llvm::StringRef Symbol);

} // namespace ompnames

#endif
