//===- Version.cpp - Is this the compiler that we were built for? ---------===//

#include "core/Version.h"
#include "ompnames/Vendor.h"
#include "llvm/Config/llvm-config.h"
#include <cstdlib>

// Its symbol depends on the C++ library, so in a Clang with another it is null.
namespace clang {
__attribute__((weak, visibility("default"))) std::string getClangFullVersion();
} // namespace clang

namespace ompnames {

std::string runningVersion() {
  const std::string Lead = "clang version ";
  const std::string Banner =
      &clang::getClangFullVersion ? clang::getClangFullVersion() : "";
  size_t At = Banner.find(Lead);
  return At == std::string::npos ? "" : Banner.substr(At + Lead.size());
}

std::string describeMismatch(bool IsFlang) {
  const ClangKind Built{LLVM_VERSION_MAJOR, OMPNAMES_CLANG_VENDOR, IsFlang};
  if (!&clang::getClangFullVersion)
    return Built.str() + ", and this compiler uses another C++ library; " +
           StillWorks;
  const std::string Banner = clang::getClangFullVersion();
  ClangKind Running = ClangKind::fromVersion(
      std::strtol(runningVersion().c_str(), nullptr, 10), Banner);
  Running.IsFlang = IsFlang;
  if (Running.Major != Built.Major || Running.Vendor != Built.Vendor)
    return Built.str() + " and can't run in " + Running.str() + "; use " +
           Running.pluginName();
  // A vendor's releases of one major are snapshots, whose classes may differ.
  if (!Built.Vendor.empty() && Banner != OMPNAMES_CLANG_BANNER)
    return "'" OMPNAMES_CLANG_BANNER "' and can't run in '" + Banner +
           "'; build it again for that compiler";
  return "";
}

} // namespace ompnames
