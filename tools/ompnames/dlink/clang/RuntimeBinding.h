//===- RuntimeBinding.h - Keep a library's calls from GCC's runtime -------===//
//
// A caller from gcc or gfortran brings libgomp, and a link binds a name to the
// first runtime that has it. A library's `omp_get_num_devices` would then see
// no device. So its members call `__ompnames_omp_get_num_devices`, which goes
// to LLVM's runtime if the process has both.
//
// A reference to the symbol's version would be simpler, but GNU ld then writes
// a broken program, and mold none.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_RUNTIMEBINDING_H
#define OMPNAMES_TOOL_DLINK_CLANG_RUNTIMEBINDING_H

#include "dlink/Library.h"

namespace ompnames::dlink {

/// Redirects such calls in Clang's \p Members, and adds the member that takes
/// them.
llvm::Error bindToLlvmRuntime(const Clang &Compiler,
                              std::vector<NewMember> &Members,
                              WarningHandler Warn);

} // namespace ompnames::dlink

#endif
