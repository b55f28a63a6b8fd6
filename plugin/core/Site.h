//===- Site.h - A place in the source that gets an offload name -----------===//
//
// A site is what the front end knows about a target region, a declare-target
// variable or an indirect function. It holds no pointer into the AST, which
// Clang frees before the IR is renamed.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_SITE_H
#define OMPNAMES_PLUGIN_CORE_SITE_H

#include "core/MatchKeys.h"
#include "core/Shapes.h"
#include "core/Warnings.h"

namespace ompnames {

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

} // namespace ompnames

#endif
