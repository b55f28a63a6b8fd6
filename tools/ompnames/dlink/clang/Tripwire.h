//===- Tripwire.h - Stop a kernel that reaches into a library's image -----===//
//
// A program's kernel can't use a library's device code. For a GPU its link
// fails. For a CPU, Clang hands the archive to the device's linker, which takes
// the host's code, registration and all; or it leaves the symbol undefined.
//
// So the library offers that link a weak, thread-local definition of each of
// its symbols. Unused, those do nothing. Used, they are of the wrong kind, and
// GNU ld's error names their section, whose name says what to do.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_TRIPWIRE_H
#define OMPNAMES_TOOL_DLINK_CLANG_TRIPWIRE_H

#include "dlink/Member.h"
#include "toolchain/Clang.h"

namespace ompnames::dlink {

/// \p Registration, with such code if the library has an image for its host.
llvm::Expected<std::string> addTripwire(const Clang &Compiler,
                                        llvm::ArrayRef<Member> Members,
                                        std::string Registration);

} // namespace ompnames::dlink

#endif
