//===- Compat.h - What differs between the LLVMs we build with ------------===//

#ifndef OMPNAMES_TOOL_DLINK_COMPAT_H
#define OMPNAMES_TOOL_DLINK_COMPAT_H

#include "ompnames/Compat.h"
#include "llvm/Object/ArchiveWriter.h"

namespace ompnames::dlink {

/// Replaces \p Path in one step with a deterministic archive and its index.
llvm::Error writeIndexedArchive(llvm::StringRef Path,
                                llvm::ArrayRef<llvm::NewArchiveMember> Members);

} // namespace ompnames::dlink

#endif
