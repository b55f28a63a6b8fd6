//===- VersionCheck.cpp - Refuse to run in another Clang ------------------===//

#include "clang/Basic/Version.h"
#include <cstdio>
#include <cstdlib>

/// Runs ahead of the plugin's registration, which already depends on the layout
/// of Clang's classes. For the same reason it can't use Clang's diagnostics.
__attribute__((constructor(101))) static void checkClangVersion() {
  const std::string Version = clang::getClangFullVersion();
  const std::string Lead = "clang version ";
  size_t At = Version.find(Lead);
  if (At == std::string::npos)
    return;
  long Major = std::strtol(&Version[At + Lead.size()], nullptr, 10);
  if (Major == CLANG_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "error: this plugin was built for Clang %d and can't run in "
               "Clang %ld; use libompnames-%ld.so [ompnames]\n",
               CLANG_VERSION_MAJOR, Major, Major);
  std::_Exit(EXIT_FAILURE);
}
