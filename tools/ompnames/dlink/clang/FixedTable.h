//===- FixedTable.h - The entry table for Clang 14 to 17 ------------------===//
//
// A program takes only the members that it uses, but the image has them all.
// From Clang 18 on, registering the entries of the members taken is enough.
// Before that the table must list every entry of the image, in its order:
//
//  - the runtime for CPUs may pair host and device entries by position, so
//    a gap would launch the wrong kernel;
//  - device variables are constructed through entries, and device code may use
//    a variable whose member the host has no use for.
//
// So the table is fixed here, and at start-up each row gets its address from
// the entry in the member, or a placeholder if the program lacks that member.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_CLANG_FIXEDTABLE_H
#define OMPNAMES_TOOL_DLINK_CLANG_FIXEDTABLE_H

#include "dlink/clang/ImageLink.h"

namespace ompnames::dlink {

struct TableRow {
  const Entry *InMember;
  size_t MemberIndex;
  /// Rows for one thing, such as a header template's kernel, share a number.
  size_t Identity;
};

/// One row for each entry of each member that went into an image.
std::vector<TableRow> makeFixedTable(llvm::ArrayRef<Member> Members);

/// Fails if the runtime would pair \p Rows with other entries of \p Linked.
llvm::Error checkPositions(llvm::ArrayRef<TableRow> Rows, const Image &Linked,
                           const ClangAbi &Abi);

} // namespace ompnames::dlink

#endif
