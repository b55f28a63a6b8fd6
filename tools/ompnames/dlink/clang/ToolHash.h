//===- ToolHash.h - Hash the programs and libraries of a device link ------===//
//
// Clang's plan for the link, from -###, shows what its configuration files and
// the environment add. Every file that the plan names or could find counts: a
// library of code by its bytes, and a program by its size and time.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_TOOLHASH_H
#define OMPNAMES_TOOL_DLINK_CLANG_TOOLHASH_H

#include "dlink/clang/ImageLink.h"

namespace ompnames::dlink {

/// Covers all that decides an image, other than the members' code.
llvm::Expected<uint64_t> hashTools(const Clang &Compiler,
                                   const ImagePlan &Plan);

} // namespace ompnames::dlink

#endif
