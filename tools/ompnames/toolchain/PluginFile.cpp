//===- PluginFile.cpp - Find the plugin beside this program ---------------===//

#include "toolchain/PluginFile.h"
#include "ompnames/Error.h"
#include "toolchain/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ompnames {

Expected<std::string> findPlugin(unsigned Major) {
  static char InThisProgram;
  std::string Program = sys::fs::getMainExecutable("ompnames", &InThisProgram);
  StringRef Bin = sys::path::parent_path(Program);
  std::string Version = std::to_string(Major);
  std::string Name = "libompnames-" + Version + ".so";
  for (const char *Folder : {OMPNAMES_BIN_TO_PLUGINS, "../lib"}) {
    SmallString<128> Path(Bin);
    sys::path::append(Path, Folder, Name);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    if (sys::fs::exists(Path))
      return Path.str().str();
  }
  return makeError(formatv(
      "no plugin for Clang {0} ({1}) is installed with {2}; in the ompnames "
      "sources, run: cmake -S . -B build/{0} -DClang_DIR=\"$(llvm-config-{0} "
      "--cmakedir)/../clang\" && cmake --build build/{0} --target "
      "ompnames-plugin && cmake --install "
      "build/{0} --component plugin --prefix {3}",
      Version, Name, Program, joinForShell(sys::path::parent_path(Bin).str())));
}

} // namespace ompnames
