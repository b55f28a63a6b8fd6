//===- Hazards.h - What the rest of a program can still spoil -------------===//

#ifndef OMPNAMES_TOOL_DLINK_HAZARDS_H
#define OMPNAMES_TOOL_DLINK_HAZARDS_H

#include "dlink/Member.h"

namespace ompnames::dlink {

/// Refuses a library whose kernels are sure to crash, and warns of one that the
/// rest of a program may spoil.
llvm::Error checkHazards(llvm::ArrayRef<Member> Members, bool IsForced,
                         WarningHandler Warn);

} // namespace ompnames::dlink

#endif
