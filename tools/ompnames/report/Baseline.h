//===- Baseline.h - The kernels of one build, from list --json ------------===//

#ifndef OMPNAMES_TOOL_REPORT_BASELINE_H
#define OMPNAMES_TOOL_REPORT_BASELINE_H

#include "ompnames/Manifest.h"
#include "ompnames/Resources.h"
#include <map>

namespace ompnames::report {

/// A text is empty where the build didn't record it.
struct Kernel {
  std::string Name;
  std::string Identity;
  /// Its Clang's major version, a dash, and the hash.
  std::string Code;
  /// The same, in whichever function it is written.
  std::string MovableCode;
  /// Each hashes some code otherwise.
  int64_t Scheme = 0;
  /// The label, or else the title.
  std::string Title;
  std::string Function;
  std::string Parent;
  std::string ParentSymbol;
  SourcePoint Site;
  /// The lambda or functor, or else the site.
  SourcePoint Source;
  /// The lines of the includes and macros that lead to the site.
  std::string Route;
  /// The variables that it takes from outside, in the order of their names.
  std::string Captures;
  /// By target, for its linked GPU images.
  std::map<std::string, Resources> Uses;
};

/// Whether a file that begins so is JSON, and not a binary.
bool isBaseline(llvm::StringRef Bytes);

/// Gives each name once, in the order of the source.
llvm::Expected<std::vector<Kernel>> readBaseline(llvm::StringRef Json);

} // namespace ompnames::report

#endif
