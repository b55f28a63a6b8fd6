//===- X86Decoder.cpp - The fields of an x86-64 instruction ---------------===//

#include "object/startup/X86Decoder.h"
#include "object/format/ReadGuard.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace ompnames::object::x86 {

namespace {

// What follows each opcode, sixteen to a row:
//   .  nothing        b  imm8            z  imm16 or imm32
//   m  ModRM          B  ModRM, imm8     Z  ModRM, imm16 or imm32
//   w  imm16          d  rel32           q  an 8-byte address
//   v  imm16, imm32 or imm64             !  invalid, or not for user code
constexpr StringLiteral OneByteForms = "mmmmbz!!mmmmbz!!"
                                       "mmmmbz!!mmmmbz!!"
                                       "mmmmbz!!mmmmbz!!"
                                       "mmmmbz!!mmmmbz!!"
                                       "!!!!!!!!!!!!!!!!"
                                       "................"
                                       "!!!m!!!!zZbB!!!!"
                                       "bbbbbbbbbbbbbbbb"
                                       "BZ!Bmmmmmmmmmmmm"
                                       "..........!....."
                                       "qqqq....bz......"
                                       "bbbbbbbbvvvvvvvv"
                                       "BBw.!!BZ!.!!.b!!"
                                       "mmmm!!!.mmmmmmmm"
                                       "bbbb!!!!dd!b!!!!"
                                       "!!!!..mm..!!..mm";
constexpr StringLiteral TwoByteForms = "mm!!!.!!!!!.!m!!"
                                       "mmmmmmmmmmmmmmmm"
                                       "!!!!!!!!mmmmmmmm"
                                       "!.!.!!!!!!!!!!!!"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "BBBBmmm.mmmmmmmm"
                                       "dddddddddddddddd"
                                       "mmmmmmmmmmmmmmmm"
                                       "!!.mBm!!!!!mBmmm"
                                       "mmmmmmmmmmBmmmmm"
                                       "mmBmBBBm........"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm";
static_assert(OneByteForms.size() == 256 && TwoByteForms.size() == 256);

class Decoder {
public:
  explicit Decoder(StringRef Bytes) : Bytes(Bytes.take_front(15)) {}

  std::optional<Instruction> decode() {
    readOpcode();
    char Form = Op.Map == 0   ? OneByteForms[Op.Opcode]
                : Op.Map == 1 ? TwoByteForms[Op.Opcode]
                : Op.Map == 3 ? 'B'
                              : 'm';
    if (StringRef("mBZ").contains(Form))
      readOperands();
    // Of the groups F6 and F7, only `test` has an immediate.
    if (Op.Map == 0 && (Op.Opcode | 1) == 0xf7 && (Op.Reg & 7) < 2)
      Form = Op.Opcode == 0xf6 ? 'B' : 'Z';
    // vmread, or AMD's extrq and insertq, which have two immediates.
    if (Op.Map == 1 && Op.Opcode == 0x78 && !Op.IsVector)
      Form = '!';
    Op.IsRelativeBranch =
        Form == 'd' ||
        (Op.Map == 0 && (Op.Opcode == 0xeb || (Op.Opcode & 0xf0) == 0x70));
    Op.Immediate = number(immediateSize(Form));
    if (Form == '!' || Op.Size > Bytes.size())
      return std::nullopt;
    return Op;
  }

private:
  unsigned byte() { return numberAt<uint8_t>(Bytes, Op.Size++); }

  uint64_t number(unsigned Size) {
    uint64_t Number = 0;
    for (unsigned Place = 0; Place != Size; ++Place)
      Number |= uint64_t(byte()) << (8 * Place);
    return Size ? SignExtend64(Number, 8 * Size) : 0;
  }

  unsigned extension(RexBit Bit) const { return Op.Rex & Bit ? 8 : 0; }

  void readOpcode() {
    unsigned Byte = byte();
    for (; StringRef("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3")
               .contains(char(Byte));
         Byte = byte()) {
      Op.Is16Bit |= Byte == 0x66;
      if ((Byte | 1) == 0xf3)
        Op.Repeat = Byte;
      HasShortAddress |= Byte == 0x67;
      Op.UsesSegment |= Byte == 0x64 || Byte == 0x65;
    }
    if ((Byte & 0xf0) == 0x40) {
      Op.Rex = Byte;
      Byte = byte();
    }
    if (Byte == 0xc5 || Byte == 0xc4 || Byte == 0x62) {
      // VEX with one or two more bytes, and EVEX with three.
      unsigned First = byte();
      Op.IsVector = true;
      Op.Map = Byte == 0xc5 ? 1 : First & 7;
      unsigned Implied = (Byte == 0xc5 ? First : byte()) & 3;
      Op.Is16Bit |= Implied == 1;
      Op.Repeat = Implied == 2 ? 0xf3 : Implied == 3 ? 0xf2 : 0;
      Op.Size += Byte == 0x62;
      Byte = byte();
    } else if (Byte == 0x0f) {
      Byte = byte();
      Op.Map = Byte == 0x38 ? 2 : Byte == 0x3a ? 3 : 1;
      if (Op.Map != 1)
        Byte = byte();
    }
    Op.Opcode = Byte;
  }

  void readOperands() {
    unsigned ModRm = byte();
    unsigned Mode = ModRm >> 6;
    unsigned Low = ModRm & 7;
    Op.Reg = (ModRm >> 3 & 7) | extension(RexR);
    if (Mode == 3) {
      Op.Rm = Low | extension(RexB);
      return;
    }
    Op.IsRipRelative = Mode == 0 && Low == RBP;
    if (Low == RSP) {
      unsigned Sib = byte();
      unsigned Index = (Sib >> 3 & 7) | extension(RexX);
      Op.Index = Index == RSP ? NoRegister : Index;
      Op.Scale = Sib >> 6;
      Low = Sib & 7;
    }
    bool HasBase = Mode != 0 || Low != RBP;
    if (HasBase)
      Op.Base = Low | extension(RexB);
    Op.DisplacementAt = Op.Size;
    Op.Displacement = number(Mode == 1 ? 1 : Mode == 2 || !HasBase ? 4 : 0);
  }

  unsigned immediateSize(char Form) const {
    bool IsWide = Op.Rex & RexW;
    unsigned Operand = Op.Is16Bit && !IsWide ? 2 : 4;
    if (Form == 'b' || Form == 'B')
      return 1;
    if (Form == 'w')
      return 2;
    if (Form == 'd')
      return 4;
    if (Form == 'q')
      return HasShortAddress ? 4 : 8;
    if (Form == 'v' && IsWide)
      return 8;
    return StringRef("zZv").contains(Form) ? Operand : 0;
  }

  StringRef Bytes;
  Instruction Op;
  bool HasShortAddress = false;
};

} // namespace

std::optional<Instruction> decode(StringRef Bytes) {
  return Decoder(Bytes).decode();
}

} // namespace ompnames::object::x86
