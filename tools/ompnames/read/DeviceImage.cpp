//===- DeviceImage.cpp - The code for one device --------------------------===//

#include "read/DeviceImage.h"
#include "read/Bitcode.h"
#include "read/ElfFile.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::inspect {

const Symbol *DeviceImage::find(StringRef Name) const {
  auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Symbols[Found->second.front()];
}

std::string DeviceImage::target() const {
  return Arch.empty() ? Triple : Triple + ":" + Arch;
}

static StringRef tripleOf(const ElfFile &File) {
  switch (File.header().e_machine) {
  case ELF::EM_X86_64:
    return "x86_64-pc-linux-gnu";
  case ELF::EM_AARCH64:
    return "aarch64-unknown-linux-gnu";
  case ELF::EM_PPC64:
    return "powerpc64le-ibm-linux-gnu";
  case ELF::EM_CUDA:
    return "nvptx64-nvidia-cuda";
  case ELF::EM_AMDGPU:
    return "amdgcn-amd-amdhsa";
  default:
    return "unknown";
  }
}

static std::string amdArchOf(const ElfFile &File) {
  // From code object version 4 on, the metadata has the name.
  constexpr StringLiteral Prefix = "amdgcn-amd-amdhsa--";
  if (const ElfFile::Section *Notes = File.findSection(ELF::SHT_NOTE))
    if (StringRef Rest = Notes->Contents.split(Prefix).second; !Rest.empty())
      return Rest.take_while([](char C) { return isAlnum(C) || C == '-'; })
          .str();
  switch (File.header().e_flags & ELF::EF_AMDGPU_MACH) {
  case ELF::EF_AMDGPU_MACH_AMDGCN_GFX803:
    return "gfx803";
  case ELF::EF_AMDGPU_MACH_AMDGCN_GFX900:
    return "gfx900";
  case ELF::EF_AMDGPU_MACH_AMDGCN_GFX906:
    return "gfx906";
  case ELF::EF_AMDGPU_MACH_AMDGCN_GFX908:
    return "gfx908";
  case ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A:
    return "gfx90a";
  default:
    return "";
  }
}

static std::string archOf(const ElfFile &File) {
  if (File.header().e_machine == ELF::EM_AMDGPU)
    return amdArchOf(File);
  if (File.header().e_machine != ELF::EM_CUDA)
    return "";
  // Version 8 of the cubin ABI moved the number up by a byte.
  unsigned Shift = File.header().e_ident[ELF::EI_ABIVERSION] >= 8 ? 8 : 0;
  return "sm_" + utostr(File.header().e_flags >> Shift & 0xff);
}

static void readElf(DeviceImage &Image, Guard &Limits) {
  ElfFile File(Image.Bytes, Limits);
  if (Image.Triple.empty())
    Image.Triple = tripleOf(File).str();
  if (Image.Arch.empty())
    Image.Arch = archOf(File);
  Image.IsStripped = !File.findSection(ELF::SHT_SYMTAB);
  Image.Symbols = File.readSymbols();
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
      if (Word == ".target" && Image.Arch.empty())
        Image.Arch = Line.ltrim().take_while(isPtxNameCharacter).str();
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

DeviceImage readDeviceImage(const PackedCode &Code, Guard &Limits) {
  DeviceImage Image;
  Image.Triple = Code.Triple.str();
  Image.Arch = Code.Arch == "generic" ? "" : Code.Arch.str();
  Image.Bytes = Code.Bytes;
  if (!Limits.charge(sizeof(DeviceImage) + Code.Bytes.size()))
    return Image;

  if (ElfFile::isSupported(Code.Bytes)) {
    Image.Format = ImageFormat::Elf;
    readElf(Image, Limits);
  } else if (isBitcode(Code.Bytes)) {
    Image.Format = ImageFormat::Bitcode;
    BitcodeSummary Summary = readBitcode(Code.Bytes, Limits);
    Image.Symbols = std::move(Summary.Symbols);
    if (Image.Triple.empty())
      Image.Triple = Summary.Triple;
  } else if (isPtx(Code.Bytes)) {
    Image.Format = ImageFormat::Ptx;
    readPtx(Image);
    if (Image.Triple.empty())
      Image.Triple = "nvptx64-nvidia-cuda";
  } else if (Image.Triple.empty()) {
    Image.Triple = "unknown";
  }
  // The target goes into a line of output for every entry.
  if (Image.Triple.size() + Image.Arch.size() > 256)
    Limits.corrupt("a target's name is too long");

  erase_if(Image.Symbols, [](const Symbol &Each) {
    return !Each.isDefined() || Each.Name.empty();
  });
  for (unsigned Index = 0; Index != Image.Symbols.size(); ++Index)
    Image.ByName[Image.Symbols[Index].Name].push_back(Index);
  return Image;
}

} // namespace ompnames::inspect
