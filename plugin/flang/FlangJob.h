//===- FlangJob.h - One of the jobs of a Flang compile --------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_FLANGJOB_H
#define OMPNAMES_PLUGIN_FLANG_FLANGJOB_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace ompnames {

struct FlangJob {
  /// False for another program, to which the driver has passed the flag on.
  bool IsOfFlang = false;
  std::string Input;
  /// Then an earlier job has read the source.
  bool InputIsIr = false;
  bool HasOpenMP = false;
  /// The architecture of each, as in "nvptx64".
  std::vector<std::string> Targets;
  /// The last character of -O, or 0.
  unsigned Level = 0;
  /// Empty unless the job compiles for a device.
  std::string HostBitcode;
  std::vector<std::string> IncludeFolders;

  /// From the arguments of `flang -fc1`. A pass plugin is told nothing else.
  static FlangJob read(llvm::ArrayRef<const char *> Arguments);
};

} // namespace ompnames

#endif
