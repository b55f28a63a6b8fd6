//===- Hazards.h - What the rest of a program can still spoil -------------===//

#ifndef OMPNAMES_TOOL_DLINK_HAZARDS_H
#define OMPNAMES_TOOL_DLINK_HAZARDS_H

#include "dlink/Member.h"

namespace ompnames::dlink {

/// Warns of inline and template variables and launchers, which other code may
/// define again. A library that holds main is taken to be the whole program.
void warnOfHazards(llvm::ArrayRef<Member> Members, WarningHandler Warn);

} // namespace ompnames::dlink

#endif
