//===- Clashes.h - One kernel name for two members' code ------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLASHES_H
#define OMPNAMES_TOOL_DLINK_CLASHES_H

#include "dlink/Member.h"

namespace ompnames::dlink {

/// An image keeps one kernel of each name. A library may hold two definitions
/// of a function for programs to choose from, and then it would serve both with
/// the first one's kernel. Fails for such a pair.
llvm::Error checkKernelNames(llvm::ArrayRef<Member> Members);

} // namespace ompnames::dlink

#endif
