//===- X86Decoder.h - The fields of an x86-64 instruction -----------------===//
//
// LLVM's disassembler would need the X86 target, which not every LLVM is built
// with, and would add megabytes to a tool that starts for every compile.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_STARTUP_X86DECODER_H
#define OMPNAMES_TOOL_OBJECT_STARTUP_X86DECODER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/BinaryFormat/ELF.h"
#include <optional>

namespace ompnames::object::x86 {

enum Register : unsigned {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9,
  R11 = 11,
  NoRegister = 16
};
enum RexBit : unsigned { RexB = 1, RexX = 2, RexR = 4, RexW = 8 };

struct Instruction {
  /// 0 for the one-byte opcodes, 1 for 0F, 2 for 0F38 and 3 for 0F3A.
  unsigned Map = 0;
  unsigned Opcode = 0;
  unsigned Rex = 0;
  /// The prefix F2 or F3, or 0.
  unsigned Repeat = 0;
  bool IsVector = false;
  bool Is16Bit = false;
  bool UsesSegment = false;

  unsigned Reg = NoRegister;
  /// The other operand, if it is a register.
  unsigned Rm = NoRegister;
  unsigned Base = NoRegister;
  unsigned Index = NoRegister;
  unsigned Scale = 0;
  bool IsRipRelative = false;
  uint64_t Displacement = 0;
  uint64_t Immediate = 0;
  unsigned Size = 0;
  /// Whether Immediate is the distance of a jump or a call.
  bool IsRelativeBranch = false;
  /// Where Displacement starts in the instruction.
  unsigned DisplacementAt = 0;
};

inline bool isGotRelative(uint32_t Relocation) {
  return Relocation == llvm::ELF::R_X86_64_GOTPCREL ||
         Relocation == llvm::ELF::R_X86_64_GOTPCRELX ||
         Relocation == llvm::ELF::R_X86_64_REX_GOTPCRELX;
}

std::optional<Instruction> decode(llvm::StringRef Code);

} // namespace ompnames::object::x86

#endif
