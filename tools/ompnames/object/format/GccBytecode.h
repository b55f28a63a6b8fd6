//===- GccBytecode.h - What GCC says of its intermediate language ---------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_GCCBYTECODE_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_GCCBYTECODE_H

#include "object/format/ElfFile.h"

namespace ompnames::object {

/// How the sections begin that hold it: for the host under -flto, and for
/// devices.
inline constexpr llvm::StringLiteral GccHostBytecode = ".gnu.lto_";
inline constexpr llvm::StringLiteral GccDeviceBytecode = ".gnu.offload_lto_";

inline constexpr llvm::StringLiteral GccRegister = "GOMP_offload_register_ver";

/// \p Kind is one of the two above.
std::vector<Symbol> readGccSymbols(const ElfFile &File, llvm::StringRef Kind,
                                   ReadGuard &Guard);

/// Whether the device code was compiled with -fopenacc, and not -fopenmp.
bool isOpenAcc(const ElfFile &File);

} // namespace ompnames::object

#endif
