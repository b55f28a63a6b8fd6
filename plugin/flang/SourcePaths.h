//===- SourcePaths.h - The paths that Flang puts into code ----------------===//
//
// Many functions of Fortran's runtime take a file and a line, for their errors:
//
//   call @_FortranAAssign(%a, %b, @_QQclX2F746D702F..., i32 5)
//
// A string of the program's own may share that constant, and must keep its
// text. So a path is known by its use.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_SOURCEPATHS_H
#define OMPNAMES_PLUGIN_FLANG_SOURCEPATHS_H

#include "core/Paths.h"

namespace llvm {
class CallBase;
class Module;
} // namespace llvm

namespace ompnames {

/// Whether that argument is the source file, and so the next one the line.
bool isSourcePath(const llvm::CallBase &Call, unsigned Position);

/// Applies the prefix map to those arguments.
void remapSourcePaths(llvm::Module &Code, const Paths &Files);

} // namespace ompnames

#endif
