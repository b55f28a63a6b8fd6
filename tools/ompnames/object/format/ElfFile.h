//===- ElfFile.h - Sections, symbols and segments, checked ----------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_ELFFILE_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_ELFFILE_H

#include "object/format/ReadGuard.h"
#include "object/format/Symbol.h"
#include "llvm/Object/ELF.h"
#include <optional>
#include <vector>

namespace ompnames::object {

struct Relocation {
  /// In its section; in a linked file, an address.
  uint64_t Offset;
  uint64_t Addend;
  uint32_t SymbolIndex;
  uint32_t Type;
};

/// A 64-bit little-endian ELF file, whatever its machine.
class ElfFile {
public:
  using Format = llvm::object::ELF64LE;

  struct Section {
    const Format::Shdr *Header;
    llvm::StringRef Name;
    llvm::StringRef Contents;
    /// Where sections all start at 0, as in an object or a cubin, a made-up
    /// address, so that one number identifies a place in any file.
    uint64_t Address;
    /// In an object, the indices of the sections that hold its relocations.
    llvm::SmallVector<uint32_t, 2> Relocations = {};

    /// Whether a program may still write to it after relocation.
    bool staysWritable() const;
  };

  static bool isElf(llvm::StringRef Bytes);
  static bool isSupported(llvm::StringRef Bytes);

  ElfFile() = default;
  ElfFile(llvm::StringRef Bytes, ReadGuard &Guard);

  llvm::StringRef bytes() const { return Bytes; }
  const Format::Ehdr &header() const { return Header; }
  unsigned machine() const { return Header.e_machine; }
  bool isObject() const { return Header.e_type == llvm::ELF::ET_REL; }
  bool isStripped() const { return !findSection(llvm::ELF::SHT_SYMTAB); }
  bool hasMadeUpAddresses() const {
    return isObject() || Header.e_machine == llvm::ELF::EM_CUDA;
  }

  llvm::ArrayRef<Section> sections() const { return Sections; }
  llvm::ArrayRef<Format::Phdr> segments() const { return Segments; }
  unsigned indexOf(const Section &Own) const { return &Own - Sections.data(); }
  const Section *findSection(llvm::StringRef Name) const;
  const Section *findSection(unsigned Type) const;

  /// The symbol table, index for index; the dynamic one in a stripped file.
  std::vector<Symbol> readSymbols(ReadGuard &Guard) const;
  std::vector<Symbol> readSymbols(const Section *Table, ReadGuard &Guard) const;
  /// The bytes from \p Start to the end of its section.
  llvm::StringRef bytesAt(const Symbol &Start) const;

  std::vector<Relocation> relocationsOf(const Section &Relocated,
                                        ReadGuard &Guard) const;
  /// \p Type is that of the section: SHT_RELA, SHT_REL or SHT_CREL.
  static std::vector<Relocation>
  decodeRelocations(llvm::StringRef Bytes, unsigned Type, ReadGuard &Guard);

  /// \p Bytes as records of the file format, which need no alignment.
  template <typename T>
  static llvm::ArrayRef<T> records(llvm::StringRef Bytes) {
    static_assert(alignof(T) == 1);
    return {reinterpret_cast<const T *>(Bytes.data()),
            Bytes.size() / sizeof(T)};
  }

private:
  void readSections(const llvm::object::ELFFile<Format> &File,
                    ReadGuard &Guard);

  llvm::StringRef Bytes;
  Format::Ehdr Header = {};
  std::vector<Section> Sections;
  llvm::ArrayRef<Format::Phdr> Segments;
};

} // namespace ompnames::object

#endif
