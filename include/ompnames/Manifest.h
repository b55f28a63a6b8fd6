//===- Manifest.h - Where each offload entry came from --------------------===//
//
// The plugin writes one manifest per host object, and linkers concatenate them.
// docs/internals/manifest.md gives the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_MANIFEST_H
#define OMPNAMES_MANIFEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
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

/// A call that passes a lambda or a functor to a template.
struct KernelCall {
  SourcePoint At;
  /// Its label, or else its title.
  std::string Title;
};

/// A kernel as its author knows it.
struct KernelDetails {
  /// The lambda or functor that a template made it from, and the call that
  /// passed that. The line is 0 where there is none.
  SourcePoint Source;
  SourcePoint Call;
  /// The function around the lambda or the region, or the functor's class.
  std::string Function;
  /// The string literal that the call gives.
  std::string Title;
  std::string Label;
  /// Stays when lines move and the body changes.
  uint64_t Identity = 0;
  /// How many earlier kernels of the unit have that identity.
  unsigned Ordinal = 0;
  /// Comparable only among the output of one Clang major.
  uint64_t Code = 0;
  /// Like Code, but it stays when a lambda's function is renamed.
  uint64_t MovableCode = 0;
  /// The variables that it takes from outside.
  std::vector<std::string> Captures = {};
  /// All that launch it, if there are several.
  std::vector<KernelCall> Calls = {};
  /// Where the lambda ends, or else the region; 0 if that is not known.
  unsigned LastLine = 0;
};

struct ManifestRecord {
  EntryKind Kind = EntryKind::Kernel;
  /// As in the offload entry.
  std::string Name;
  /// The symbol of the function around a kernel; otherwise the source name of
  /// the variable or function itself.
  std::string Parent;
  SourceTrace Trace;
  /// Of a kernel. A stored manifest may lack it.
  std::optional<KernelDetails> Details = {};
};

/// The most that some code does to a variable.
enum class Access : uint8_t { Read, Escapes, Written };

/// A kernel, a function or a variable of a unit's device code, as the host's
/// compile saw it.
struct CodeSymbol {
  enum Flag : unsigned {
    /// Another unit defines it.
    IsUndefined = 1,
    /// Another unit may override it, or leave it undefined.
    IsWeak = 2,
    /// A `target update` of this unit names the variable.
    IsUpdated = 4,
    /// The function around the kernel's region is inline, or a template.
    HasSharedParent = 8,
  };
  /// Empty if no other unit can refer to it.
  std::string Name;
  unsigned Flags = 0;
  /// Indexes of the symbols that it refers to.
  std::vector<std::pair<unsigned, Access>> Uses = {};
};

/// What `verify` would otherwise have to guess from machine code.
struct UnitFacts {
  /// The regions that got no kernel, as the compile named no target.
  unsigned RegionsWithoutTarget = 0;
  bool HasSharedMemory = false;
  std::vector<CodeSymbol> Code = {};
};

struct Manifest {
  unsigned SchemeVersion = 0;
  /// The unit ID, as text; for a unit without a target, its source file.
  std::string Unit;
  std::vector<ManifestRecord> Records;
  /// 0 if no record has details.
  unsigned ClangMajor = 0;
  /// Only with ClangMajor.
  std::optional<UnitFacts> Facts = {};
  /// Likewise. Without it, the newer details are not stored.
  std::string SourceFile = {};
};

std::string encodeManifest(const Manifest &Unit);

/// Decodes a whole section: the manifests of any number of units.
llvm::Expected<std::vector<Manifest>> decodeManifests(llvm::StringRef Section);

} // namespace ompnames

#endif
