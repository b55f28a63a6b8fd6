//===- ElfFile.h - Sections, symbols and segments, checked ----------------===//

#ifndef OMPNAMES_TOOL_READ_ELFFILE_H
#define OMPNAMES_TOOL_READ_ELFFILE_H

#include "read/Guard.h"
#include "read/Symbol.h"
#include "llvm/Object/ELF.h"
#include <optional>
#include <vector>

namespace ompnames::inspect {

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
  };

  static bool isElf(llvm::StringRef Bytes);
  static bool isSupported(llvm::StringRef Bytes);

  ElfFile(llvm::StringRef Bytes, Guard &Limits);

  llvm::StringRef bytes() const { return Bytes; }
  const Format::Ehdr &header() const { return Header; }
  bool isObject() const { return Header.e_type == llvm::ELF::ET_REL; }
  bool hasMadeUpAddresses() const {
    return isObject() || Header.e_machine == llvm::ELF::EM_CUDA;
  }

  llvm::ArrayRef<Section> sections() const { return Sections; }
  llvm::ArrayRef<Format::Phdr> segments() const { return Segments; }
  const Section *findSection(llvm::StringRef Name) const;
  const Section *findSection(unsigned Type) const;

  /// The symbol table, index for index; the dynamic one in a stripped file.
  std::vector<Symbol> readSymbols() const;

  /// \p Bytes as records of the file format, which need no alignment.
  template <typename T>
  static llvm::ArrayRef<T> records(llvm::StringRef Bytes) {
    static_assert(alignof(T) == 1);
    return {reinterpret_cast<const T *>(Bytes.data()),
            Bytes.size() / sizeof(T)};
  }

private:
  void readSections(const llvm::object::ELFFile<Format> &File);

  llvm::StringRef Bytes;
  Guard &Limits;
  Format::Ehdr Header = {};
  std::vector<Section> Sections;
  llvm::ArrayRef<Format::Phdr> Segments;
};

} // namespace ompnames::inspect

#endif
