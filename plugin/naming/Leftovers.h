//===- Leftovers.h - Find the names that the plugin has missed ------------===//
//
// Each version of Clang may derive a new kind of name from an inode. This last
// step doesn't depend on knowing the kind: any offload name in a symbol or in a
// string of Clang's making must be one that the plugin gave.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_LEFTOVERS_H
#define OMPNAMES_PLUGIN_NAMING_LEFTOVERS_H

#include "core/Job.h"

namespace ompnames {

/// Warns once of each name in \p Code that is not among \p Expected, with or
/// without the prefixes and suffixes that Clang adds.
void warnOfLeftoverNames(const llvm::Module &Code, Diagnostics &Report,
                         llvm::ArrayRef<std::string> Expected);

/// For the pointers through which a device reaches static variables.
void warnOfLeftoverPointers(const llvm::Module &Code, Diagnostics &Report,
                            uint64_t UnitHash);

} // namespace ompnames

#endif
