//===- Vendor.h - Which plugin a Clang needs ------------------------------===//
//
// A vendor's Clang may lay out its classes otherwise than upstream's of the
// same version. This calls nothing of LLVM's, since the plugin asks before it
// knows that it may. cmake/ompnamesCompilers.cmake has the same rule.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_VENDOR_H
#define OMPNAMES_VENDOR_H

#include <cctype>
#include <string>
#include <string_view>

namespace ompnames {

/// For a compiler that no plugin can be built for.
inline constexpr const char *StillWorks =
    "`ompnames list` and `ompnames verify` still work on what it compiles";

inline constexpr unsigned OldestFlang = 22;

struct ClangKind {
  unsigned Major = 0;
  /// In lower case. Empty for upstream's, and for a distribution's build of it.
  std::string Vendor;
  /// Flang has a plugin of its own, under the same rules.
  bool IsFlang = false;

  /// \p Version is __VERSION__ or the banner, as in "AMD clang version 19".
  static ClangKind fromVersion(unsigned Major, std::string_view Version) {
    ClangKind Kind{Major, ""};
    for (unsigned char Byte : Version) {
      if (!std::isalpha(Byte))
        break;
      Kind.Vendor += static_cast<char>(std::tolower(Byte));
    }
    for (const char *Plain :
         {"clang", "flang", "debian", "ubuntu", "alpine", "homebrew"})
      if (Kind.Vendor == Plain)
        Kind.Vendor.clear();
    return Kind;
  }

  std::string str() const {
    return (IsFlang ? "Flang " : "Clang ") + std::to_string(Major) +
           (Vendor.empty() ? "" : " from '" + Vendor + "'");
  }
  std::string fileName(const char *Start) const {
    return Start + std::to_string(Major) +
           (Vendor.empty() ? "" : "-" + Vendor) + ".so";
  }
  std::string pluginName() const {
    return fileName(IsFlang ? "libompnames-flang-" : "libompnames-");
  }
  std::string linkPluginName() const { return fileName("libompnames-link-"); }
  /// The plugin's path follows it.
  std::string pluginFlag() const {
    return IsFlang ? "-fpass-plugin=" : "-fplugin=";
  }
};

} // namespace ompnames

#endif
