//===- ImageChoice.h - Which member's code goes into which image ----------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_IMAGECHOICE_H
#define OMPNAMES_TOOL_DLINK_CLANG_IMAGECHOICE_H

#include "dlink/Member.h"

namespace ompnames::dlink {

/// Picks the images to link, given the targets that each member has code for.
/// A generic request stands for the specific targets that the members have, and
/// no request stands for all of them.
llvm::Expected<TargetSet> chooseImages(llvm::ArrayRef<TargetSet> Members,
                                       const TargetSet &Requested);

/// Returns the images to link and sets each member's LinkedInto. Reports every
/// member that an image has to do without.
llvm::Expected<TargetSet> assignImages(llvm::MutableArrayRef<Member> Members,
                                       const TargetSet &Requested,
                                       const ClangAbi &Abi,
                                       WarningHandler Warn);

} // namespace ompnames::dlink

#endif
