//===- PluginFile.cpp - Find the plugin for a Clang -----------------------===//

#include "toolchain/PluginFile.h"
#include "ompnames/Compat.h"
#include "toolchain/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <sys/auxv.h>

using namespace llvm;

namespace ompnames {

static std::string realProgram() {
  static char InThisProgram;
  return sys::fs::getMainExecutable("ompnames", &InThisProgram);
}

static std::vector<std::string> pluginFolders() {
  SmallVector<StringRef> Listed;
  if (const char *Path = std::getenv("OMPNAMES_PLUGIN_PATH"))
    SplitString(Path, Listed, ":");
  std::vector<std::string> Folders(Listed.begin(), Listed.end());
  // In a view of symbolic links, the plugins may be beside the link alone.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel gives it.
  std::string AsStarted = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  for (const std::string &Program : {AsStarted, realProgram()})
    for (StringRef Relative : {OMPNAMES_BIN_TO_PLUGINS, "../lib"}) {
      SmallString<128> Folder(sys::path::parent_path(Program));
      sys::path::append(Folder, Relative);
      // The view's bin/ may be a link itself.
      sys::path::remove_dots(Folder, /*remove_dot_dot=*/true);
      Folders.push_back(Folder.str().str());
    }
  return Folders;
}

std::optional<std::string> findInstalled(StringRef Name) {
  for (const std::string &Folder : pluginFolders())
    if (SmallString<128> Real;
        !sys::fs::real_path(Folder, Real) && sys::fs::exists(Real + "/" + Name))
      return (Real + "/" + Name).str();
  return std::nullopt;
}

Expected<std::string> findPlugin(const ClangKind &Compiler) {
  std::string Name = Compiler.pluginName();
  if (std::optional<std::string> Path = findInstalled(Name))
    return *Path;
  if (Compiler.Vendor == "intel")
    return makeError("there is no plugin for " + Compiler.str() +
                     ", and Intel ships no files to build one with; " +
                     StillWorks);
  if (Compiler.IsFlang && Compiler.Major < OldestFlang)
    return makeError("there is no plugin for " + Compiler.str() +
                     ", only for Flang " + Twine(OldestFlang) + " and later; " +
                     StillWorks);
  std::string Program = realProgram();
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Program));
  std::string Major = utostr(Compiler.Major), Build = "build/" + Major;
  std::string Component = Compiler.IsFlang ? "flang-plugin" : "plugin";
  std::string ClangFolder =
                  "\"$(llvm-config-" + Major + " --cmakedir)/../clang\"",
              Caveat;
  if (!Compiler.Vendor.empty()) {
    ClangFolder = "ITS-PREFIX/lib/cmake/clang";
    Caveat = "; if it has no such folder, it can't have a plugin, but " +
             std::string(StillWorks);
  }
  return makeError(formatv(
      "no plugin for {0} ({1}) is installed with {2} or is in "
      "OMPNAMES_PLUGIN_PATH; in the ompnames sources, run: cmake -S . -B {3} "
      "-DClang_DIR={4} && cmake --build {3} --target ompnames-{5} && cmake "
      "--install {3} --component {5} --prefix {6}{7}",
      Compiler.str(), Name, Program, Build, ClangFolder, Component,
      joinForShell(Prefix.str()), Caveat));
}

bool hasVendorPlugin(const ClangKind &Upstream) {
  std::string Start = sys::path::stem(Upstream.pluginName()).str() + "-";
  for (const std::string &Folder : pluginFolders()) {
    std::error_code Failure;
    for (sys::fs::directory_iterator Entry(Folder, Failure), End;
         !Failure && Entry != End; Entry.increment(Failure))
      if (hasPrefix(sys::path::filename(Entry->path()), Start))
        return true;
  }
  return false;
}

} // namespace ompnames
