//===- ArchiveWriter.h - Write a GNU archive with its index ---------------===//
//
// LLVM's writer makes the index itself. It finds no symbols in a member that
// GCC compiled for LTO, and refuses bitcode from a later LLVM.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_ARCHIVEWRITER_H
#define OMPNAMES_TOOL_OBJECT_ARCHIVEWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ompnames::object {

struct NewMember {
  std::string Name;
  std::string Bytes;
};

/// Equal members give equal bytes. The limit is 4 GiB.
llvm::Error writeArchive(llvm::raw_ostream &OS,
                         llvm::ArrayRef<NewMember> Members);

} // namespace ompnames::object

#endif
