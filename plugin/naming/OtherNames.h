//===- OtherNames.h - The names from an inode that belong to no site ------===//
//
// From Clang 22, mapping a polymorphic object adds an entry for its class:
//
//   __omp_offloading_<device>_<inode>__ZTV5Shape_l<line>addr
//
// The file and line are those of the first such variable that code generation
// meets, which need not be the same on both sides. So the device compile is not
// told of these keys, and each side names them by the table and the unit alone.
//
// Each version of Clang may derive one more kind of name from an inode. The
// last step doesn't depend on knowing the kind: any offload name in a symbol or
// in a string of Clang's making must be one that the plugin gave.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_OTHERNAMES_H
#define OMPNAMES_PLUGIN_NAMING_OTHERNAMES_H

#include "core/Compat.h"
#include "core/Job.h"

namespace ompnames {

bool isVirtualTableName(llvm::StringRef Name);

/// Returns the new names.
std::vector<std::string>
nameHostVirtualTables(llvm::Module &Code,
                      llvm::MutableArrayRef<OffloadKey> Keys,
                      uint64_t UnitHash);

/// Reports a table that the host expects and the device lacks.
void nameDeviceVirtualTables(llvm::Module &Code, DeviceJob &Device);

/// Warns once of each name in \p Code that is not among \p Expected, with or
/// without the prefixes and suffixes that Clang adds.
void warnOfLeftoverNames(const llvm::Module &Code, Diagnostics &Report,
                         llvm::ArrayRef<std::string> Expected);

/// For the pointers through which a device reaches static variables.
void warnOfLeftoverPointers(const llvm::Module &Code, Diagnostics &Report,
                            uint64_t UnitHash);

} // namespace ompnames

#endif
