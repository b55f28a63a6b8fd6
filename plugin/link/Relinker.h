//===- Relinker.h - Make a module's objects, or find them in the cache ----===//

#ifndef OMPNAMES_PLUGIN_LINK_RELINKER_H
#define OMPNAMES_PLUGIN_LINK_RELINKER_H

#include "link/Backend.h"
#include "ompnames/Cache.h"

namespace ompnames::relink {

struct Settings {
  Cache Kept;
  unsigned Jobs = 0;
  /// For this module's files alone.
  std::string Folder;
};

struct PartedCode {
  /// Paths, and what each holds.
  Command Objects;
  std::vector<Compiled> Results;
  size_t Reused = 0;
  /// For each large part, why it is.
  std::vector<std::string> Explanations;
};

/// The error says why \p Whole is better left to the linker.
llvm::Expected<PartedCode> compileInParts(const llvm::Module &Whole,
                                          const Backend &Compiler,
                                          const Settings &Given);

} // namespace ompnames::relink

#endif
