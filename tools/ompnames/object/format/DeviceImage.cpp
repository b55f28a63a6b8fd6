//===- DeviceImage.cpp - The code for one device --------------------------===//

#include "object/format/DeviceImage.h"
#include "object/format/Bitcode.h"
#include "object/format/ElfFile.h"
#include "ompnames/Devices.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::object {

const Symbol *DeviceImage::find(StringRef Name) const {
  auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Symbols[Found->second.front()];
}

static StringRef tripleOf(unsigned ElfMachine) {
  for (const DeviceFamily &Each : DeviceFamilies)
    if (Each.ElfMachine == ElfMachine)
      return Each.Triple;
  return "";
}

static std::string amdProcessorOf(const ElfFile &File) {
  // From code object version 4 on, the metadata has the name. It follows the
  // environment, which is empty up to Clang 22.
  if (const ElfFile::Section *Notes = File.findSection(ELF::SHT_NOTE))
    if (StringRef Rest =
            Notes->Contents.split("-amd-amdhsa-").second.split('-').second;
        !Rest.empty())
      return Rest.take_while([](char C) { return isAlnum(C) || C == '-'; })
          .str();
  // By number. The LLVM that we are built with may know fewer.
  constexpr StringLiteral Processors =
      "600 601 700 701 702 703 704 ? 801 802 803 810 900 902 904 906 908 909 "
      "90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a 940 "
      "1100 1013 1150 1103 1036 1101 1102 1200 1250 1151 941 942 ? 1201 950 "
      "1310 9-generic 10-1-generic 10-3-generic 11-generic 1152 ? 1154 1153 "
      "12-generic 1251 12-5-generic 1172 1170 1171 9-4-generic ? ? "
      "11-7-generic 13-generic";
  unsigned Number = ELF::EF_AMDGPU_MACH_AMDGCN_FIRST;
  for (StringRef Name : split(Processors, ' '))
    if (Number++ == (File.header().e_flags & ELF::EF_AMDGPU_MACH) &&
        Name != "?")
      return ("gfx" + Name).str();
  return "";
}

static std::string amdFeaturesOf(const ElfFile &File) {
  if (File.header().e_ident[ELF::EI_ABIVERSION] <
      ELF::ELFABIVERSION_AMDGPU_HSA_V4)
    return "";
  auto Spell = [&](StringRef Name, unsigned Off, unsigned On) {
    unsigned Setting = File.header().e_flags & On;
    return Setting == On || Setting == Off
               ? (":" + Name + (Setting == On ? "+" : "-")).str()
               : "";
  };
  return Spell("sramecc", ELF::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4,
               ELF::EF_AMDGPU_FEATURE_SRAMECC_ON_V4) +
         Spell("xnack", ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4,
               ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4);
}

static std::string archOf(const ElfFile &File) {
  if (File.machine() == ELF::EM_AMDGPU) {
    std::string Processor = amdProcessorOf(File);
    return Processor.empty() ? "" : Processor + amdFeaturesOf(File);
  }
  if (File.machine() != ELF::EM_CUDA)
    return "";
  // Version 8 of the cubin ABI moved the number up by a byte.
  unsigned Shift = File.header().e_ident[ELF::EI_ABIVERSION] >= 8 ? 8 : 0;
  return "sm_" + utostr(File.header().e_flags >> Shift & 0xff);
}

static void readElf(DeviceImage &Image, ReadGuard &Guard) {
  ElfFile File(Image.Bytes, Guard);
  Image.Device.Triple = tripleOf(File.machine()).str();
  if (Image.Device.Arch.empty())
    Image.Device.Arch = archOf(File);
  Image.IsStripped = File.isStripped();
  Image.Symbols = File.readSymbols(Guard);
  if (!File.hasMadeUpAddresses())
    return;
  for (Symbol &Each : Image.Symbols) {
    const ElfFile::Section &Home = File.sections()[Each.Section];
    Each.Address += Home.Header->sh_offset - Home.Address;
  }
}

static bool isPtx(StringRef Bytes) {
  StringRef Start = Bytes.take_front(4096);
  return Start.contains(".version ") && Start.contains(".target ");
}

static bool isPtxNameCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$';
}

// Compilers write one declaration to a line: directives, and then the name.
static void readPtx(DeviceImage &Image) {
  for (StringRef Line : split(Image.Bytes, '\n')) {
    Symbol Declared;
    bool IsDefinition = false;
    for (StringRef Word; Declared.Name.empty();) {
      std::tie(Word, Line) = getToken(Line);
      if (Word == ".target" && Image.Device.Arch.empty())
        Image.Device.Arch = Line.ltrim().take_while(isPtxNameCharacter).str();
      if (Word.empty() || Word == ".extern")
        break;
      Declared.IsFunction |= Word == ".entry";
      IsDefinition |= Word == ".entry" || Word == ".global" || Word == ".const";
      if (Word.front() != '.' && !isDigit(Word.front())) {
        Declared.Name = Word.take_while(isPtxNameCharacter);
        break;
      }
    }
    Declared.Link = Linkage::Strong;
    if (IsDefinition)
      Image.Symbols.push_back(Declared);
  }
}

DeviceImage readDeviceImage(const PackedCode &Piece, ReadGuard &Guard) {
  DeviceImage Image;
  static_cast<PackedCode &>(Image) = Piece;
  if (!Guard.charge(sizeof(DeviceImage) + Piece.Bytes.size()))
    return Image;

  if (ElfFile::isSupported(Piece.Bytes)) {
    Image.Format = ImageFormat::Elf;
    readElf(Image, Guard);
  } else if (isBitcode(Piece.Bytes)) {
    Image.Format = ImageFormat::Bitcode;
    BitcodeSummary Summary = readBitcode(Piece.Bytes, Guard);
    Image.Symbols = std::move(Summary.Symbols);
    Image.Device.Triple = Summary.Triple;
  } else if (isPtx(Piece.Bytes)) {
    Image.Format = ImageFormat::Ptx;
    readPtx(Image);
    Image.Device.Triple = tripleOf(ELF::EM_CUDA).str();
  }
  if (!Piece.Device.Triple.empty())
    Image.Device.Triple = Piece.Device.Triple;
  // The target goes into a line of output for every entry.
  if (Image.Device.Triple.size() + Image.Device.Arch.size() > 256)
    Guard.corrupt("a target's name is too long");

  for (const Symbol &Each : Image.Symbols)
    if (!Each.isDefined() && !Each.Name.empty())
      (Each.IsOptional ? Image.Optional : Image.Undefined).push_back(Each.Name);
  erase_if(Image.Symbols, [](const Symbol &Each) {
    return !Each.isDefined() || Each.Name.empty();
  });
  for (unsigned Index = 0; Index != Image.Symbols.size(); ++Index)
    Image.ByName[Image.Symbols[Index].Name].push_back(Index);
  return Image;
}

} // namespace ompnames::object
