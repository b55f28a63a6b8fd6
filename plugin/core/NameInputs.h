//===- NameInputs.h - What the front end finds for a site's name ----------===//

#ifndef OMPNAMES_PLUGIN_CORE_NAMEINPUTS_H
#define OMPNAMES_PLUGIN_CORE_NAMEINPUTS_H

#include <cstdint>
#include <string>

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
    /// Another device variable, or a function of another unit that may use one.
    OtherState = 2,
    /// The text of __FILE__, which the hash leaves out.
    FileName = 4,
    /// A definition that this unit has, and the hash leaves out.
    Definition = 8,
    /// A conversion behind which another type may hide.
    Cast = 16,
    /// Of the other state, a variable.
    OtherVariable = 32,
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
  /// A hash of the text of the file that holds a region, if that may share
  /// its launch.
  uint64_t Header = 0;
  /// Of a variable or an indirect function.
  std::string Symbol;
  /// Replaces the parent in the name's text, and is not hashed.
  std::string Shown;
  /// Whether other files may have the region's function too: it is an inline
  /// function, even one of C, or a template.
  bool IsInline = false;
  bool IsHidden = false;
  /// A hash of the types that the region captures, likewise.
  uint64_t Arguments = 0;
};

} // namespace ompnames

#endif
