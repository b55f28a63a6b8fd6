//===- Cache.h - Keep what a link made, for the next one ------------------===//
//
// The folder has the layout of LLVM's cache, and LLVM prunes it. LLVM's writer
// is not used, as it aborts on a full disk. No fault of the cache is an error.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_CACHE_H
#define OMPNAMES_CACHE_H

#include "llvm/ADT/Twine.h"
#include <optional>
#include <string>

namespace ompnames {

struct Cache {
  std::string Folder;

  /// Nothing unless what was kept under \p Key is intact.
  std::optional<std::string> load(uint64_t Key) const;
  void store(uint64_t Key, llvm::StringRef Bytes) const;
};

/// False if the file is not whole.
bool writeFile(const std::string &Path, llvm::StringRef Bytes);

/// Changes when the file is replaced; 0 if there is none.
uint64_t hashOfFileStatus(const llvm::Twine &Path);

} // namespace ompnames

#endif
