//===- Dependencies.h - Keep every side's headers in the -MD file ---------===//
//
// The host's job and each device's write the same file in turn, so only the
// last one's list is left. make then misses an edit to a header like this:
//
//   #ifndef __NVPTX__
//   #include "host_only.h"
//   #endif
//
// So a device's job adds the list that it is about to replace to its own.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_DEPENDENCIES_H
#define OMPNAMES_PLUGIN_DEPENDENCIES_H

namespace clang {
class CompilerInstance;
} // namespace clang

namespace ompnames {

/// Does nothing unless this is a device's job, and writes such a file.
void keepEarlierDependencies(clang::CompilerInstance &Compiler);

} // namespace ompnames

#endif
