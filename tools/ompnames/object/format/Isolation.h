//===- Isolation.h - Run LLVM's parsers where they can do no harm ---------===//
//
// LLVM's demangler and IR reader trust their input: a corrupt name can expand
// to gigabytes, and corrupt bitcode can crash. They run in a child process with
// bounded memory and time.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_ISOLATION_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_ISOLATION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include <string>
#include <vector>

namespace ompnames::object {

using Reply = llvm::function_ref<void(llvm::StringRef)>;

/// Returns the replies that \p Work gave before it finished or failed. The
/// bounds grow with \p InputSize.
std::vector<std::string> runIsolated(uint64_t InputSize,
                                     llvm::function_ref<void(Reply)> Work);

/// Leaves a name as it is if it can't be demangled.
std::vector<std::string> demangleAll(std::vector<std::string> Names);

} // namespace ompnames::object

#endif
