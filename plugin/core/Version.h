//===- Version.h - Is this the compiler that we were built for? -----------===//
//
// In another version nothing that depends on the layout of LLVM's classes may
// run. Flang has Clang's driver in it, and so Clang's banner.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_VERSION_H
#define OMPNAMES_PLUGIN_CORE_VERSION_H

#include <string>

namespace ompnames {

/// What follows "clang version " in the compiler's banner, if it has one.
std::string runningVersion();

/// Completes "this plugin was built for". Empty in the right compiler.
std::string describeMismatch(bool IsFlang);

} // namespace ompnames

#endif
