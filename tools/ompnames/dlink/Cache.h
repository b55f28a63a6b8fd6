//===- Cache.h - Keep what Clang made, for the next dlink -----------------===//
//
// The folder has the layout of LLVM's cache, and LLVM prunes it. LLVM's writer
// is not used, as it aborts on a full disk. No fault of the cache is an error.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CACHE_H
#define OMPNAMES_TOOL_DLINK_CACHE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Error.h"

namespace ompnames::dlink {

struct Cache {
  /// Empty for none.
  std::string Folder;
  llvm::CachePruningPolicy Policy = {};

  /// What was kept under \p Key if that is intact, and else what \p Make gives.
  llvm::Expected<std::string>
  get(uint64_t Key,
      llvm::function_ref<llvm::Expected<std::string>()> Make) const;
  void prune() const;
};

} // namespace ompnames::dlink

#endif
