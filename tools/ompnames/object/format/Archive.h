//===- Archive.h - Map a file, and take an archive apart ------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_ARCHIVE_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_ARCHIVE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace ompnames::object {

/// A file that is no archive, or a member of one.
struct Part {
  /// The file that the user named.
  std::string Path;
  /// The same, or archive(member).
  std::string Name;
  /// As the archive has it; empty outside one.
  std::string MemberName;
  llvm::StringRef Bytes;
};

/// Keeps the bytes of parts in memory.
using Mappings = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;

/// The members of \p File if it is an archive, and otherwise itself.
llvm::Expected<std::vector<Part>> splitIntoParts(llvm::MemoryBufferRef File,
                                                 Mappings &Owner);

/// Maps the file first. Refuses a pipe or a device, which might never end.
llvm::Expected<std::vector<Part>> readParts(llvm::StringRef Path,
                                            Mappings &Owner);

} // namespace ompnames::object

#endif
