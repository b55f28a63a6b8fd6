//===- TableEdits.h - Hide a joined object's tables from later links ------===//

#ifndef OMPNAMES_TOOL_DLINK_GCC_TABLEEDITS_H
#define OMPNAMES_TOOL_DLINK_GCC_TABLEEDITS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ompnames::dlink {

/// Drops the intermediate language, so that no link compiles it again, and
/// gives the tables and their symbols names of the library's own. Adds \p Kept
/// as a section, unless it is empty, and defines \p Guards.
llvm::Expected<std::string>
makeTablesPrivate(llvm::StringRef Joined, llvm::StringRef Id,
                  llvm::StringRef Kept, llvm::ArrayRef<std::string> Guards);

} // namespace ompnames::dlink

#endif
