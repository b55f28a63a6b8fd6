//===- X86Decoder.h - What an x86-64 instruction holds and does -----------===//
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

std::optional<Instruction> decode(llvm::StringRef Bytes);

/// Where \p Op at \p Address branches to or points, if it says so relatively.
inline std::optional<uint64_t> relativeTarget(const Instruction &Op,
                                              uint64_t Address) {
  if (!Op.IsRelativeBranch && !Op.IsRipRelative)
    return std::nullopt;
  return Address + Op.Size +
         (Op.IsRelativeBranch ? Op.Immediate : Op.Displacement);
}

/// Only the opcodes that the command tells apart. Those from 0x100 on follow
/// the byte 0F. Operands are in Intel's order: r is a register, m memory, x a
/// vector register and imm a number.
enum class Code : unsigned {
  AddTo = 0x01,           // add r/m, r
  XorTo = 0x31,           // xor r/m, r
  Movsxd = 0x63,          // movsxd r, r/m32
  ArithmeticByte = 0x80,  // add, or, adc, sbb, and, sub, xor, cmp r/m8, imm8
  ArithmeticWide = 0x81,  // the same, r/m, imm32
  ArithmeticShort = 0x83, // the same, r/m, imm8
  XchgByte = 0x86,        // xchg r/m8, r8
  Xchg = 0x87,            // xchg r/m, r
  StoreByte = 0x88,       // mov r/m8, r8
  Store = 0x89,           // mov r/m, r
  LoadByte = 0x8a,        // mov r8, r/m8
  Load = 0x8b,            // mov r, r/m
  Lea = 0x8d,             // lea r, m
  Nop = 0x90,             // nop
  ShiftByte = 0xc0,       // rol, ror, shl, shr, sar r/m8, imm8
  Shift = 0xc1,           // the same, r/m, imm8
  Ret = 0xc3,             // ret
  SetByte = 0xc6,         // mov r/m8, imm8
  Set = 0xc7,             // mov r/m, imm32
  ShiftByteOnce = 0xd0,   // rol, ror, shl, shr, sar r/m8, 1
  ShiftOnce = 0xd1,       // the same, r/m, 1
  ShiftByteByCl = 0xd2,   // the same, r/m8, cl
  ShiftByCl = 0xd3,       // the same, r/m, cl
  Call = 0xe8,            // call rel32
  Jmp = 0xe9,             // jmp rel32
  JmpShort = 0xeb,        // jmp rel8
  UnaryByte = 0xf6,       // test, test, not, neg, mul, imul, div, idiv r/m8
  Unary = 0xf7,           // the same, r/m
  StepByte = 0xfe,        // inc, dec r/m8
  StepOrCall = 0xff,      // inc, dec, call, callf, jmp, jmpf, push r/m
  Ud2 = 0x10b,            // ud2
  MovupsLoad = 0x110,     // movups, movupd, movss, movsd x, x/m
  MovupsStore = 0x111,    // the same, x/m, x
  MovlpsStore = 0x113,    // movlps, movlpd m, x
  Unpcklps = 0x114,       // unpcklps, unpcklpd
  Unpckhps = 0x115,       // unpckhps, unpckhpd
  MovhpsLoad = 0x116,     // movhps, movhpd, movlhps x, x/m
  MovhpsStore = 0x117,    // movhps, movhpd m, x
  Endbr = 0x11e,          // endbr64
  LongNop = 0x11f,        // nop r/m
  MovapsLoad = 0x128,     // movaps, movapd x, x/m
  MovapsStore = 0x129,    // the same, x/m, x
  Movntps = 0x12b,        // movntps, movntpd m, x
  Kxor = 0x147,           // kxor, if it is a vector instruction; else cmova
  Sqrtps = 0x151,         // sqrtps, sqrtpd, sqrtss, sqrtsd
  Xorps = 0x157,          // xorps, xorpd
  Addps = 0x158,          // addps, addpd, addss, addsd
  Divps = 0x15e,          // divps, divpd, divss, divsd
  MovdLoad = 0x16e,       // movd, movq x, r/m
  MovdqaLoad = 0x16f,     // movdqa, movdqu x, x/m
  Emms = 0x177,           // emms, vzeroupper
  MovdStore = 0x17e,      // with prefix 66, movd r/m, x; with F3, movq x, x/m
  MovdqaStore = 0x17f,    // movdqa, movdqu x/m, x
  CmpxchgByte = 0x1b0,    // cmpxchg r/m8, r8
  Cmpxchg = 0x1b1,        // cmpxchg r/m, r
  MovzxByte = 0x1b6,      // movzx r, r/m8
  MovzxWord = 0x1b7,      // movzx r, r/m16
  Popcnt = 0x1b8,         // popcnt, with prefix F3
  Ud1 = 0x1b9,            // ud1
  Tzcnt = 0x1bc,          // tzcnt, with prefix F3
  Lzcnt = 0x1bd,          // lzcnt, with prefix F3
  MovsxByte = 0x1be,      // movsx r, r/m8
  MovsxWord = 0x1bf,      // movsx r, r/m16
  XaddByte = 0x1c0,       // xadd r/m8, r8
  Xadd = 0x1c1,           // xadd r/m, r
  Shufps = 0x1c6,         // shufps, shufpd
  Addsubps = 0x1d0,       // addsubps, addsubpd
  Paddq = 0x1d4,          // paddq
  MovqStore = 0x1d6,      // movq x/m, x
  Pand = 0x1db,           // pand
  Movntdq = 0x1e7,        // movntdq m, x
  Por = 0x1eb,            // por
  Pxor = 0x1ef,           // pxor
  Psubd = 0x1fa,          // psubd
  Psubq = 0x1fb,          // psubq
  Paddd = 0x1fe,          // paddd
};

inline Code codeOf(const Instruction &Op) {
  return Code(Op.Map << 8 | Op.Opcode);
}
template <typename... Codes> bool is(const Instruction &Op, Codes... Wanted) {
  return ((codeOf(Op) == Wanted) || ...);
}
inline bool isBetween(const Instruction &Op, unsigned First, unsigned Last) {
  return unsigned(codeOf(Op)) >= First && unsigned(codeOf(Op)) <= Last;
}

/// add, or, adc, sbb, and, sub, xor and cmp, eight opcodes each. Of the low
/// bits, 1 means wide operands, 2 that the register is written, and 4 RAX.
inline bool isArithmetic(const Instruction &Op) {
  return isBetween(Op, 0, 0x3f);
}
inline bool isCmp(const Instruction &Op) { return isBetween(Op, 0x38, 0x3f); }
inline bool isPushOrPop(const Instruction &Op) {
  return isBetween(Op, 0x50, 0x5f);
}
/// mov r, imm; the wide form has room for a whole address.
inline bool setsRegister(const Instruction &Op) {
  return isBetween(Op, 0xb0, 0xbf);
}
inline bool isMovabs(const Instruction &Op) {
  return isBetween(Op, 0xb8, 0xbf) && (Op.Rex & RexW);
}
inline bool isCmov(const Instruction &Op) {
  return isBetween(Op, 0x140, 0x14f);
}

/// Whether the field that otherwise names a register picks the operation, in
/// the order of the mnemonics above.
inline bool isGroup(const Instruction &Op) {
  return is(Op, Code::ArithmeticByte, Code::ArithmeticWide,
            Code::ArithmeticShort, Code::ShiftByte, Code::Shift,
            Code::ShiftByteOnce, Code::ShiftOnce, Code::ShiftByteByCl,
            Code::ShiftByCl, Code::UnaryByte, Code::Unary, Code::StepByte,
            Code::StepOrCall);
}
inline unsigned operationOf(const Instruction &Op) { return Op.Reg & 7; }

inline bool isCall(const Instruction &Op) {
  return is(Op, Code::Call) ||
         (is(Op, Code::StepOrCall) && operationOf(Op) == 2);
}
inline bool isJmp(const Instruction &Op) {
  return is(Op, Code::Jmp, Code::JmpShort);
}

inline bool isMove(const Instruction &Op) {
  return is(Op, Code::StoreByte, Code::Store, Code::LoadByte, Code::Load,
            Code::MovupsLoad, Code::MovupsStore, Code::MovapsLoad,
            Code::MovapsStore, Code::MovdLoad, Code::MovdqaLoad,
            Code::MovdStore, Code::MovdqaStore, Code::MovqStore);
}

/// Whether it works on all lanes of a vector. A prefix F2 or F3 means one lane.
inline bool isPacked(const Instruction &Op) {
  Code Own = codeOf(Op);
  return Op.Map == 1 && !Op.Repeat && !isMove(Op) &&
         (is(Op, Code::Unpcklps, Code::Unpckhps, Code::MovhpsLoad,
             Code::Shufps) ||
          (Own >= Code::Addps && Own < Code::Emms) || Own >= Code::Addsubps);
}

inline bool hasMemoryOperand(const Instruction &Op) {
  return Op.Reg != NoRegister && Op.Rm == NoRegister;
}

inline bool writesMemoryOperand(const Instruction &Op) {
  if (isArithmetic(Op))
    return !(Op.Opcode & 2) && !isCmp(Op);
  if (is(Op, Code::ArithmeticByte, Code::ArithmeticWide, Code::ArithmeticShort))
    return operationOf(Op) != 7; // cmp
  if (is(Op, Code::UnaryByte, Code::Unary))
    return operationOf(Op) == 2 || operationOf(Op) == 3; // not, neg
  if (is(Op, Code::StepByte, Code::StepOrCall))
    return operationOf(Op) < 2; // inc, dec
  return isGroup(Op) || (is(Op, Code::MovdStore) && Op.Is16Bit) ||
         is(Op, Code::XchgByte, Code::Xchg, Code::StoreByte, Code::Store,
            Code::SetByte, Code::Set, Code::MovupsStore, Code::MovlpsStore,
            Code::MovhpsStore, Code::MovapsStore, Code::Movntps,
            Code::MovdqaStore, Code::CmpxchgByte, Code::Cmpxchg, Code::XaddByte,
            Code::Xadd, Code::MovqStore, Code::Movntdq);
}

} // namespace ompnames::object::x86

#endif
