//===- Entries.h - The offload entries of a module ------------------------===//

#ifndef OMPNAMES_PLUGIN_IR_ENTRIES_H
#define OMPNAMES_PLUGIN_IR_ENTRIES_H

#include "llvm/IR/GlobalVariable.h"
#include <vector>

namespace ompnames {

/// The record by which the runtime ties a host address to a name in an image.
struct OffloadEntry {
  llvm::GlobalVariable *Record;
  /// A region's ID, a kernel, a variable or a function.
  llvm::GlobalValue *Address;
  llvm::GlobalVariable *NameString;

  llvm::StringRef name() const;
};

std::vector<OffloadEntry> findEntries(llvm::Module &Code);

/// Removes the record and its name, but not what it points at.
void eraseEntry(const OffloadEntry &Entry);

/// Appends \p Suffix to the variable of \p Entry, and to the entry.
void appendToVariable(const OffloadEntry &Entry, llvm::StringRef Suffix);

} // namespace ompnames

#endif
