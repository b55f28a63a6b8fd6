//===- VersionCheck.cpp - Register only in the right Clang ----------------===//
//
// In another version nothing that depends on the layout of Clang's classes may
// run, not even its diagnostics.
//
//===----------------------------------------------------------------------===//

#include "MainAction.h"
#include "Plugin.h"
#include "core/Process.h"
#include "ompnames/Vendor.h"
#include "clang/Basic/Version.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming, modernize-avoid-c-arrays)
/// The static analyzer loads every plugin too, and warns unless this holds the
/// analyzer's own version.
extern "C" LLVM_EXTERNAL_VISIBILITY char clang_analyzerAPIVersionString[32];
char clang_analyzerAPIVersionString[32] = CLANG_VERSION_STRING;
// NOLINTEND(readability-identifier-naming, modernize-avoid-c-arrays)

// Its symbol depends on the C++ library, so in a Clang with another it is null.
namespace clang {
// NOLINTNEXTLINE(readability-redundant-declaration)
__attribute__((weak, visibility("default"))) std::string getClangFullVersion();
} // namespace clang

static ompnames::ClangKind readRunningVersion(const std::string &Text) {
  const std::string Lead = "clang version ";
  if (size_t At = Text.find(Lead); At != std::string::npos)
    std::sscanf(&Text[At + Lead.size()], "%31s",
                clang_analyzerAPIVersionString);
  return ompnames::ClangKind::fromVersion(
      std::strtol(clang_analyzerAPIVersionString, nullptr, 10), Text);
}

/// As opposed to clang-tidy, clangd and others that read the build's flags but
/// make no code. Clang exports its symbols for plugins, and with them cc1_main.
static bool isCompiler() {
  return dlsym(RTLD_DEFAULT, "_Z8cc1_mainN4llvm8ArrayRefIPKcEES2_Pv");
}

/// Empty if this is the Clang that the plugin was built for.
static std::string describeMismatch() {
  const ompnames::ClangKind Own{CLANG_VERSION_MAJOR, OMPNAMES_CLANG_VENDOR};
  if (!&clang::getClangFullVersion)
    return Own.str() + ", and this compiler uses another C++ library; " +
           ompnames::StillWorks;
  const std::string Banner = clang::getClangFullVersion();
  const ompnames::ClangKind Running = readRunningVersion(Banner);
  if (Running.Major != Own.Major || Running.Vendor != Own.Vendor)
    return Own.str() + " and can't run in " + Running.str() + "; use " +
           Running.pluginName();
  // A vendor's releases of one major are snapshots, whose classes may differ.
  if (!Own.Vendor.empty() && Banner != OMPNAMES_CLANG_BANNER)
    return "'" OMPNAMES_CLANG_BANNER "' and can't run in '" + Banner +
           "'; build it again for that compiler";
  return "";
}

static bool hasOption(const std::vector<std::string> &Words,
                      const std::string &Name) {
  for (size_t Index = 1; Index < Words.size(); ++Index)
    if (Words[Index] == "-fplugin-arg-ompnames-" + Name ||
        (Words[Index] == Name && Words[Index - 1] == "-plugin-arg-ompnames"))
      return true;
  return false;
}

static void refuse(const std::string &Mismatch,
                   const std::vector<std::string> &Words) {
  // Then a configuration file has loaded it into a lone job, whose options
  // don't show. A compile that makes kernels has several jobs.
  bool IsUnasked =
      Words.size() > 1 && Words[1] != "-cc1" &&
      std::none_of(Words.begin(), Words.end(), [](const std::string &Word) {
        return Word.find("plugin") != std::string::npos || Word == "-load";
      });
  if (IsUnasked || hasOption(Words, "off"))
    return;
  bool IsAdvice = hasOption(Words, "advisory");
  std::fprintf(stderr, "%s: this plugin was built for %s [ompnames]\n",
               IsAdvice ? "warning" : "error", Mismatch.c_str());
  if (!IsAdvice)
    std::_Exit(EXIT_FAILURE);
}

/// The C library gives a constructor the arguments of the process.
__attribute__((constructor)) static void
registerInRightClang(int Count, const char **Arguments) {
  const std::string Mismatch = describeMismatch();
  if (Mismatch.empty()) {
    ompnames::ProcessArguments = {Arguments, Arguments + Count};
    ompnames::registerPlugin();
    if (isCompiler())
      ompnames::registerMainAction();
  } else if (isCompiler()) {
    refuse(Mismatch, {Arguments, Arguments + Count});
  }
}
