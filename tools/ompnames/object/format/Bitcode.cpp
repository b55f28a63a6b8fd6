//===- Bitcode.cpp - Symbols and embedded data of LLVM bitcode ------------===//

#include "object/format/Bitcode.h"
#include "object/format/Containers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"

using namespace llvm;

namespace ompnames::object {

namespace {

/// The operands that the records of variables, functions and aliases share. The
/// fifth is a variable's initialiser, and says that a function has no body.
enum GlobalField {
  NameOffset,
  NameSize,
  Definition = 4,
  StoredLinkage,
  VariableVisibility = 8
};

class Summarizer {
public:
  Summarizer(StringRef Bytes, ReadGuard &Guard) : Cursor(Bytes), Guard(Guard) {
    Cursor.setBlockInfo(&Abbreviations);
  }

  BitcodeSummary read() {
    constexpr unsigned MagicBits = 32;
    Guard.take(Cursor.Read(MagicBits));
    // Archivers and sections may pad the file with less than a block.
    while (!Guard.failed() &&
           Cursor.canSkipToPos(Cursor.getCurrentByteNo() + 9) &&
           Guard.take(Cursor.ReadCode()) == bitc::ENTER_SUBBLOCK) {
      unsigned Id = Guard.take(Cursor.ReadSubBlockID());
      visitBlock(Id, Id == bitc::MODULE_BLOCK_ID ||
                         Id == bitc::STRTAB_BLOCK_ID ||
                         Id == bitc::IDENTIFICATION_BLOCK_ID);
    }
    if (!Names)
      Guard.corrupt("the bitcode has no string table");
    for (const auto &[Range, Each] : zip(NameRanges, Summary.Symbols))
      if (Guard.charge(Range.second))
        Each.Name =
            Guard.slice(*Names, Range.first, Range.second, "a symbol's name");
    return std::move(Summary);
  }

private:
  void visitBlock(unsigned Id, bool IsWanted) {
    if (Guard.failed())
      return;
    Guard.take(IsWanted ? Cursor.EnterSubBlock(Id) : Cursor.SkipBlock());
    while (IsWanted && Guard.charge(1)) {
      BitstreamEntry Next = Guard.take(Cursor.advance());
      if (Guard.failed() || Next.Kind == BitstreamEntry::EndBlock)
        return;
      if (Next.Kind == BitstreamEntry::Error)
        Guard.corrupt("the bitcode ends early");
      else if (Next.Kind == BitstreamEntry::Record)
        readRecord(Id, Next.ID);
      else if (Id == bitc::MODULE_BLOCK_ID &&
               Next.ID == bitc::BLOCKINFO_BLOCK_ID)
        readAbbreviations();
      else
        visitBlock(Next.ID, Id == bitc::MODULE_BLOCK_ID &&
                                Next.ID == bitc::CONSTANTS_BLOCK_ID);
    }
  }

  void readAbbreviations() {
    if (auto Read = Guard.take(Cursor.ReadBlockInfoBlock()))
      Abbreviations = std::move(*Read);
    else
      Guard.corrupt("a block of the bitcode is malformed");
  }

  void readRecord(unsigned Block, unsigned Abbreviation) {
    Fields.clear();
    StringRef Blob;
    unsigned RecordKind =
        Guard.take(Cursor.readRecord(Abbreviation, Fields, &Blob));
    if (!Guard.charge(Fields.size()))
      return;
    if (Block == bitc::MODULE_BLOCK_ID)
      takeModuleRecord(RecordKind);
    else if (Block == bitc::IDENTIFICATION_BLOCK_ID &&
             RecordKind == bitc::IDENTIFICATION_CODE_STRING)
      Summary.Producer = text();
    else if (Block == bitc::STRTAB_BLOCK_ID && !Names)
      Names = Blob;
    else if (Block == bitc::CONSTANTS_BLOCK_ID &&
             RecordKind == bitc::CST_CODE_STRING)
      if (std::string Text = text(); isOffloadBinary(Text))
        Summary.OffloadBinaries.push_back(std::move(Text));
  }

  std::string text() const { return {Fields.begin(), Fields.end()}; }
  uint64_t field(GlobalField Index) const {
    return Index < Fields.size() ? Fields[Index] : 0;
  }

  void takeModuleRecord(unsigned Kind) {
    if (Kind == bitc::MODULE_CODE_TRIPLE)
      Summary.Triple = text();
    else if (Kind == bitc::MODULE_CODE_ASM)
      Summary.Assembly += text();
    else if (Kind == bitc::MODULE_CODE_GLOBALVAR)
      addSymbol(/*IsDefined=*/field(Definition), /*IsFunction=*/false);
    else if (Kind == bitc::MODULE_CODE_FUNCTION)
      addSymbol(/*IsDefined=*/!field(Definition), /*IsFunction=*/true);
    else if (Kind == bitc::MODULE_CODE_ALIAS)
      addSymbol(/*IsDefined=*/true, /*IsFunction=*/false);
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

  void addSymbol(bool IsDefined, bool IsFunction) {
    if (!Guard.charge(sizeof(Symbol)))
      return;
    NameRanges.emplace_back(field(NameOffset), field(NameSize));
    Symbol &Added = Summary.Symbols.emplace_back();
    Added.Link =
        IsDefined ? decodeLinkage(field(StoredLinkage)) : Linkage::Undefined;
    Added.IsFunction = IsFunction;
    Added.IsHidden = !IsFunction && field(VariableVisibility) == 1;
    constexpr uint64_t ExternWeak = 7;
    Added.IsOptional = field(StoredLinkage) == ExternWeak;
  }

  BitstreamCursor Cursor;
  BitstreamBlockInfo Abbreviations;
  ReadGuard &Guard;
  SmallVector<uint64_t, 32> Fields;
  BitcodeSummary Summary;
  std::vector<std::pair<uint64_t, uint64_t>> NameRanges;
  std::optional<StringRef> Names;
};

} // namespace

bool isBitcode(StringRef Bytes) { return hasPrefix(Bytes, "BC\xc0\xde"); }

BitcodeSummary readBitcode(StringRef Bytes, ReadGuard &Guard) {
  return Summarizer(Bytes, Guard).read();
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
      StringRef Digits = Line.substr(1, 3).take_while(isDigit);
      bool IsOctal = Byte == '\\' && !Digits.getAsInteger(8, Byte);
      Bytes += char(Byte);
      Line = Line.substr(IsOctal ? 1 + Digits.size() : 1);
    }
  }
  return Bytes;
}

} // namespace ompnames::object
