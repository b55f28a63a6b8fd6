//===- Site.h - A place in the source that gets an offload name -----------===//
//
// A site is what the front end knows about a target region, a declare-target
// variable or an indirect function. It holds no pointer into the AST, which
// Clang frees before the IR is renamed.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_SITE_H
#define OMPNAMES_PLUGIN_SITE_H

#include "ompnames/Manifest.h"
#include <array>
#include <cstdint>

namespace ompnames {

enum class SiteKind {
  Region,
  /// `device(ancestor : 1)`: launched from the device, and run on the host.
  ReverseRegion,
  Variable,
  IndirectFunction,
};

/// One argument of a kernel.
struct Capture {
  std::string Name;
  bool ByCopy = false;
  /// In bytes; 0 if not known at compile time.
  uint64_t Size = 0;
  /// For a pointer to numbers, the size of one.
  uint64_t ElementSize = 0;
  /// Captured by a lambda that the region captures, so not an argument itself.
  bool InClosure = false;
  SourcePoint Use;
};

/// Ways to recognise a site in the other compile, strictest first. Matching.h
/// says how they are used, and ast/RegionKeys.cpp what goes into them.
struct MatchKeys {
  std::array<uint64_t, 4> Function = {};
  std::array<uint64_t, 3> Place = {};
};

struct Site {
  SiteKind Kind = SiteKind::Region;
  SourceTrace Trace;
  std::vector<Capture> Captures;
  MatchKeys Keys;

  /// The final name; empty where the host emitted no offload entry.
  std::string Name;
  /// A region's function as a symbol, or a variable's or function's own name.
  std::string Parent;

  bool isRegion() const {
    return Kind == SiteKind::Region || Kind == SiteKind::ReverseRegion;
  }
};

} // namespace ompnames

#endif
