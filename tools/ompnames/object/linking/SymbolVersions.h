//===- SymbolVersions.h - The versions of a linked file's dynamic symbols -===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_SYMBOLVERSIONS_H
#define OMPNAMES_TOOL_OBJECT_LINKING_SYMBOLVERSIONS_H

#include "object/linking/Loader.h"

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

/// Finds what the loader will bind a call of those functions to.
class CallBindings {
public:
  explicit CallBindings(const Process &Loaded);

  /// The first call in \p File that \p IsWanted and that reaches \p Runtime.
  llvm::StringRef findCall(const HostFile &File, const HostFile *Runtime,
                           llvm::function_ref<bool(llvm::StringRef)> IsWanted);

private:
  const HostFile *definerOf(const VersionedSymbol &Call);

  std::map<const HostFile *, std::vector<VersionedSymbol>> Symbols;
  /// Each with its version, in the loader's order.
  llvm::DenseMap<llvm::StringRef,
                 std::vector<std::pair<const HostFile *, llvm::StringRef>>>
      Definitions;
};

} // namespace ompnames::object

#endif
