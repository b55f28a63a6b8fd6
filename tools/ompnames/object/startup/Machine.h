//===- Machine.h - Follow constants through machine code ------------------===//
//
// Registration is a call with constant arguments from a constructor. These
// functions understand the instructions that build constants and addresses. Of
// the others they know just the length, and which register they may change.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_STARTUP_MACHINE_H
#define OMPNAMES_TOOL_OBJECT_STARTUP_MACHINE_H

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

} // namespace ompnames::object

#endif
