//===- Bitcode.cpp - Symbols and embedded data of LLVM bitcode ------------===//

#include "read/Bitcode.h"
#include "ompnames/Compat.h"
#include "read/Containers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include <optional>

using namespace llvm;

namespace ompnames::inspect {

namespace {

class BitReader {
public:
  BitReader(StringRef Bytes, Guard &Limits) : Bytes(Bytes), Limits(Limits) {}

  uint64_t bitsLeft() const { return Bytes.size() * 8 - Position; }

  uint64_t fixed(unsigned Width) {
    if (Width > bitsLeft())
      Limits.corrupt("the bitcode ends early");
    if (Limits.failed())
      return 0;
    uint64_t Window = 0;
    for (uint64_t Byte = 0; Byte * 8 < Position % 8 + Width; ++Byte)
      Window |= uint64_t(uint8_t(Bytes[Position / 8 + Byte])) << (8 * Byte);
    Window >>= Position % 8;
    Position += Width;
    return Window & ((uint64_t(1) << Width) - 1);
  }

  uint64_t variable(unsigned Width) {
    uint64_t More = uint64_t(1) << (Width - 1);
    uint64_t Number = 0;
    for (unsigned Shift = 0; Shift < 64; Shift += Width - 1) {
      uint64_t Chunk = fixed(Width);
      Number |= (Chunk & (More - 1)) << Shift;
      if (!(Chunk & More))
        return Number;
    }
    Limits.corrupt("a number in the bitcode is too large");
    return 0;
  }

  void alignToWord() { fixed(-Position % 32); }

  /// Must follow alignToWord().
  StringRef bytes(uint64_t Size) {
    StringRef Taken = Limits.slice(Bytes, Position / 8, Size, "bitcode");
    Position += Taken.size() * 8;
    return Taken;
  }

private:
  StringRef Bytes;
  Guard &Limits;
  uint64_t Position = 0;
};

struct Operand {
  enum Encoding { Literal, Fixed, Variable, Array, Char6, Blob };
  uint64_t Kind;
  uint64_t Data;
};
using Abbreviation = std::vector<Operand>;

struct Record {
  /// The code, then the first operands.
  SmallVector<uint64_t, 8> Fields;
  /// Every operand as a byte.
  std::string Text;
  StringRef Blob;

  void add(uint64_t Field) {
    if (!Fields.empty())
      Text += char(Field);
    if (Fields.size() < 8)
      Fields.push_back(Field);
  }
  uint64_t operator[](size_t Index) const {
    return Index < Fields.size() ? Fields[Index] : 0;
  }
};

class Summarizer {
public:
  explicit Summarizer(Guard &Limits) : Limits(Limits) {}

  BitcodeSummary read(StringRef Bytes) {
    BitReader Bits(Bytes.drop_front(4), Limits);
    // Archivers and sections may pad the file with less than a block.
    while (Bits.bitsLeft() > 64 && Bits.fixed(2) == bitc::ENTER_SUBBLOCK)
      enterBlock(Bits, std::nullopt);
    if (!Names)
      Limits.corrupt("the bitcode has no string table");
    for (size_t Index = 0; Index != NameRanges.size(); ++Index) {
      auto [Offset, Size] = NameRanges[Index];
      if (Limits.charge(Size))
        Summary.Symbols[Index].Name =
            Limits.slice(*Names, Offset, Size, "a symbol's name");
    }
    return std::move(Summary);
  }

private:
  void enterBlock(BitReader &Bits, std::optional<uint64_t> Parent) {
    uint64_t Id = Bits.variable(8);
    uint64_t Width = Bits.variable(4);
    Bits.alignToWord();
    StringRef Body = Bits.bytes(Bits.fixed(32) * 4);
    bool IsWanted =
        !Parent ? Id == bitc::MODULE_BLOCK_ID || Id == bitc::STRTAB_BLOCK_ID
                : Parent == bitc::MODULE_BLOCK_ID &&
                      (Id == bitc::BLOCKINFO_BLOCK_ID ||
                       Id == bitc::CONSTANTS_BLOCK_ID);
    if (Width < 2 || Width > 32)
      Limits.corrupt("a block of the bitcode is malformed");
    else if (IsWanted)
      readBlock(BitReader(Body, Limits), Id, Width);
  }

  void readBlock(BitReader Bits, uint64_t Id, unsigned Width) {
    // The block's abbreviations are numbered after those from BLOCKINFO.
    size_t Inherited = Id == bitc::CONSTANTS_BLOCK_ID ? ForConstants.size() : 0;
    std::vector<Abbreviation> Own;
    while (uint64_t Tag = Bits.fixed(Width)) {
      uint64_t Index = Tag - bitc::FIRST_APPLICATION_ABBREV;
      if (Tag == bitc::ENTER_SUBBLOCK)
        enterBlock(Bits, Id);
      else if (Tag == bitc::DEFINE_ABBREV && Id == bitc::BLOCKINFO_BLOCK_ID &&
               DescribedBlock == bitc::CONSTANTS_BLOCK_ID)
        ForConstants.push_back(readAbbreviation(Bits));
      else if (Tag == bitc::DEFINE_ABBREV)
        Own.push_back(readAbbreviation(Bits));
      else if (Tag == bitc::UNABBREV_RECORD)
        take(Id, readPlainRecord(Bits));
      else if (Index < Inherited)
        take(Id, readRecord(Bits, ForConstants[Index]));
      else if (Index - Inherited < Own.size())
        take(Id, readRecord(Bits, Own[Index - Inherited]));
      else
        Limits.corrupt("a record of the bitcode is malformed");
    }
  }

  Abbreviation readAbbreviation(BitReader &Bits) {
    Abbreviation Operands;
    for (uint64_t Count = Bits.variable(5);
         Count && Limits.charge(sizeof(Operand)); --Count) {
      if (Bits.fixed(1)) {
        Operands.push_back({Operand::Literal, Bits.variable(8)});
        continue;
      }
      Operand Next{Bits.fixed(3), 0};
      if (Next.Kind == Operand::Fixed || Next.Kind == Operand::Variable)
        Next.Data = Bits.variable(5);
      if (Next.Data > 32)
        Limits.corrupt("a field of the bitcode is too wide");
      Operands.push_back(Next);
    }
    return Operands;
  }

  Record readPlainRecord(BitReader &Bits) {
    Record Read;
    Read.add(Bits.variable(6));
    for (uint64_t Count = Bits.variable(6); Count && Limits.charge(1); --Count)
      Read.add(Bits.variable(6));
    return Read;
  }

  static uint64_t readScalar(BitReader &Bits, Operand Form) {
    if (Form.Kind == Operand::Char6)
      return "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
          [Bits.fixed(6)];
    if (Form.Kind == Operand::Literal || Form.Data == 0)
      return Form.Data;
    return Form.Kind == Operand::Fixed ? Bits.fixed(Form.Data)
                                       : Bits.variable(Form.Data);
  }

  Record readRecord(BitReader &Bits, ArrayRef<Operand> Form) {
    Record Read;
    for (; !Form.empty() && Limits.charge(1); Form = Form.drop_front()) {
      if (Form[0].Kind == Operand::Blob) {
        uint64_t Size = Bits.variable(6);
        Bits.alignToWord();
        Read.Blob = Bits.bytes(Size);
        Bits.alignToWord();
      } else if (Form[0].Kind == Operand::Array && Form.size() > 1) {
        Form = Form.drop_front();
        uint64_t Count = Bits.variable(6);
        if (Count > Bits.bitsLeft())
          Limits.corrupt("an array is longer than the bitcode");
        for (; Count && Limits.charge(1); --Count)
          Read.add(readScalar(Bits, Form[0]));
      } else {
        Read.add(readScalar(Bits, Form[0]));
      }
    }
    return Read;
  }

  void take(uint64_t Block, Record Read) {
    if (Block == bitc::BLOCKINFO_BLOCK_ID &&
        Read[0] == bitc::BLOCKINFO_CODE_SETBID)
      DescribedBlock = Read[1];
    else if (Block == bitc::STRTAB_BLOCK_ID && !Names)
      Names = Read.Blob;
    else if (Block == bitc::CONSTANTS_BLOCK_ID &&
             Read[0] == bitc::CST_CODE_STRING && isOffloadBinary(Read.Text))
      Summary.OffloadBinaries.push_back(std::move(Read.Text));
    else if (Block == bitc::MODULE_BLOCK_ID)
      takeModuleRecord(Read);
  }

  void takeModuleRecord(const Record &Read) {
    switch (Read[0]) {
    case bitc::MODULE_CODE_TRIPLE:
      Summary.Triple = Read.Text;
      return;
    case bitc::MODULE_CODE_ASM:
      Summary.Assembly += Read.Text;
      return;
    case bitc::MODULE_CODE_GLOBALVAR: // name, size, type, flags, initializer
      return addSymbol(Read, /*IsDefined=*/Read[5], /*IsFunction=*/false);
    case bitc::MODULE_CODE_FUNCTION: // name, size, type, convention, isproto
      return addSymbol(Read, /*IsDefined=*/!Read[5], /*IsFunction=*/true);
    case bitc::MODULE_CODE_ALIAS:
      return addSymbol(Read, /*IsDefined=*/true, /*IsFunction=*/false);
    default:
      return;
    }
  }

  static Linkage decodeLinkage(uint64_t Stored) {
    switch (Stored) {
    case 0: // external
      return Linkage::Strong;
    case 3: // internal
    case 9: // private
      return Linkage::Local;
    case 12: // available_externally
      return Linkage::Undefined;
    case 17: // weak_odr
    case 19: // linkonce_odr
      return Linkage::Shared;
    default:
      return Linkage::Weak;
    }
  }

  void addSymbol(const Record &Read, bool IsDefined, bool IsFunction) {
    if (!Limits.charge(sizeof(Symbol)))
      return;
    NameRanges.emplace_back(Read[1], Read[2]);
    Symbol &Added = Summary.Symbols.emplace_back();
    Added.Link = IsDefined ? decodeLinkage(Read[6]) : Linkage::Undefined;
    Added.IsFunction = IsFunction;
  }

  Guard &Limits;
  BitcodeSummary Summary;
  std::vector<std::pair<uint64_t, uint64_t>> NameRanges;
  std::optional<StringRef> Names;
  uint64_t DescribedBlock = 0;
  std::vector<Abbreviation> ForConstants;
};

} // namespace

bool isBitcode(StringRef Bytes) { return hasPrefix(Bytes, "BC\xc0\xde"); }

BitcodeSummary readBitcode(StringRef Bytes, Guard &Limits) {
  return Summarizer(Limits).read(Bytes);
}

std::string assembleSection(StringRef Assembly, StringRef Name) {
  std::string Bytes;
  bool IsInside = false;
  for (StringRef Line : split(Assembly, '\n')) {
    Line = Line.trim();
    if (Line.consume_front(".pushsection") || Line == ".popsection")
      IsInside = Line.split(',').first.trim(" \t\"") == Name;
    if (!IsInside || !Line.consume_front(".ascii"))
      continue;
    for (Line = Line.ltrim().substr(1); Line.size() > 1;) {
      uint8_t Byte = Line[0];
      bool IsOctal = Byte == '\\' && !Line.substr(1, 3).getAsInteger(8, Byte);
      Bytes += char(Byte);
      Line = Line.substr(IsOctal ? 4 : 1);
    }
  }
  return Bytes;
}

} // namespace ompnames::inspect
