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
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

// NOLINTBEGIN(readability-identifier-naming, modernize-avoid-c-arrays)
/// The static analyzer loads every plugin too, and warns unless this holds the
/// analyzer's own version.
extern "C" LLVM_EXTERNAL_VISIBILITY char clang_analyzerAPIVersionString[32];
char clang_analyzerAPIVersionString[32] = CLANG_VERSION_STRING;
// NOLINTEND(readability-identifier-naming, modernize-avoid-c-arrays)

static ompnames::ClangKind readRunningVersion() {
  const std::string Text = clang::getClangFullVersion();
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

/// The C library gives a constructor the arguments of the process.
__attribute__((constructor)) static void
registerInRightClang(int Count, const char **Arguments) {
  const ompnames::ClangKind Own{CLANG_VERSION_MAJOR, OMPNAMES_CLANG_VENDOR};
  const ompnames::ClangKind Running = readRunningVersion();
  if (Running.Major == Own.Major && Running.Vendor == Own.Vendor) {
    ompnames::ProcessArguments = {Arguments, Arguments + Count};
    ompnames::registerPlugin();
    if (isCompiler())
      ompnames::registerMainAction();
    return;
  }
  if (!isCompiler())
    return;
  std::fprintf(
      stderr,
      "error: this plugin was built for %s and can't run in %s; use %s "
      "[ompnames]\n",
      Own.str().c_str(), Running.str().c_str(), Running.pluginName().c_str());
  std::_Exit(EXIT_FAILURE);
}
