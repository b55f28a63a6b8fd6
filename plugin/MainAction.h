//===- MainAction.h - Take part in a job that parses no source ------------===//
//
// Clang gives a plugin no part in such a job, unless it replaces the main
// action. So in two kinds of job the plugin does, and then runs Clang's own
// action:
//
//   clang -E main.c
//
// must define __OMPNAMES__, or -save-temps would lose each guarded label.
//
//   clang -cc1 -emit-obj -fsanitize=address -x ir /tmp/main-0662eb.bc
//
// turns the host's bitcode into the object, where AddressSanitizer would write
// that random name. It gets the same bytes under the name of the source file.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_MAINACTION_H
#define OMPNAMES_PLUGIN_MAINACTION_H

namespace ompnames {

/// Does nothing unless this process is such a job.
void registerMainAction();

} // namespace ompnames

#endif
