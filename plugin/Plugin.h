//===- Plugin.h - Set up the plugin for one compile -----------------------===//

#ifndef OMPNAMES_PLUGIN_PLUGIN_H
#define OMPNAMES_PLUGIN_PLUGIN_H

namespace ompnames {

/// Depends on the layout of Clang's classes, so the version must be right.
void registerPlugin();
/// The same. Does nothing unless this process is a job that parses no source.
void registerMainAction();

} // namespace ompnames

#endif
