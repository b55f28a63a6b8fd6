//===- X86.cpp - Follow constants through x86-64 code ---------------------===//

#include "object/startup/Constructors.h"
#include "object/startup/X86Decoder.h"

using namespace llvm;
using namespace ompnames::object::x86;

namespace ompnames::object {

namespace {

class Executor {
public:
  Executor(const Instruction &Op, Processor &Cpu, const AddressSpace &Memory)
      : Op(Op), Cpu(Cpu), Memory(Memory) {}

  Step execute() {
    if (Op.Map == 0 && !Op.IsVector)
      return executeOneByte();
    if (Op.Map != 1 || Op.IsVector)
      return {};
    if (is(Op, Code::Ud2))
      return {Step::Stop};
    if (Op.IsRelativeBranch)
      return {Step::Branch, branchTarget()};
    // cmov, imul, movzx and the like; the rest are mostly vector operations.
    if (isCmov(Op) || isBetween(Op, 0x1af, 0x1bf))
      write(Op.Reg, {});
    return {};
  }

private:
  Step executeOneByte() {
    unsigned Embedded = (Op.Opcode & 7) | (Op.Rex & RexB ? 8 : 0);
    if (isCall(Op))
      return {Step::Call, Op.IsRelativeBranch ? branchTarget() : operand()};
    if (Op.IsRelativeBranch)
      return {isJmp(Op) ? Step::Jump : Step::Branch, branchTarget()};
    if ((Op.Opcode & 0xf8) == 0xb8) // mov
      return write(Embedded, {Op.Immediate, {}});
    if ((Op.Opcode & 0xf8) == 0x58) // pop
      return write(Embedded, {});
    switch (Op.Opcode) {
    case 0x01: // add
      return write(Op.Rm, sum(operand(), Cpu.Registers[Op.Reg]));
    case 0x31: // xor
      return write(Op.Rm, Op.Rm == Op.Reg ? Value{0, {}} : Value{});
    case 0x89: // mov
      return write(Op.Rm, Cpu.Registers[Op.Reg]);
    case 0x8b: // mov
      return write(Op.Reg, operand());
    case 0x8d: // lea
      return write(Op.Reg, address());
    case 0xc7: // mov
      return write(Op.Rm, {Op.Immediate, {}});
    case 0xc2: // ret
    case 0xc3: // ret
    case 0xcc: // int3
    case 0xf4: // hlt
      return {Step::Stop};
    case 0xff: // jmp, or one that writes its operand
      return operationOf(Op) == 4 ? Step{Step::Jump, operand()}
                                  : write(Op.Rm, {});
    default:
      return forgetResult();
    }
  }

  Step forgetResult() {
    bool IsComparison = isCmp(Op) || (Op.Opcode | 1) == 0x85 ||
                        ((Op.Opcode & 0xfc) == 0x80 && operationOf(Op) == 7);
    if (IsComparison)
      return {};
    if (isArithmetic(Op) && (Op.Opcode & 4))
      return write(RAX, {});
    bool WritesReg = isArithmetic(Op) ? Op.Opcode & 2
                                      : Op.Opcode < 0x70 || Op.Opcode == 0x8a;
    return write(WritesReg ? Op.Reg : Op.Rm, {});
  }

  Step write(unsigned Register, Value Result) {
    if (Result.Number && !(Op.Rex & RexW))
      Result.Number = uint32_t(*Result.Number);
    if (Register != NoRegister)
      Cpu.Registers[Register] = Result;
    return {};
  }

  static Value sum(const Value &Left, const Value &Right, unsigned Shift = 0) {
    if (!Left.Number || !Right.Number)
      return {};
    return {*Left.Number + (*Right.Number << Shift), {}};
  }

  /// In an object, where a relocation in the instruction's last four bytes
  /// leads.
  std::optional<Value> relocated() const {
    if (!Memory.symbolAt(Cpu.Next - 4))
      return std::nullopt;
    Value Target = Memory.valueAt(Cpu.Next - 4);
    return Target.Number ? Value{*Target.Number + 4, {}} : Target;
  }

  Value branchTarget() const {
    return relocated().value_or(Value{Cpu.Next + Op.Immediate, {}});
  }

  Value address() const {
    if (Op.UsesSegment)
      return {};
    if (std::optional<Value> Target =
            Op.IsRipRelative ? relocated() : std::nullopt)
      return *Target;
    Value Address{Op.Displacement + (Op.IsRipRelative ? Cpu.Next : 0), {}};
    if (Op.Base != NoRegister)
      Address = sum(Address, Cpu.Registers[Op.Base]);
    if (Op.Index != NoRegister)
      Address = sum(Address, Cpu.Registers[Op.Index], Op.Scale);
    return Address;
  }

  Value operand() const {
    if (Op.Rm != NoRegister)
      return Cpu.Registers[Op.Rm];
    // An object has no GOT yet; the load will give the address itself.
    if (Op.IsRipRelative && relocated() &&
        isGotRelative(Memory.relocationAt(Cpu.Next - 4)->Type))
      return address();
    std::optional<uint64_t> Address = address().Number;
    return Address ? Memory.valueAt(*Address) : Value{};
  }

  const Instruction &Op;
  Processor &Cpu;
  const AddressSpace &Memory;
};

} // namespace

static Step executeX86(Processor &Cpu, const AddressSpace &Memory) {
  std::optional<Instruction> Op = decode(Memory.bytesFrom(Cpu.Next));
  if (!Op)
    return {Step::Undecodable};
  Cpu.Next += Op->Size;
  return Executor(*Op, Cpu, Memory).execute();
}

Machine describeX86() {
  return {
      executeX86, {RDI, RSI, RDX, RCX}, 1U << RBX | 1U << RBP | 0xf000U, R11};
}

} // namespace ompnames::object
