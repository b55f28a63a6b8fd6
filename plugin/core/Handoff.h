//===- Handoff.h - What the host compile tells the device compiles --------===//
//
// The host names every site, and leaves the result in its IR file, which each
// device compile reads. Under LTO that IR becomes the object, so nothing here
// may depend on the checkout. It is only ever read by the plugin that wrote it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_HANDOFF_H
#define OMPNAMES_PLUGIN_CORE_HANDOFF_H

#include "core/HostView.h"
#include "core/OffloadKey.h"
#include "core/Site.h"

namespace ompnames {

struct Handoff {
  /// Stands where stock Clang puts an inode in a static variable's symbols.
  uint64_t UnitHash = 0;
  std::vector<Site> Sites;
  /// A copy of the host's final !omp_offload.info.
  std::vector<OffloadKey> Keys;
  Layouts Types;
  HostView Seen = {};
  /// The most that the host's own code does to each function's static.
  std::vector<std::pair<std::string, Access>> Statics = {};
};

std::string encodeHandoff(const Handoff &Host);

/// Finds and decodes a handoff anywhere in \p Bytes, if there is one.
llvm::Expected<std::optional<Handoff>> findHandoff(llvm::StringRef Bytes);

} // namespace ompnames

#endif
