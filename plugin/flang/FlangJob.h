//===- FlangJob.h - One of the jobs of a Flang compile --------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_FLANGJOB_H
#define OMPNAMES_PLUGIN_FLANG_FLANGJOB_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace ompnames {

struct FlangJob {
  std::string Input;
  /// Then an earlier job has read the source.
  bool InputIsIr = false;
  bool HasTargets = false;
  /// Empty unless the job compiles for a device.
  std::string HostBitcode;
  std::vector<std::string> IncludeFolders;

  /// From the arguments of `flang -fc1`. A pass plugin is told nothing else.
  static FlangJob read(llvm::ArrayRef<const char *> Arguments);
};

} // namespace ompnames

#endif
