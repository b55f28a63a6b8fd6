//===- Options.h - The options, and the names of the warnings -------------===//

#ifndef OMPNAMES_PLUGIN_CORE_OPTIONS_H
#define OMPNAMES_PLUGIN_CORE_OPTIONS_H

#include "ompnames/KernelName.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ompnames {

/// Each is one bit of a WarningSet.
enum Warning : unsigned {
  LayoutWarning = 1 << 0,
  CapturesWarning = 1 << 1,
  DifferentSourceWarning = 1 << 2,
  HostOnlyRegionWarning = 1 << 3,
  HostOnlyFunctionWarning = 1 << 4,
  HostOnlyVariableWarning = 1 << 5,
  MissingVariableWarning = 1 << 6,
  UnusedLabelWarning = 1 << 7,
  InodeNameWarning = 1 << 8,
  HostOnlyModuleWarning = 1 << 9,
};
using WarningSet = unsigned;

/// The disagreements between the sides, which the option `mismatch` governs.
inline constexpr WarningSet Mismatches = UnusedLabelWarning - 1;

llvm::StringRef nameOf(Warning Kind);

/// Takes names with commas between them.
llvm::Expected<WarningSet> parseWarnings(llvm::StringRef Names);

enum class MismatchLevel { Ignore, Warn, Error };

struct Options {
  std::string UnitId;
  MismatchLevel Mismatch = MismatchLevel::Warn;
  WarningSet Allowed = 0;
  /// Whether warnings stay warnings under -Werror.
  bool Advisory = false;
  bool ShortNames = false;
  bool SkipEmpty = false;
  bool Remarks = false;
  bool Anchor = false;
  bool Manifest = true;
  bool Help = false;
};

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> Arguments);

void printOptions(llvm::raw_ostream &OS);

/// The option `off` goes before all others, even those that are mistaken.
inline constexpr llvm::StringLiteral OffOption = "off";

/// Lets a build without the plugin guard its labels.
inline constexpr llvm::StringLiteral PluginMacro = "__OMPNAMES__";

} // namespace ompnames

#endif
