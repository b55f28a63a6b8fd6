//===- Sides.h - Compare what Flang's host and a device see ---------------===//
//
// Only the host has macros such as __x86_64__, so kinds and types can differ.
// The host describes its derived types and its kernels' arguments, and a device
// compares those that it uses. A difference is a warning. Where the data is
// plainly an argument's, the kernel also stops.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_SIDES_H
#define OMPNAMES_PLUGIN_FLANG_SIDES_H

#include "flang/Renaming.h"

namespace ompnames {

/// Both are for the module with its final names.
void describeHost(llvm::Module &Code, Renaming &Names);
void compareWithHost(llvm::Module &Code, const Renaming &Names,
                     llvm::StringRef File);

} // namespace ompnames

#endif
