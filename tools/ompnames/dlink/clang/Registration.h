//===- Registration.h - The member that registers the images --------------===//
//
// Clang's own registration object won't serve in an archive: nothing refers to
// it, it claims every entry in the program, and from Clang 19 on it runs no
// earlier than a user's constructor may. This one is compiled from a few lines
// of C++ that need no header and no C++ library.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_REGISTRATION_H
#define OMPNAMES_TOOL_DLINK_CLANG_REGISTRATION_H

#include "dlink/LibraryNames.h"
#include "dlink/clang/FixedTable.h"
#include "toolchain/Scratch.h"

namespace ompnames::dlink {

struct Registration {
  LibraryNames Names;
  std::vector<Image> Images;
  std::set<std::string> Anchors, Guards;
  /// The size of the entries of all members together.
  uint64_t EntryBytes = 0;
  /// Empty unless the runtime needs a fixed table.
  std::vector<TableRow> Rows;
};

/// Returns the object file.
llvm::Expected<std::string> compileRegistration(const Clang &Compiler,
                                                const Registration &Library);

/// The same for any C++ \p Text that dlink writes.
llvm::Expected<std::string> compileMember(const Clang &Compiler,
                                          const Scratch &Folder,
                                          const std::string &Job,
                                          llvm::StringRef Text);

} // namespace ompnames::dlink

#endif
