//===- VersionCheck.cpp - Register only in the right Clang ----------------===//
//
// In another version nothing that depends on the layout of Clang's classes may
// run, not even its diagnostics.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "core/Version.h"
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

/// As opposed to clang-tidy, clangd and others that read the build's flags but
/// make no code. Clang exports its symbols for plugins, and with them cc1_main.
static bool isCompiler() {
  return dlsym(RTLD_DEFAULT, "_Z8cc1_mainN4llvm8ArrayRefIPKcEES2_Pv");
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
  if (std::string Number = ompnames::runningVersion(); !Number.empty())
    std::sscanf(Number.c_str(), "%31s", clang_analyzerAPIVersionString);
  const std::string Mismatch = ompnames::describeMismatch(/*IsFlang=*/false);
  if (Mismatch.empty()) {
    ompnames::ProcessArguments = {Arguments, Arguments + Count};
    ompnames::registerPlugin();
    if (isCompiler())
      ompnames::registerMainAction();
  } else if (isCompiler()) {
    refuse(Mismatch, {Arguments, Arguments + Count});
  }
}
