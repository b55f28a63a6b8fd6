//===- Tables.h - The readers that fill in a HostFile ---------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_TABLES_TABLES_H
#define OMPNAMES_TOOL_OBJECT_TABLES_TABLES_H

#include "object/HostFile.h"
#include "object/format/GccBytecode.h"
#include "object/startup/Constructors.h"

namespace ompnames::object {

/// What the table readers work on.
struct LoadedElf {
  HostFile &File;
  const AddressSpace &Memory;
  ReadGuard &Guard;
};

// Tables.cpp: decide which of the readers below apply.
void readObject(HostFile &File, ReadGuard &Guard);
void readLinkedFile(HostFile &File, ReadGuard &Guard);

// ClangTables.cpp
bool isClangSection(const ElfFile::Section &Section);
/// Whether a __tgt_bin_desc lies at \p Address.
bool isDescriptor(const AddressSpace &Memory, uint64_t Address);
/// Adds a table for each descriptor, and one for whatever they leave out.
void readClangTables(const LoadedElf &Loaded,
                     llvm::ArrayRef<uint64_t> Descriptors);
void readClangBitcode(HostFile &File, llvm::ArrayRef<PackedCode> Code,
                      ReadGuard &Guard);

// GccTables.cpp
bool isGccSection(const ElfFile::Section &Section);
/// Whether the arguments fit GccRegister, for a callee that has no name.
bool looksLikeGccRegistration(const AddressSpace &Memory,
                              const StartupCall &Call);
/// Adds the registered tables, and one for what the sections have besides.
void readGccTables(const LoadedElf &Loaded, llvm::ArrayRef<StartupCall> Calls);

} // namespace ompnames::object

#endif
