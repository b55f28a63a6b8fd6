//===- VirtualTables.h - Name the entries of mapped objects' tables -------===//
//
// From Clang 22, mapping a polymorphic object adds an entry for its class:
//
//   __omp_offloading_<device>_<inode>__ZTV5Shape_l<line>addr
//
// The file and line are those of the first such variable that code generation
// meets, which need not be the same on both sides. So the device compile is not
// told of these keys, and each side names them by the table and the unit alone.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_NAMING_VIRTUALTABLES_H
#define OMPNAMES_PLUGIN_NAMING_VIRTUALTABLES_H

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

} // namespace ompnames

#endif
