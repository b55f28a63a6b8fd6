//===- Mangling.h - What a mangled name says about linkage ----------------===//

#ifndef OMPNAMES_TOOL_VERIFY_MANGLING_H
#define OMPNAMES_TOOL_VERIFY_MANGLING_H

#include "llvm/ADT/StringRef.h"

namespace ompnames::verify {

/// Whether the C++ symbol \p Name, or a template argument in it, is private to
/// its unit. For a function that was inlined away, the name is all there is.
bool hasInternalMangling(llvm::StringRef Name);

} // namespace ompnames::verify

#endif
