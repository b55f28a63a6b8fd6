//===- Folder.h - The binaries of a build tree ----------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_FOLDER_H
#define OMPNAMES_TOOL_VERIFY_FOLDER_H

#include "object/HostFile.h"

namespace ompnames::verify {

struct Folder {
  /// In the order of their paths: linked files, and objects and archives that
  /// offload.
  std::vector<object::Input> Inputs;
  /// The path and the cause, for each folder that can't be listed, and each
  /// file that may offload and can't be read.
  std::vector<std::pair<std::string, std::string>> Unreadable;
};

/// Follows no symbolic link, so it reads each file once and stays in the tree.
Folder readFolder(llvm::StringRef Path);

} // namespace ompnames::verify

#endif
