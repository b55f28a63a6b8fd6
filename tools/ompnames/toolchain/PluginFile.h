//===- PluginFile.h - Find the plugin beside this program -----------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_PLUGINFILE_H
#define OMPNAMES_TOOL_TOOLCHAIN_PLUGINFILE_H

#include "llvm/Support/Error.h"
#include <string>

namespace ompnames {

/// The absolute path of the plugin for Clang \p Major, in the installed tree or
/// the build folder that this program is in. The error says how to build it.
llvm::Expected<std::string> findPlugin(unsigned Major);

} // namespace ompnames

#endif
