//===- PluginFile.h - Find the plugin for a Clang -------------------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_PLUGINFILE_H
#define OMPNAMES_TOOL_TOOLCHAIN_PLUGINFILE_H

#include "ompnames/Vendor.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace ompnames {

/// The path of a file that is installed in a folder of plugins.
std::optional<std::string> findInstalled(llvm::StringRef Name);

/// An absolute path, in $OMPNAMES_PLUGIN_PATH or else in the installed tree or
/// the build folder that this program is in. The error says how to build it.
llvm::Expected<std::string> findPlugin(const ClangKind &Compiler);

/// Whether a vendor's build of \p Upstream has a plugin of its own.
bool hasVendorPlugin(const ClangKind &Upstream);

} // namespace ompnames

#endif
