//===- HostEdits.h - Tie members to their library's registration ----------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_HOSTEDITS_H
#define OMPNAMES_TOOL_DLINK_CLANG_HOSTEDITS_H

#include "dlink/LibraryNames.h"
#include "dlink/clang/FixedTable.h"

namespace ompnames::dlink {

/// Whether it is a reference to an anchor.
bool isAnchor(const Symbol &Needed);

/// The anchors that the members call, for those that went into an image.
std::set<std::string> collectAnchors(llvm::ArrayRef<Member> Members);

/// Edits each member that offloads: its device code is put out of Clang's
/// sight, or goes if \p IsClosed; its entries and region IDs become the
/// library's own; and it refers to the registration. One whose regions are in
/// no image is made to fail a link.
NewMembers editMembers(llvm::ArrayRef<Member> Members,
                       llvm::ArrayRef<TableRow> Rows, const LibraryNames &Names,
                       bool IsClosed);

/// A member of the library \p Id as an object for another dlink, if it has kept
/// its device code and is in no other library.
std::optional<std::string> undoEdits(const HostFile &Edited, llvm::StringRef Id,
                                     const ClangAbi &Abi);

} // namespace ompnames::dlink

#endif
