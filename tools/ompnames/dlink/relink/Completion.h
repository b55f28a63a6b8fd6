//===- Completion.h - What `dlink --link` adds to Clang's link ------------===//
//
// Clang's link makes no image if all device code is in archives, or if the
// driver has no flags for offloading. And it defines no anchor. This adds words
// to the wrapper's command for those, and takes none away. The wrapper still
// decides what goes into an image.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_RELINK_COMPLETION_H
#define OMPNAMES_TOOL_DLINK_RELINK_COMPLETION_H

#include "dlink/relink/Relink.h"
#include "toolchain/Scratch.h"

namespace ompnames::dlink {

struct Completion {
  /// To go before the command's own words, and after them.
  Command First, Words;
  /// Archives of device code after -Bstatic, which the wrapper ignores.
  Command StaticLibraries;
  /// Of the Clang that was asked for flags, if the driver had none.
  std::string BinFolder;
};

llvm::Expected<Completion> complete(const Command &Link, bool IsHostOnly,
                                    const RelinkSettings &Wanted,
                                    const Scratch &Folder);

} // namespace ompnames::dlink

#endif
