//===- ElfObject.h - Edit a relocatable ELF file --------------------------===//
//
// llvm-objcopy can't set SHF_GNU_RETAIN, and is no library in LLVM 14. The
// edits here are the ones that keep every section and symbol at its index, so
// relocations, groups and debug information stay valid without being read.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_ELFOBJECT_H
#define OMPNAMES_TOOL_DLINK_ELFOBJECT_H

#include "llvm/Object/ELF.h"
#include <map>
#include <string>
#include <vector>

namespace ompnames::dlink {

/// A 64-bit little-endian ELF file. It refers to the bytes it was parsed from.
class ElfObject {
public:
  using Format = llvm::object::ELF64LE;

  struct Section {
    Format::Shdr Header;
    llvm::StringRef Name;
    llvm::StringRef Contents;
  };

  struct Symbol {
    Format::Sym Record;
    llvm::StringRef Name;
    /// 0 for a symbol that is undefined, absolute or common.
    unsigned SectionIndex;
  };

  /// \p Bytes must be aligned to 8.
  static llvm::Expected<ElfObject> parse(llvm::StringRef Bytes);

  /// An object for the same machine with no code, data or symbols.
  ElfObject emptyCopy() const;

  unsigned machine() const { return Header.e_machine; }

  /// Names are those of the parsed file, whatever was renamed since.
  llvm::ArrayRef<Section> sections() const { return Sections; }
  llvm::ArrayRef<Symbol> symbols() const { return Symbols; }

  /// The relocations of section \p Index, whose symbol indices are in range.
  llvm::Expected<std::vector<Format::Rela>> relocations(unsigned Index) const;

  /// The bytes from \p Offset past the start of \p Start to its section's end.
  llvm::StringRef bytesAt(const Symbol &Start, uint64_t Offset = 0) const;

  void addSection(llvm::StringRef Name, unsigned Type, uint64_t Flags,
                  llvm::StringRef Contents);
  void renameSection(unsigned Index, llvm::StringRef Name);
  /// Keeps the section through --gc-sections.
  void retainSection(unsigned Index);
  /// Leaves an empty section that linkers skip.
  void discardSection(unsigned Index);
  void replaceRelocations(unsigned Index, llvm::ArrayRef<Format::Rela> With);

  /// Adds a hidden symbol, undefined if \p SectionIndex is 0; gives its index.
  unsigned addHiddenSymbol(llvm::StringRef Name, unsigned Binding,
                           unsigned SectionIndex = 0, uint64_t Offset = 0);
  void renameAndHideSymbol(unsigned Index, llvm::StringRef Name);

  std::string write() const;

private:
  llvm::Error parseSymbols(const llvm::object::ELFFile<Format> &File);
  std::string &edit(unsigned Index);
  unsigned addString(unsigned Table, llvm::StringRef Text);

  Format::Ehdr Header = {};
  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;
  /// By section: the index of its relocation section, or 0.
  std::vector<unsigned> RelocationSections;
  std::map<unsigned, std::string> EditedContents;
  unsigned SectionNameTable = 0;
  unsigned SymbolTable = 0;
  /// Section indices that don't fit a symbol's 16 bits.
  unsigned ExtendedIndexTable = 0;
};

} // namespace ompnames::dlink

#endif
