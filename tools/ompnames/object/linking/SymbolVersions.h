//===- SymbolVersions.h - The versions of a linked file's dynamic symbols -===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_SYMBOLVERSIONS_H
#define OMPNAMES_TOOL_OBJECT_LINKING_SYMBOLVERSIONS_H

#include "object/HostFile.h"

namespace ompnames::object {

struct VersionedSymbol {
  llvm::StringRef Name;
  /// Empty if it has none.
  std::string Version;
  bool IsDefined;
  /// Whether a link binds a reference without a version to this definition.
  bool IsDefault;
};

/// The functions of the OpenMP interface, `omp_*`, and of GCC's, `GOMP_*`.
llvm::Expected<std::vector<VersionedSymbol>>
readOpenMPSymbols(const HostFile &File);

} // namespace ompnames::object

#endif
