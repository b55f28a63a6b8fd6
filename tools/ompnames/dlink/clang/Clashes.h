//===- Clashes.h - One kernel name for two members' code ------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_CLASHES_H
#define OMPNAMES_TOOL_DLINK_CLANG_CLASHES_H

#include "dlink/Member.h"

namespace ompnames::dlink {

/// An image keeps one kernel of each name. Fails if two members mean different
/// code by one name: they hold two definitions of a function for programs to
/// choose from, or stock Clang gave their static functions' regions one name.
llvm::Error checkKernelNames(llvm::ArrayRef<Member> Members, bool IsForced,
                             WarningHandler Warn);

} // namespace ompnames::dlink

#endif
