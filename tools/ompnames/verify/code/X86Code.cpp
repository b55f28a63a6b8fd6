//===- X86Code.cpp - Describe a function of x86-64 code -------------------===//
//
// Two copies of `x *= FACTOR` must come out alike if only the registers differ,
// and different if the factor does:
//
//   imul $5, (%rsi), %eax        mov (%rdi), %ecx
//                                imul $5, %ecx, %ecx
//
// So each instruction is described four times: exactly, by the signs of flags
// that it shows, by its part in the flow, and as an operation without its
// registers. Fingerprint.h says how those are compared.
//
//===----------------------------------------------------------------------===//

#include "verify/code/CodeGraph.h"
#include <array>

using namespace llvm;
using namespace ompnames::object::x86;

namespace ompnames::verify {

namespace {

bool adjustsStack(const x86::Instruction &Op) {
  return Op.Map == 0 && Op.Rm == RSP;
}

/// The same for integer operators that could take each other's place in the
/// source. -ffast-math exchanges the others.
unsigned kindOf(const x86::Instruction &Op) {
  if (is(Op, Code::Paddq, Code::Pand, Code::Por, Code::Pxor, Code::Psubd,
         Code::Psubq, Code::Paddd))
    return unsigned(Code::Paddd);
  return isArithmetic(Op) && !isCmp(Op) ? Op.Opcode & 7 : unsigned(codeOf(Op));
}

/// Follows variables' addresses through registers, in the order of the code.
class AccessTracker {
public:
  void step(const x86::Instruction &Op, const std::optional<Referent> &To,
            bool IsUnoptimised, CodeNode &Node) {
    auto Note = [&](std::optional<uint64_t> Key, Access Done) {
      if (Key)
        Node.Accesses.emplace_back(*Key, Done);
    };
    std::optional<uint64_t> Place = To && To->Name.empty() ? To->Key
                                    : Held[Op.Base]        ? Held[Op.Base]
                                                           : Held[Op.Index];
    if (is(Op, Code::Ret)) {
      Note(Held[RAX], Access::Escapes);
    } else if (isCall(Op) || (To && Op.IsRelativeBranch)) {
      for (unsigned Register : {RCX, RDX, RSI, RDI, R8, R9})
        Note(std::exchange(Held[Register], std::nullopt), Access::Escapes);
    } else if (is(Op, Code::Lea) || (To && To->IsThroughGot)) {
      Held[Op.Reg] = Place;
    } else if (To && !Op.IsRipRelative && !hasMemoryOperand(Op)) {
      Note(Place, Access::Escapes);
    } else if (hasMemoryOperand(Op)) {
      Note(Place, writesMemoryOperand(Op) ? Access::Written : Access::Read);
      if (is(Op, Code::Store))
        Note(Held[Op.Reg], Access::Escapes);
      else if (is(Op, Code::Movsxd, Code::Load, Code::MovzxByte,
                  Code::MovzxWord, Code::MovsxByte, Code::MovsxWord))
        Held[Op.Reg].reset();
      // Unoptimised code computes an address anew for each use.
      if (IsUnoptimised)
        Held[Op.Base].reset();
    } else if (is(Op, Code::Store) || (is(Op, Code::AddTo) && Held[Op.Reg])) {
      Held[Op.Rm] = Held[Op.Reg];
    } else if (isCmov(Op) && Held[Op.Rm]) {
      Note(Held[Op.Rm], Access::Escapes);
    }
  }

private:
  /// By register; the last stands for none, and stays empty.
  std::array<std::optional<uint64_t>, NoRegister + 1> Held;
};

class FunctionDescriber {
public:
  explicit FunctionDescriber(CodeNode &Node) : Node(Node) {}

  void add(const x86::Instruction &Op, StringRef Bytes,
           const std::optional<Referent> &To) {
    addExactly(Op, Bytes, To);
    addSigns(Op);
    if (To && isMovabs(Op))
      Node.addSign("large code model");
    Accesses.step(Op, To, HasFrame && SpillsArguments, Node);
    Shape = hash_combine(Shape, kindOf(Op));
    HasLoop |= Op.IsRelativeBranch && !To && int64_t(Op.Immediate) < 0;
    if (isCall(Op))
      Node.addFlow('c');
    else if (Op.IsRelativeBranch)
      Node.addFlow(isJmp(Op) ? 'j' : 'b');
    else if (is(Op, Code::Ret))
      Node.addFlow('r');
    else
      addOperation(Op, To && !Op.IsRipRelative);
  }

  void finish() {
    if (HasLoop)
      Node.addFlow(Shape);
  }

private:
  void addExactly(const x86::Instruction &Op, StringRef Bytes,
                  const std::optional<Referent> &To) {
    if (!To)
      return Node.add(Bytes);
    // A tail call is short or long according to the distance. The low four bits
    // of a conditional jump are its condition.
    if (Op.IsRelativeBranch)
      Node.add(is(Op, Code::Call) ? 0 : isJmp(Op) ? 1 : 2 + Op.Opcode % 16);
    else
      Node.add(Bytes.take_front(Op.IsRipRelative ? Op.DisplacementAt : Op.Size),
               Op.Immediate);
    Node.addReference(*To);
  }

  bool isOnStack(const x86::Instruction &Op) const {
    return Op.Base == RSP || adjustsStack(Op) || (HasFrame && Op.Base == RBP);
  }

  void addSigns(const x86::Instruction &Op) {
    bool IsStore = is(Op, Code::Store);
    if (IsStore && Op.Reg == RSP && Op.Rm == RBP) {
      HasFrame = true;
      Node.addSign("frame pointer");
    }
    if (IsStore && Op.Reg == RDI && isOnStack(Op) && !HasOperated) {
      SpillsArguments = true;
      Node.addSign("spills its arguments");
    }
    if (is(Op, Code::Ret) && HasClearedScratch)
      Node.addSign("clears its registers");
    HasClearedScratch = Op.Reg == Op.Rm && Op.Reg != RAX &&
                        (is(Op, Code::XorTo, Code::Kxor, Code::Xorps));
    if (is(Op, Code::Endbr))
      Node.addSign("endbr");
    if (is(Op, Code::Ud2, Code::Ud1))
      Node.addSign("traps");
    if (is(Op, Code::Sqrtps, Code::Divps))
      Node.addSign("exact division");
    if (Op.IsVector)
      Node.addSign("AVX");
    if (Op.Map > 1 ||
        (Op.Repeat && is(Op, Code::Popcnt, Code::Tzcnt, Code::Lzcnt)))
      Node.addSign("after SSE2");
    if (isPacked(Op))
      Node.addSign("vectorised");
  }

  void addOperation(const x86::Instruction &Op, bool HoldsAddress) {
    if (isPushOrPop(Op) || adjustsStack(Op) ||
        is(Op, Code::Nop, Code::Endbr, Code::LongNop) || HoldsAddress)
      return;
    bool IsPlace = isOnStack(Op) || Op.IsRipRelative;
    uint64_t Displacement = IsPlace ? 0 : Op.Displacement;
    if ((is(Op, Code::Lea) && IsPlace) || (isMove(Op) && !Displacement))
      return;
    // -ftrivial-auto-var-init adds these.
    if (isOnStack(Op) && is(Op, Code::SetByte, Code::Set) &&
        (!Op.Immediate || (Op.Immediate & 0xff) == 0xaa))
      return;
    HasOperated = true;
    // An operand in memory may or may not be loaded by a move of its own.
    if (Displacement)
      Node.addOperation(Displacement);
    if (isMove(Op))
      return;
    // The other direction, or the shorter form for RAX, is the same operation.
    unsigned Opcode = isArithmetic(Op) ? Op.Opcode & ~6U : Op.Opcode;
    if (setsRegister(Op))
      Opcode = uint8_t(Code::Set);
    // -funsigned-char exchanges the two ways to widen a byte.
    if (is(Op, Code::MovsxByte))
      Opcode = uint8_t(Code::MovzxByte);
    Node.addOperation(Op.Map, Opcode, isGroup(Op) ? operationOf(Op) : 0,
                      Op.Repeat, Op.Rex & RexW, Op.Immediate,
                      is(Op, Code::Lea) ? Op.Scale : 0);
  }

  CodeNode &Node;
  AccessTracker Accesses;
  hash_code Shape = hash_code(0);
  bool HasLoop = false;
  bool HasFrame = false;
  bool HasOperated = false;
  bool HasClearedScratch = false;
  bool SpillsArguments = false;
};

} // namespace

bool addX86Function(CodeNode &Node, uint64_t Start, StringRef Bytes,
                    ReferenceFinder Find) {
  FunctionDescriber Describer(Node);
  for (size_t Offset = 0; Offset != Bytes.size();) {
    std::optional<x86::Instruction> Op = x86::decode(Bytes.substr(Offset));
    if (!Op)
      return false;
    Describer.add(*Op, Bytes.substr(Offset, Op->Size),
                  Find(*Op, Start + Offset));
    Offset += Op->Size;
  }
  Describer.finish();
  return true;
}

} // namespace ompnames::verify
