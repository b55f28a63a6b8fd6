//===- AArch64.cpp - Follow constants through AArch64 code ----------------===//

#include "object/startup/Constructors.h"

using namespace llvm;

namespace ompnames::object {

static Value offsetBy(const Value &Base, uint64_t Offset) {
  return Base.Number ? Value{*Base.Number + Offset, {}} : Value{};
}

static Step executeAArch64(Processor &Cpu, const AddressSpace &Memory) {
  StringRef Code = Memory.bytesFrom(Cpu.Next);
  if (Code.size() < 4)
    return {Step::Undecodable};
  uint32_t Word = numberAt<uint32_t>(Code, 0);
  uint64_t Here = Cpu.Next;
  Cpu.Next += 4;

  auto Is = [&](uint32_t Mask, uint32_t Bits) { return (Word & Mask) == Bits; };
  auto Field = [&](unsigned Low, unsigned Width) -> uint64_t {
    return Word >> Low & ((1U << Width) - 1);
  };
  auto Label = [&](unsigned Low, unsigned Width) {
    return Value{Here + uint64_t(SignExtend64(Field(Low, Width), Width)) * 4,
                 {}};
  };
  // Register 31 is the stack pointer or zero; it always stays unknown.
  auto Write = [&](Value Result) {
    if (Field(0, 5) != 31)
      Cpu.Registers[Field(0, 5)] = Result;
    return Step{};
  };
  const Value &Source = Cpu.Registers[Field(5, 5)];

  if (Is(0x7c000000, 0x14000000)) // b, bl
    return {Word >> 31 ? Step::Call : Step::Jump, Label(0, 26)};
  if (Is(0xff000000, 0x54000000) || Is(0x7e000000, 0x34000000)) // b.cond, cbz
    return {Step::Branch, Label(5, 19)};
  if (Is(0x7e000000, 0x36000000)) // tbz
    return {Step::Branch, Label(5, 14)};
  if (Is(0xffdffc1f, 0xd61f0000)) // br, blr
    return {Field(21, 1) ? Step::Call : Step::Jump, Source};
  if (Is(0xfe000000, 0xd6000000) || Is(0xffe00000, 0xd4200000) || Word == 0)
    return {Step::Stop};            // ret, brk, udf
  if (Is(0x1f000000, 0x10000000)) { // adr, adrp
    uint64_t Offset = SignExtend64(Field(5, 19) << 2 | Field(29, 2), 21);
    return Write({Word >> 31 ? (Here & ~uint64_t(0xfff)) + (Offset << 12)
                             : Here + Offset,
                  {}});
  }
  if (Is(0xff800000, 0x91000000)) // add
    return Write(offsetBy(Source, Field(10, 12) << (12 * Field(22, 1))));
  if (Is(0xffc00000, 0xf9400000)) { // ldr
    Value Address = offsetBy(Source, Field(10, 12) * 8);
    return Write(Address.Number ? Memory.valueAt(*Address.Number) : Value{});
  }
  if (Is(0x7fe0ffe0, 0x2a0003e0)) // mov
    return Write(Cpu.Registers[Field(16, 5)]);
  if (Is(0x5f800000, 0x52800000)) { // movz, movk
    unsigned Shift = 16 * Field(21, 2);
    Value Kept = Field(29, 1) ? Cpu.Registers[Field(0, 5)] : Value{0, {}};
    if (Kept.Number)
      *Kept.Number &= ~(uint64_t(0xffff) << Shift);
    return Write(offsetBy(Kept, Field(5, 16) << Shift));
  }
  // GCC loads a version such as 0x10001 as a run of ones in each half-word.
  if (Is(0xffffc3e0, 0x320083e0))
    return Write({((uint64_t(2) << Field(10, 4)) - 1) * 0x10001, {}});

  bool IsStore = Is(0x0a400000, 0x08000000);
  bool IsVector = Is(0x04000000, 0x04000000);
  return IsStore || IsVector ? Step{} : Write({});
}

Machine describeAArch64() {
  constexpr uint32_t X19ToX29 = 0x3ff80000;
  return {executeAArch64, {0, 1, 2, 3}, X19ToX29, /*X17*/ 17};
}

} // namespace ompnames::object
