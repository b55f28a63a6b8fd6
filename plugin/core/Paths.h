//===- Paths.h - Source paths in output and in build files ----------------===//

#ifndef OMPNAMES_PLUGIN_CORE_PATHS_H
#define OMPNAMES_PLUGIN_CORE_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ompnames {

class Paths {
public:
  /// -ffile-prefix-map pairs, in the order in which to try them.
  using PrefixMap = std::vector<std::pair<std::string, std::string>>;

  Paths(PrefixMap Prefixes, llvm::StringRef MainFile,
        llvm::StringRef WorkingDirectory);

  bool hasPrefixMap() const { return !Prefixes.empty(); }

  /// Applies the prefix map, if an entry of it fits.
  std::optional<std::string> remap(llvm::StringRef Path) const;

  /// \p Path without the checkout's location. That is the prefix map's job; if
  /// the user gave none, absolute paths become relative to base().
  std::string portable(llvm::StringRef Path, bool IsSystemHeader) const;

  /// The main file after the prefix map: as the command gives it, and in full.
  const std::string &mainFile() const { return MainFile; }
  const std::string &fullMainFile() const { return FullMainFile; }

  /// The folder of a main file given by an absolute path, or else the working
  /// directory.
  llvm::StringRef base() const { return Base; }

private:
  PrefixMap Prefixes;
  std::string MainFile;
  std::string FullMainFile;
  std::string Base;
  bool BaseIsMapped;
};

/// Reads a value of BUILD_PATH_PREFIX_MAP, as reproducible-builds.org specifies
/// it. Gives nothing if it is malformed.
std::optional<Paths::PrefixMap> parseBuildPathMap(llvm::StringRef Text);

/// The files that the targets depend on, in the first rule of what -MD writes.
std::vector<std::string> readPrerequisites(llvm::StringRef Rule);

} // namespace ompnames

#endif
