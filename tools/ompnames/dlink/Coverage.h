//===- Coverage.h - Which member's code goes into which image -------------===//

#ifndef OMPNAMES_TOOL_DLINK_COVERAGE_H
#define OMPNAMES_TOOL_DLINK_COVERAGE_H

#include "dlink/Member.h"

namespace ompnames::dlink {

/// Returns the images to link and sets each member's LinkedInto. Reports every
/// member that an image has to do without.
llvm::Expected<TargetSet> assignImages(llvm::MutableArrayRef<Member> Members,
                                       const TargetSet &Requested,
                                       unsigned ClangMajor);

} // namespace ompnames::dlink

#endif
