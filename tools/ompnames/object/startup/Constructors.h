//===- Constructors.h - The calls that a program makes at start-up --------===//
//
// An imported registration function or a plausible table proves nothing: only a
// call that the loader will reach does. So each function in .init_array is
// walked along all its branches, though not into the functions that it calls.
//
// Registration is a call with constant arguments. So a Machine understands the
// instructions that build constants and addresses. Of the others it knows just
// the length, and which register they may change.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_STARTUP_CONSTRUCTORS_H
#define OMPNAMES_TOOL_OBJECT_STARTUP_CONSTRUCTORS_H

#include "object/format/AddressSpace.h"
#include <array>

namespace ompnames::object {

struct Processor {
  uint64_t Next = 0;
  std::array<Value, 32> Registers;
};

struct Step {
  enum Effect { None, Branch, Jump, Call, Stop, Undecodable };
  Effect Kind = None;
  Value Target = {};
};

struct Machine {
  /// Executes the instruction at Next, and moves Next past it.
  Step (*Execute)(Processor &, const AddressSpace &);
  /// The registers of the first four arguments.
  std::array<unsigned, 4> Arguments;
  /// A bit for each register that a call leaves as it was.
  uint32_t Preserved;
  /// The register in which a PLT entry may hold its target.
  unsigned Scratch;
};

Machine describeX86();
Machine describeAArch64();

struct StartupCall {
  /// Seen through the PLT.
  Value Callee;
  std::array<std::optional<uint64_t>, 4> Arguments;
};

bool canFollowCode(unsigned ElfMachine);

/// Returns false if a call may have gone unseen: a constructor calls a function
/// of its own file, is too long, or can't be followed, as none can be on a
/// machine other than x86-64 and AArch64.
bool forEachStartupCall(unsigned ElfMachine, const AddressSpace &Memory,
                        ReadGuard &Guard,
                        llvm::function_ref<void(const StartupCall &)> Visit);

/// What \p Function passes to the first function that it calls.
std::optional<uint64_t> firstArgumentIn(unsigned ElfMachine,
                                        const AddressSpace &Memory,
                                        uint64_t Function, ReadGuard &Guard);

} // namespace ompnames::object

#endif
