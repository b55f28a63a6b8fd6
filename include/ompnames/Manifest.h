//===- Manifest.h - Where each offload entry came from --------------------===//
//
// The plugin writes one manifest per host object, and linkers concatenate them.
// docs/manifest.md gives the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_MANIFEST_H
#define OMPNAMES_MANIFEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ompnames {

inline constexpr llvm::StringLiteral ManifestSectionName = ".ompnames";

struct SourcePoint {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
};

struct MacroExpansion {
  std::string Name;
  /// The place in the macro's definition that leads to the directive.
  SourcePoint At;
};

/// How the preprocessor got to a directive or a declaration.
struct SourceTrace {
  /// The directive, or the outermost macro use that expands to it.
  SourcePoint Site;
  /// The #include lines, innermost first.
  std::vector<SourcePoint> Includes;
  /// Outermost first.
  std::vector<MacroExpansion> Macros;
};

enum class EntryKind {
  Kernel,
  /// A declare-target variable, or the pointer through which it is linked.
  Variable,
  Constructor,
  Destructor,
  IndirectFunction,
};

struct ManifestRecord {
  EntryKind Kind = EntryKind::Kernel;
  /// As in the offload entry.
  std::string Name;
  /// The symbol of the function around a kernel; otherwise the source name of
  /// the variable or function itself.
  std::string Parent;
  SourceTrace Trace;
};

struct Manifest {
  unsigned SchemeVersion = 0;
  /// The unit ID, as text.
  std::string Unit;
  std::vector<ManifestRecord> Records;
};

std::string encodeManifest(const Manifest &Unit);

/// Decodes a whole section: the manifests of any number of units.
llvm::Expected<std::vector<Manifest>> decodeManifests(llvm::StringRef Section);

} // namespace ompnames

#endif
