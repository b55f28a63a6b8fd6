//===- MadeUpElf.h - A linked ELF file around some bytes ------------------===//

#ifndef OMPNAMES_TEST_UNIT_TOOL_MADEUPELF_H
#define OMPNAMES_TEST_UNIT_TOOL_MADEUPELF_H

#include "object/startup/Constructors.h"
#include "llvm/ADT/StringExtras.h"

namespace ompnames::object {

/// A program without a loader, whose one segment is the file itself, at address
/// 0. So an offset is an address, and a pointer needs no relocation.
class MadeUpElf {
public:
  using Format = ElfFile::Format;

  explicit MadeUpElf(unsigned Machine = llvm::ELF::EM_X86_64)
      : Machine(Machine),
        Bytes(sizeof(Format::Ehdr) + sizeof(Format::Phdr), '\0') {}

  uint64_t next() const { return Bytes.size(); }

  /// These return the address of what they add.
  uint64_t add(llvm::StringRef Data) {
    uint64_t Address = next();
    Bytes += Data;
    Bytes.resize(llvm::alignTo(Bytes.size() + 1, 8));
    return Address;
  }
  uint64_t addWords(std::initializer_list<uint64_t> Words) {
    uint64_t Address = next();
    for (uint64_t Word : Words)
      Bytes += bytesOf(llvm::support::ulittle64_t(Word));
    return Address;
  }

  void addSection(llvm::StringRef Name, uint64_t Begin, uint64_t End,
                  unsigned Type = llvm::ELF::SHT_PROGBITS) {
    Format::Shdr &Added = Sections.emplace_back();
    Added.sh_name = Names.size();
    Added.sh_type = Type;
    Added.sh_addr = Begin;
    Added.sh_offset = Begin;
    Added.sh_size = End - Begin;
    (Names += Name) += '\0';
  }

  void addConstructor(uint64_t Code) {
    uint64_t List = addWords({Code});
    addSection(".init_array", List, next());
  }

  /// The whole file; nothing may be added afterwards.
  llvm::StringRef finish() {
    addSection(".shstrtab", next(), next() + Names.size() + sizeof(".shstrtab"),
               llvm::ELF::SHT_STRTAB);
    add(Names);
    Format::Ehdr Header = {};
    llvm::copy(llvm::StringRef("\177ELF\2\1\1"), Header.e_ident);
    Header.e_type = llvm::ELF::ET_EXEC;
    Header.e_machine = Machine;
    Header.e_phoff = sizeof(Header);
    Header.e_phnum = 1;
    Header.e_phentsize = sizeof(Format::Phdr);
    Header.e_shoff = next();
    Header.e_shnum = Sections.size();
    Header.e_shentsize = sizeof(Format::Shdr);
    Header.e_shstrndx = Sections.size() - 1;
    Format::Phdr Segment = {};
    Segment.p_type = llvm::ELF::PT_LOAD;
    Segment.p_filesz = next();
    for (const Format::Shdr &Each : Sections)
      Bytes += bytesOf(Each);
    llvm::copy((bytesOf(Header) + bytesOf(Segment)).str(), Bytes.begin());
    return Bytes;
  }

private:
  unsigned Machine;
  std::string Bytes;
  std::string Names = {'\0'};
  std::vector<Format::Shdr> Sections = {{}};
};

/// The calls of a constructor made of \p Code, which starts at 0x1000 and has
/// the word 0x77 at 0x800: "CALLEE(A, B, C, D)", in hexadecimal or as "?";
/// then "end", or "more" if there may be others.
inline std::string traceCalls(unsigned Machine, llvm::StringRef Code) {
  MadeUpElf Program(Machine);
  auto PadTo = [&](uint64_t Address) {
    while (Program.next() != Address)
      Program.addWords({0});
  };
  PadTo(0x800);
  Program.addWords({0x77});
  PadTo(0x1000);
  Program.addConstructor(Program.add(Code));

  ReadGuard Guard(0);
  ElfFile Elf(Program.finish(), Guard);
  auto Spell = [](std::optional<uint64_t> Number) {
    return Number ? llvm::utohexstr(*Number, /*LowerCase=*/true) : "?";
  };
  std::string Trace;
  bool Understood =
      forEachStartupCall(Machine, AddressSpace(Elf, {}, Guard), Guard,
                         [&](const StartupCall &Call) {
                           auto Arguments = llvm::to_vector(
                               llvm::map_range(Call.Arguments, Spell));
                           Trace += Spell(Call.Callee.Number) + "(" +
                                    llvm::join(Arguments, ", ") + ") ";
                         });
  return Trace + (Understood ? "end" : "more");
}

} // namespace ompnames::object

#endif
