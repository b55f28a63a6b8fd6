//===- MatchKeys.h - Ways to recognise a site in the other compile --------===//
//
// Matching.h says how they are used, and ast/RegionKeys.cpp computes them.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_MATCHKEYS_H
#define OMPNAMES_PLUGIN_MATCHKEYS_H

#include <array>
#include <cstdint>

namespace ompnames {

struct MatchKeys {
  /// For the function around a region, or for a variable or function itself.
  enum FunctionKey {
    /// All about it, and the includes that lead to it.
    Declaration,
    /// Without those includes, or inline namespaces.
    Signature,
    /// As that, but each side may have its own macro around a lambda.
    Lambdas,
    /// Where it is defined, and its template arguments.
    Definition,
    /// Its template arguments, with a lambda known only by its position.
    Instance,
    /// Not even its template arguments.
    Template,
    FunctionKeys
  };

  /// For a region within its function. Each holds the position.
  enum PlaceKey {
    /// The same characters of the same macros lead to the directive.
    Text,
    /// Macros of the same names, with the same arguments, do.
    Macros,
    /// The same holds for the statement, or the user wrote it out.
    Statement,
    /// Nothing more.
    Position,
    PlaceKeys
  };

  std::array<uint64_t, FunctionKeys> Function = {};
  std::array<uint64_t, PlaceKeys> Place = {};
  /// A hash of a region's code; 0 if no other region can share its position.
  uint64_t Code = 0;
};

} // namespace ompnames

#endif
