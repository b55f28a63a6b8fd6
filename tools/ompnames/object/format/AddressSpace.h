//===- AddressSpace.h - An ELF file as the loader would leave it ----------===//
//
// A pointer in a position-independent file is often zero on disk, with its
// value in a relocation. Relocations are looked up, never applied, so the file
// stays a read-only mapping. A linked file needs no section headers.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_ADDRESSSPACE_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_ADDRESSSPACE_H

#include "object/format/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace ompnames::object {

/// What a pointer or a register holds. Both are empty if that is not known.
struct Value {
  std::optional<uint64_t> Number;
  /// The symbol, if it is defined in another file.
  llvm::StringRef Import;
};

/// What a linked file tells the loader.
struct DynamicInfo {
  llvm::StringRef Soname, RPath, RunPath;
  std::vector<llvm::StringRef> Needed;
  /// Each with its address.
  llvm::DenseMap<llvm::StringRef, uint64_t> Exports;
  /// The symbols that the loader looks up for its code and data, whether or not
  /// the file defines them too.
  llvm::DenseSet<llvm::StringRef> Bound;
};

class AddressSpace {
public:
  /// For an object, \p Symbols must be its symbol table, and outlive this.
  /// The relocations of its code are read only \p WithCode.
  AddressSpace(const ElfFile &File, llvm::ArrayRef<Symbol> Symbols,
               ReadGuard &Guard, bool WithCode = false);

  /// The file's bytes from \p Address to the end of the segment, if any.
  llvm::StringRef bytesFrom(uint64_t Address) const;
  const Relocation *relocationAt(uint64_t Address) const;
  Value valueAt(uint64_t Address) const;
  /// In an object, the symbol that the pointer at \p Address refers to, if any.
  const Symbol *symbolAt(uint64_t Address) const;
  /// In a linked file, the symbol that the loader looks up for that pointer.
  llvm::StringRef boundSymbolAt(uint64_t Address) const;

  // These report a corrupt file if the address is not mapped.
  llvm::StringRef bytes(uint64_t Address, uint64_t Size,
                        const char *What) const;
  llvm::StringRef string(uint64_t Address) const;
  /// 0 for a pointer into another file.
  uint64_t pointer(uint64_t Address) const;

  /// Whether the file's code or data uses \p Name from another file.
  bool imports(llvm::StringRef Name) const { return Imports.count(Name); }
  bool hasImports() const { return !Imports.empty(); }
  /// All but the exports.
  const DynamicInfo &dynamic() const { return Info; }

  std::vector<uint64_t> constructors() const;
  llvm::ArrayRef<Relocation> relocations() const { return Relocations; }

private:
  /// Its address and its contents.
  using Segment = std::pair<uint64_t, llvm::StringRef>;

  void mapObject(const ElfFile &File, bool WithCode);
  void mapLinkedFile(const ElfFile &File);
  void readDynamicSection(llvm::StringRef Contents);
  void addRelocations(llvm::ArrayRef<Relocation> Added, uint64_t Base);
  void collectImports();
  llvm::StringRef dynamicName(uint32_t Index) const;
  Value resolve(const Relocation &Pointer) const;

  ReadGuard &Guard;
  std::vector<Segment> Segments;
  /// In order, with addresses for offsets.
  std::vector<Relocation> Relocations;
  llvm::ArrayRef<Symbol> ObjectSymbols;
  llvm::ArrayRef<ElfFile::Format::Sym> DynamicSymbols;
  llvm::StringRef DynamicNames;
  llvm::StringSet<> Imports;
  DynamicInfo Info;
  /// Each with its address and size.
  std::vector<std::pair<uint64_t, uint64_t>> ConstructorLists;
};

} // namespace ompnames::object

#endif
