//===- X86Code.cpp - Describe a function of x86-64 code -------------------===//

#include "verify/code/X86Code.h"
#include <array>

using namespace llvm;
using namespace ompnames::object::x86;

namespace ompnames::verify {

namespace {

bool isOneOf(const x86::Instruction &Op, unsigned Map, StringRef Opcodes) {
  return Op.Map == Map && Opcodes.contains(char(Op.Opcode));
}

bool hasMemoryOperand(const x86::Instruction &Op) {
  return Op.Reg != NoRegister && Op.Rm == NoRegister;
}
bool adjustsStack(const x86::Instruction &Op) {
  return Op.Map == 0 && Op.Rm == RSP;
}
bool isLea(const x86::Instruction &Op) { return isOneOf(Op, 0, "\x8d"); }
bool isArithmetic(const x86::Instruction &Op) {
  return Op.Map == 0 && Op.Opcode < 0x40;
}

bool isCall(const x86::Instruction &Op) {
  return isOneOf(Op, 0, "\xe8") ||
         (isOneOf(Op, 0, "\xff") && (Op.Reg & 7) == 2);
}

bool isMove(const x86::Instruction &Op) {
  return isOneOf(Op, 0, "\x88\x89\x8a\x8b") ||
         isOneOf(Op, 1, "\x10\x11\x28\x29\x6e\x6f\x7e\x7f\xd6");
}

/// Its opcode is extended by the field that otherwise names a register.
bool isGroup(const x86::Instruction &Op) {
  return isOneOf(Op, 0, "\x80\x81\x83\xc0\xc1\xd0\xd1\xd2\xd3\xf6\xf7\xfe\xff");
}

bool writesMemoryOperand(const x86::Instruction &Op) {
  unsigned Extension = Op.Reg & 7;
  if (isArithmetic(Op))
    return !(Op.Opcode & 2) && Op.Opcode < 0x38;
  if (isOneOf(Op, 0, "\x80\x81\x83"))
    return Extension != 7;
  if (isOneOf(Op, 0, "\xf6\xf7\xfe\xff"))
    return Extension / 2 == (Op.Opcode < 0xf8 ? 1 : 0);
  return isOneOf(Op, 0, "\x86\x87\x88\x89\xc0\xc1\xc6\xc7\xd0\xd1\xd2\xd3") ||
         isOneOf(Op, 1, "\x11\x13\x17\x29\x2b\x7f\xb0\xb1\xc0\xc1\xd6\xe7") ||
         (isOneOf(Op, 1, "\x7e") && Op.Is16Bit);
}

/// The same for integer operators that could take each other's place in the
/// source. -ffast-math exchanges the others.
unsigned kindOf(const x86::Instruction &Op) {
  if (isOneOf(Op, 1, "\xd4\xdb\xeb\xef\xfa\xfb\xfe"))
    return 0x1fe;
  return isArithmetic(Op) && Op.Opcode < 0x38 ? Op.Opcode & 7
                                              : Op.Map << 8 | Op.Opcode;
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
    if (isOneOf(Op, 0, "\xc3")) {
      Note(Held[RAX], Access::Escapes);
    } else if (isCall(Op) || (To && Op.IsRelativeBranch)) {
      for (unsigned Register : {RCX, RDX, RSI, RDI, R8, R9})
        Note(std::exchange(Held[Register], std::nullopt), Access::Escapes);
    } else if (isLea(Op) || (To && To->IsThroughGot)) {
      Held[Op.Reg] = Place;
    } else if (To && !Op.IsRipRelative && !hasMemoryOperand(Op)) {
      Note(Place, Access::Escapes);
    } else if (hasMemoryOperand(Op)) {
      Note(Place, writesMemoryOperand(Op) ? Access::Written : Access::Read);
      if (isOneOf(Op, 0, "\x89"))
        Note(Held[Op.Reg], Access::Escapes);
      else if (isOneOf(Op, 0, "\x63\x8b") || isOneOf(Op, 1, "\xb6\xb7\xbe\xbf"))
        Held[Op.Reg].reset();
      // Unoptimised code computes an address anew for each use.
      if (IsUnoptimised)
        Held[Op.Base].reset();

    } else if (isOneOf(Op, 0, "\x89") ||
               (isOneOf(Op, 0, "\x01") && Held[Op.Reg])) {
      Held[Op.Rm] = Held[Op.Reg];
    } else if (Op.Map == 1 && (Op.Opcode & 0xf0) == 0x40 && Held[Op.Rm]) {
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
    if (To && Op.Map == 0 && (Op.Opcode & 0xf8) == 0xb8 && (Op.Rex & RexW))
      Node.addSign("large code model");
    Accesses.step(Op, To, HasFrame && SpillsArguments, Node);
    Shape = hash_combine(Shape, kindOf(Op));
    HasLoop |= Op.IsRelativeBranch && !To && int64_t(Op.Immediate) < 0;
    if (isCall(Op))
      Node.addFlow('c');
    else if (Op.IsRelativeBranch)
      Node.addFlow(isOneOf(Op, 0, "\xe9\xeb") ? 'j' : 'b');
    else if (isOneOf(Op, 0, "\xc3"))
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
    // A tail call is short or long according to the distance.
    if (Op.IsRelativeBranch)
      Node.add(Op.Opcode == 0xe8  ? 0
               : Op.Opcode > 0xe8 ? 1
                                  : 2 + Op.Opcode % 16);
    else
      Node.add(Bytes.take_front(Op.IsRipRelative ? Op.DisplacementAt : Op.Size),
               Op.Immediate);
    Node.addReference(*To);
  }

  bool isOnStack(const x86::Instruction &Op) const {
    return Op.Base == RSP || adjustsStack(Op) || (HasFrame && Op.Base == RBP);
  }

  void addSigns(const x86::Instruction &Op) {
    bool IsStore = isOneOf(Op, 0, "\x89");
    if (IsStore && Op.Reg == RSP && Op.Rm == RBP) {
      HasFrame = true;
      Node.addSign("frame pointer");
    }
    if (IsStore && Op.Reg == RDI && isOnStack(Op) && !HasOperated) {
      SpillsArguments = true;
      Node.addSign("spills its arguments");
    }
    if (isOneOf(Op, 0, "\xc3") && HasClearedScratch)
      Node.addSign("clears its registers");
    HasClearedScratch = Op.Reg == Op.Rm && Op.Reg != RAX &&
                        (isOneOf(Op, 0, "\x31") || isOneOf(Op, 1, "\x47\x57"));
    if (isOneOf(Op, 1, "\x1e"))
      Node.addSign("endbr");
    if (isOneOf(Op, 1, "\x0b\xb9"))
      Node.addSign("traps");
    if (isOneOf(Op, 1, "\x51\x5e"))
      Node.addSign("exact division");
    if (Op.IsVector)
      Node.addSign("AVX");
    if (Op.Map > 1 || (Op.Repeat && isOneOf(Op, 1, "\xb8\xbc\xbd")))
      Node.addSign("after SSE2");
    bool IsPacked =
        Op.Map == 1 && !Op.Repeat && !isMove(Op) &&
        (isOneOf(Op, 1, "\x14\x15\x16\xc6") ||
         (Op.Opcode >= 0x58 && Op.Opcode < 0x77) || Op.Opcode >= 0xd0);
    if (IsPacked)
      Node.addSign("vectorised");
  }

  void addOperation(const x86::Instruction &Op, bool HoldsAddress) {
    bool IsPushOrPop = Op.Map == 0 && (Op.Opcode & 0xf0) == 0x50;
    if (IsPushOrPop || adjustsStack(Op) || isOneOf(Op, 0, "\x90") ||
        isOneOf(Op, 1, "\x1e\x1f") || HoldsAddress)
      return;
    bool IsPlace = isOnStack(Op) || Op.IsRipRelative;
    uint64_t Displacement = IsPlace ? 0 : Op.Displacement;
    if ((isLea(Op) && IsPlace) || (isMove(Op) && !Displacement))
      return;
    // -ftrivial-auto-var-init adds these.
    if (isOnStack(Op) && isOneOf(Op, 0, "\xc6\xc7") &&
        (!Op.Immediate || (Op.Immediate & 0xff) == 0xaa))
      return;
    HasOperated = true;
    // An operand in memory may or may not be loaded by a move of its own.
    if (Displacement)
      Node.addOperation(Displacement);
    if (isMove(Op))
      return;
    // The other direction, or the shorter form for RAX, is the same operation.
    unsigned Opcode = isArithmetic(Op) ? Op.Opcode & 0x39 : Op.Opcode;
    if (Op.Map == 0 && (Op.Opcode & 0xf0) == 0xb0)
      Opcode = 0xc7;
    // -funsigned-char exchanges the two ways to widen a byte.
    if (isOneOf(Op, 1, "\xbe"))
      Opcode = 0xb6;
    Node.addOperation(Op.Map, Opcode, isGroup(Op) ? Op.Reg & 7 : 0, Op.Repeat,
                      Op.Rex & RexW, Op.Immediate, isLea(Op) ? Op.Scale : 0);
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

std::optional<uint64_t> relativeTarget(const x86::Instruction &Op,
                                       uint64_t Address) {
  if (!Op.IsRelativeBranch && !Op.IsRipRelative)
    return std::nullopt;
  return Address + Op.Size +
         (Op.IsRelativeBranch ? Op.Immediate : Op.Displacement);
}

bool addX86Function(CodeNode &Node, uint64_t Start, StringRef Code,
                    ReferenceFinder Find) {
  FunctionDescriber Describer(Node);
  for (size_t Offset = 0; Offset != Code.size();) {
    std::optional<x86::Instruction> Op = x86::decode(Code.substr(Offset));
    if (!Op)
      return false;
    Describer.add(*Op, Code.substr(Offset, Op->Size),
                  Find(*Op, Start + Offset));
    Offset += Op->Size;
  }
  Describer.finish();
  return true;
}

} // namespace ompnames::verify
