//===- Options.h - The plugin's options -----------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_OPTIONS_H
#define OMPNAMES_PLUGIN_CORE_OPTIONS_H

#include "core/Warnings.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ompnames {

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
