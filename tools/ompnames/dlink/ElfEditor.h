//===- ElfEditor.h - Edit a relocatable ELF file --------------------------===//
//
// llvm-objcopy can't set SHF_GNU_RETAIN, and is no library in LLVM 14. The
// edits here are the ones that keep every section and symbol at its index, so
// relocations, groups and debug information stay valid without being read.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_ELFEDITOR_H
#define OMPNAMES_TOOL_DLINK_ELFEDITOR_H

#include "object/format/ElfFile.h"
#include <map>

namespace ompnames::dlink {

using namespace object;

/// Takes the indices of the file that it starts from, and refers to its bytes.
class ElfEditor {
public:
  static llvm::Expected<ElfEditor> copyOf(const ElfFile &File);
  /// An object for the same machine with no code, data or symbols.
  static ElfEditor emptyLike(const ElfFile &File);

  /// Gives its index.
  unsigned addSection(llvm::StringRef Name, unsigned Type, uint64_t Flags,
                      llvm::StringRef Contents);
  /// Add unlinked device code where Clang's driver looks for it.
  void addOffloadBinaries(llvm::StringRef Binaries);
  void addBundle(llvm::StringRef Id, llvm::StringRef Code);
  void renameSection(unsigned Index, llvm::StringRef Name);
  /// Keeps the section through --gc-sections.
  void retainSection(unsigned Index);
  /// Leaves an empty section that linkers skip.
  void discardSection(unsigned Index);
  /// Section \p Index must be one of relocations.
  void replaceRelocations(unsigned Index, llvm::ArrayRef<Relocation> With);
  void addRelocations(unsigned Relocated, llvm::ArrayRef<Relocation> Added);

  /// Adds a hidden symbol, undefined if \p SectionIndex is 0; gives its index.
  unsigned addHiddenSymbol(llvm::StringRef Name, unsigned Binding,
                           unsigned SectionIndex = 0, uint64_t Offset = 0);
  void renameSymbol(unsigned Index, llvm::StringRef Name);
  void renameAndHideSymbol(unsigned Index, llvm::StringRef Name);
  void makeWeak(unsigned Index) {
    Symbols[Index].setBinding(llvm::ELF::STB_WEAK);
  }
  void moveSymbol(unsigned Index, unsigned SectionIndex, uint64_t Offset = 0);

  std::string write() &&;

private:
  using Format = ElfFile::Format;

  struct Section {
    Format::Shdr Header;
    llvm::StringRef Contents;
  };

  std::string &edit(unsigned Index);
  unsigned addString(unsigned Table, llvm::StringRef Text);

  Format::Ehdr Header = {};
  std::vector<Section> Sections;
  std::vector<Format::Sym> Symbols;
  std::map<unsigned, std::string> EditedContents;
  unsigned SectionNameTable = 0;
  unsigned SymbolTable = 0;
  /// Section indices that don't fit a symbol's 16 bits.
  unsigned ExtendedIndexTable = 0;
};

} // namespace ompnames::dlink

#endif
