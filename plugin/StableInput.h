//===- StableInput.h - Keep a temporary file's name out of an object ------===//
//
// With offloading, a last job turns the host's bitcode into the object:
//
//   clang -cc1 -emit-obj -fsanitize=address -x ir /tmp/main-0662eb.bc
//
// AddressSanitizer writes that random name into the object. Clang gives a
// plugin no part in a job that parses no source, unless it replaces the main
// action. So in this one kind of job the plugin does, and runs Clang's own
// action on the same bytes under the name of the source file.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_STABLEINPUT_H
#define OMPNAMES_PLUGIN_STABLEINPUT_H

namespace ompnames {

/// Does nothing unless this process is such a job.
void registerStableInput();

} // namespace ompnames

#endif
