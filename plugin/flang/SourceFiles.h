//===- SourceFiles.h - From an inode back to its file ---------------------===//
//
// Without -g, only the inode in a kernel's name says which file has its region.
// Any file that a source names, in an `include` or a line marker, may be the
// one:
//
//   # 1 "../src/heat.F90"
//         include 'stencil.inc'
//
// This need not preprocess as Flang does, since the inode proves the match.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_SOURCEFILES_H
#define OMPNAMES_PLUGIN_FLANG_SOURCEFILES_H

#include "flang/FlangJob.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringMap.h"
#include <deque>
#include <map>

namespace ompnames {

/// A file's text, whichever way its lines end.
struct SourceText {
  std::string All;
  llvm::SmallVector<llvm::StringRef, 0> Lines;
  uint64_t Hash = 0;
};

class SourceFiles {
public:
  explicit SourceFiles(const FlangJob &Job);

  /// The file whose device and inode \p Stock holds, or "unknown".
  std::string fileOf(const KernelName &Stock);
  /// Empty if it can't be read.
  const SourceText &textOf(llvm::StringRef Path);

private:
  void add(llvm::StringRef Path);
  void addFilesNamedIn(llvm::StringRef Path);

  const FlangJob &Job;
  std::map<std::pair<uint32_t, uint32_t>, std::string> ByInode;
  std::deque<std::string> Unread;
  llvm::StringMap<SourceText> Texts;
};

} // namespace ompnames

#endif
