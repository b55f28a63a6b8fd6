//===- X86Code.h - Describe a function of x86-64 code ---------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_CODE_X86CODE_H
#define OMPNAMES_TOOL_VERIFY_CODE_X86CODE_H

#include "object/startup/X86Decoder.h"
#include "verify/code/CodeGraph.h"

namespace ompnames::verify {

/// What the instruction at an address refers to outside its own function.
using ReferenceFinder = llvm::function_ref<std::optional<Referent>(
    const x86::Instruction &, uint64_t Address)>;

/// Where \p Op at \p Address branches to or points, if it says so relatively.
std::optional<uint64_t> relativeTarget(const x86::Instruction &Op,
                                       uint64_t Address);

/// Returns false if an instruction is not known.
bool addX86Function(CodeNode &Node, uint64_t Start, llvm::StringRef Code,
                    ReferenceFinder Find);

} // namespace ompnames::verify

#endif
