//===- Site.h - A place in the source that gets an offload name -----------===//
//
// A site is what the front end knows about a target region, a declare-target
// variable or an indirect function. It holds no pointer into the AST, which
// Clang frees before the IR is renamed.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_SITE_H
#define OMPNAMES_PLUGIN_CORE_SITE_H

#include "core/Options.h"
#include "core/Shapes.h"
#include <array>

namespace ompnames {

/// Ways to recognise a site in the other compile. pairing/RegionKeys.cpp
/// computes them, and pairing/Matching.h says how they are used.
struct MatchKeys {
  /// For the function around a region, or for a variable or function itself.
  enum FunctionKey {
    /// All about it, and the includes that lead to it.
    Declaration,
    /// Without those includes, inline namespaces, or the macros around a
    /// lambda.
    Signature,
    /// Where it is defined, and its template arguments.
    Definition,
    /// Not even its template arguments.
    Template,
    /// The parent's symbol, less the numbers of its lambdas.
    Symbol,
    FunctionKeys
  };

  /// For a region within its function.
  enum PlaceKey {
    /// The position, and the same characters of the same macros lead there.
    Text,
    /// The position, and macros of the same names and arguments hold the
    /// region.
    Macros,
    /// The directive's line and column, and the includes within the function.
    Position,
    /// The pragma or the use of a macro, and the call that passed the lambda.
    Use,
    /// The file and the line.
    Line,
    PlaceKeys
  };

  std::array<uint64_t, FunctionKeys> Function = {};
  std::array<uint64_t, PlaceKeys> Place = {};
  /// A hash of a region's code; 0 if no other region can share its position.
  uint64_t Code = 0;
  /// For a region in a file that its function includes: of that file's text,
  /// and the line. Otherwise 0.
  uint64_t Fragment = 0;
  /// Of the macros that lead to the directive and to that call: their names,
  /// and those with their arguments.
  uint64_t MacroNames = 0, MacroUses = 0;
  /// False for a region that the host turned out not to emit.
  bool IsLaunched = true;
  /// On the host, the parent's symbol with the numbers of its lambdas.
  std::string Parent = {};
};

enum class SiteKind {
  Region,
  /// `device(ancestor : 1)`: launched from the device, and run on the host.
  ReverseRegion,
  Variable,
  IndirectFunction,
};

inline constexpr llvm::StringLiteral LengthCapture = "an array's length";

/// One argument of a kernel.
struct Capture {
  std::string Name;
  bool ByCopy = false;
  /// Its index among the unit's shapes.
  unsigned Shape = 0;
  VariableId Variable;
  SourcePoint Use;
  /// Tells it from others of its name, unless the sides differ in that too.
  uint64_t Which = 0;
};

struct Site {
  SiteKind Kind = SiteKind::Region;
  SourceTrace Trace;
  std::vector<Capture> Captures;
  /// Of a variable or an indirect function.
  unsigned Shape = 0;
  MatchKeys Keys;
  /// The call that gave a region's template its lambda; line 0 if none did.
  SourcePoint Call;
  /// By `#pragma ompnames allow`.
  WarningSet Allowed = 0;

  /// The final name; empty where the host emitted no offload entry.
  std::string Name;
  /// A region's function as a symbol, or a variable's or function's own name.
  std::string Parent;
  /// Of a variable that each device must define.
  std::string Symbol;

  bool isRegion() const {
    return Kind == SiteKind::Region || Kind == SiteKind::ReverseRegion;
  }
};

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
