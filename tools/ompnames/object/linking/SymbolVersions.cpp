//===- SymbolVersions.cpp - The versions of dynamic symbols ---------------===//

#include "object/linking/SymbolVersions.h"

using namespace llvm;

namespace ompnames::object {

Expected<std::vector<VersionedSymbol>> readOpenMPSymbols(const HostFile &File) {
  using Format = ElfFile::Format;
  auto Elf = llvm::object::ELFFile<Format>::create(File.Bytes);
  if (!Elf)
    return Elf.takeError();
  auto HeaderOf = [&](unsigned Type) {
    const ElfFile::Section *Found = File.Elf.findSection(Type);
    return Found ? Found->Header : nullptr;
  };
  auto Versions = Elf->loadVersionMap(HeaderOf(ELF::SHT_GNU_verneed),
                                      HeaderOf(ELF::SHT_GNU_verdef));
  if (!Versions)
    return Versions.takeError();
  const ElfFile::Section *Indexes = File.Elf.findSection(ELF::SHT_GNU_versym);
  ArrayRef<Format::Versym> OfSymbol =
      ElfFile::records<Format::Versym>(Indexes ? Indexes->Contents : "");

  ReadGuard Guard(File.Bytes.size());
  std::vector<Symbol> Symbols =
      File.Elf.readSymbols(File.Elf.findSection(ELF::SHT_DYNSYM), Guard);
  std::vector<VersionedSymbol> Versioned;
  for (size_t At = 0; At != Symbols.size(); ++At) {
    const Symbol &Listed = Symbols[At];
    if (!hasPrefix(Listed.Name, "omp_") && !hasPrefix(Listed.Name, "GOMP_"))
      continue;
    if (Listed.isDefined() && !Listed.IsFunction)
      continue;
    unsigned Field = At < OfSymbol.size() ? OfSymbol[At].vs_index : 0U;
    unsigned Index = Field & ELF::VERSYM_VERSION;
    bool HasVersion = Index > ELF::VER_NDX_GLOBAL && Index < Versions->size() &&
                      (*Versions)[Index];
    // LLVM leaves the rest of the string table behind a definition's name.
    Versioned.push_back({Listed.Name,
                         HasVersion ? (*Versions)[Index]->Name.c_str() : "",
                         Listed.isDefined(), !(Field & ELF::VERSYM_HIDDEN)});
  }
  if (Guard.failed())
    return Guard.error();
  return Versioned;
}

} // namespace ompnames::object
