//===- Plugin.h - The plugin in the process that loaded it ----------------===//

#ifndef OMPNAMES_PLUGIN_PLUGIN_H
#define OMPNAMES_PLUGIN_PLUGIN_H

#include "ompnames/Compat.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace ompnames {

/// Depends on the layout of Clang's classes, so the version must be right.
void registerPlugin();
/// The same. Does nothing unless this process is a job that parses no source.
void registerMainAction();

/// For the few jobs in which Clang drops an option before a plugin can see it.
inline llvm::ArrayRef<const char *> ProcessArguments;

/// As opposed to the driver.
inline bool processIsJob() {
  return ProcessArguments.size() > 1 &&
         llvm::StringRef(ProcessArguments[1]) == "-cc1";
}

inline bool processAsksForOffloading() {
  return llvm::any_of(ProcessArguments, [](llvm::StringRef Each) {
    return hasPrefix(Each, "-fopenmp-targets=") ||
           hasPrefix(Each, "--offload-targets=") ||
           hasPrefix(Each, "--offload-arch=");
  });
}

/// The argument that follows \p Option, or an empty string.
inline llvm::StringRef processArgumentAfter(llvm::StringRef Option) {
  for (size_t I = 1; I < ProcessArguments.size(); ++I)
    if (Option == ProcessArguments[I - 1])
      return ProcessArguments[I];
  return "";
}

} // namespace ompnames

#endif
