//===- HostEdits.h - Tie members to their library's registration ----------===//

#ifndef OMPNAMES_TOOL_DLINK_HOSTEDITS_H
#define OMPNAMES_TOOL_DLINK_HOSTEDITS_H

#include "dlink/FixedTable.h"
#include "dlink/LibraryNames.h"

namespace ompnames::dlink {

/// The anchors that the members call, for those that went into an image.
std::set<std::string> collectAnchors(llvm::ArrayRef<Member> Members);

struct OutputMember {
  std::string Name;
  std::string Bytes;
};

/// Edits each member that offloads: its device code goes, its entries and
/// region IDs become the library's own, and it refers to the registration. One
/// whose regions are in no image is made to fail a link.
llvm::Expected<std::vector<OutputMember>>
editMembers(llvm::ArrayRef<Member> Members, llvm::ArrayRef<TableRow> Rows,
            const LibraryNames &Names);

} // namespace ompnames::dlink

#endif
