//===- KernelName.h - Spell and parse offload names -----------------------===//
//
// A kernel is named __omp_offloading_<hex>_<hex>_<parent>_l<line>. Stock Clang
// puts a device number and an inode in the hex fields; ompnames puts the two
// halves of a hash there. What goes into that hash is left to the plugin.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_KERNELNAME_H
#define OMPNAMES_KERNELNAME_H

#include "ompnames/ClangNames.h"
#include <cstdint>
#include <optional>
#include <string>

namespace ompnames {

/// Raise it when the same source would get other names.
inline constexpr unsigned NamingSchemeVersion = 3, FortranSchemeVersion = 4;

/// With the `anchor` option a host object calls this symbol, followed by 16 hex
/// digits, and `ompnames dlink` defines it.
inline constexpr llvm::StringLiteral AnchorPrefix = "__ompnames_register_";

/// An image has this symbol, followed by a kernel's name less KernelPrefix, if
/// that kernel is a stub.
inline constexpr llvm::StringLiteral StubPrefix = "__ompnames_stub_";

/// Likewise, if the kernel stops where it would misread the host's data.
inline constexpr llvm::StringLiteral MisreadPrefix = "__ompnames_misread_";

/// The pointer through which a file from release 0.3 finds one kernel for a
/// region that a process has several times.
inline constexpr llvm::StringLiteral SharedLaunchPrefix = "__ompnames_process_";

struct KernelName {
  uint32_t High = 0;
  uint32_t Low = 0;
  std::string Parent;
  unsigned Line = 0;

  /// Sets the top bit of the first field, which most device numbers lack.
  /// Bytes of \p Parent that PTX forbids in a symbol become underscores.
  static KernelName fromHash(uint64_t Hash, llvm::StringRef Parent,
                             unsigned Line);

  /// Accepts the per-line count that stock Clang 16 and later append.
  static std::optional<KernelName> parse(llvm::StringRef Name);

  /// False only for a name that holds an inode; some of those give true.
  bool isDerived() const;

  std::string str() const;
};

} // namespace ompnames

#endif
