//===- Tables.h - The readers that fill in a HostFile ---------------------===//

#ifndef OMPNAMES_TOOL_READ_TABLES_H
#define OMPNAMES_TOOL_READ_TABLES_H

#include "read/Constructors.h"
#include "read/HostFile.h"

namespace ompnames::inspect {

/// What the table readers work on.
struct LoadedElf {
  HostFile &File;
  const ElfFile &Elf;
  const AddressSpace &Memory;
  Guard &Limits;
};

// Tables.cpp: decide which of the readers below apply.
void readObject(HostFile &File, const ElfFile &Elf, Guard &Limits);
void readLinkedFile(HostFile &File, const ElfFile &Elf, Guard &Limits);

// ClangTables.cpp
inline constexpr llvm::StringLiteral ClangRegister = "__tgt_register_lib";
bool isClangSection(const ElfFile::Section &Section);
/// Whether a __tgt_bin_desc lies at \p Address.
bool isDescriptor(const AddressSpace &Memory, uint64_t Address);
/// Adds a table for each descriptor, and one for whatever they leave out.
void readClangTables(const LoadedElf &Loaded,
                     llvm::ArrayRef<uint64_t> Descriptors);
void readClangBitcode(HostFile &File, llvm::ArrayRef<PackedCode> Code,
                      Guard &Limits);

// GccTables.cpp
inline constexpr llvm::StringLiteral GccRegister = "GOMP_offload_register_ver";
bool isGccSection(const ElfFile::Section &Section);
/// Whether the arguments fit GccRegister, for a callee that has no name.
bool looksLikeGccRegistration(const AddressSpace &Memory,
                              const StartupCall &Call);
/// Adds the registered tables, or with no calls, one from the sections.
void readGccTables(const LoadedElf &Loaded, llvm::ArrayRef<StartupCall> Calls);

} // namespace ompnames::inspect

#endif
