//===- MatchKeys.h - Ways to recognise a site in the other compile --------===//
//
// Matching.h says how they are used, and pairing/RegionKeys.cpp computes them.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_MATCHKEYS_H
#define OMPNAMES_PLUGIN_CORE_MATCHKEYS_H

#include <array>
#include <cstdint>
#include <string>

namespace ompnames {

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

} // namespace ompnames

#endif
