//===- Constructors.h - The calls that a program makes at start-up --------===//
//
// An imported registration function or a plausible table proves nothing: only a
// call that the loader will reach does. So each function in .init_array is
// walked along all its branches, though not into the functions that it calls.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_STARTUP_CONSTRUCTORS_H
#define OMPNAMES_TOOL_OBJECT_STARTUP_CONSTRUCTORS_H

#include "object/AddressSpace.h"
#include <array>

namespace ompnames::object {

struct StartupCall {
  /// Seen through the PLT.
  Value Callee;
  std::array<std::optional<uint64_t>, 4> Arguments;
};

/// Returns false if some constructor's code could not be followed, which is so
/// on every machine but x86-64 and AArch64.
bool forEachStartupCall(unsigned ElfMachine, const AddressSpace &Memory,
                        ReadGuard &Guard,
                        llvm::function_ref<void(const StartupCall &)> Visit);

} // namespace ompnames::object

#endif
