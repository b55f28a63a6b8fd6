//===- Folder.h - The binaries of a build tree ----------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FOLDER_H
#define OMPNAMES_TOOL_OBJECT_FOLDER_H

#include "object/HostFile.h"

namespace ompnames::object {

struct Folder {
  /// In the order of their paths: linked files, and objects and archives that
  /// offload.
  std::vector<Input> Inputs;
  /// The path and the cause, for each folder that can't be listed, and each
  /// file that may offload and can't be read.
  std::vector<std::pair<std::string, std::string>> Unreadable;
  /// The symbolic links to binaries and folders outside it.
  std::vector<std::string> LinksOut;
};

/// Follows no symbolic link, so it reads each file once and stays in the tree.
Folder readFolder(llvm::StringRef Path);

} // namespace ompnames::object

#endif
