//===- Mangling.h - What a mangled name says about linkage ----------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_MANGLING_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_MANGLING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace ompnames::object {

/// For each C++ symbol, whether it or a template argument in it is private to
/// its unit. For a function that was inlined away, the name is all there is.
std::vector<bool> findInternalManglings(llvm::ArrayRef<llvm::StringRef> Names);

} // namespace ompnames::object

#endif
