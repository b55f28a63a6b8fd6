//===- FixedTable.h - The entry table for Clang 14 to 17 ------------------===//
//
// A program takes only the members that it uses, but the image has them all.
// From Clang 18 on, registering the entries of the members taken is enough.
// Before that the table must list every entry of the image, in its order:
//
//  - the runtime for CPUs (14, 15, and 16 with its old plugins) pairs host and
//    device entries by position, so a gap would launch the wrong kernel;
//  - device variables are constructed through entries, and device code may use
//    a variable whose member the host has no use for.
//
// So the table is fixed here, and at start-up each row gets its address from
// the entry in the member, or a stand-in if the program lacks that member.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_FIXEDTABLE_H
#define OMPNAMES_TOOL_DLINK_FIXEDTABLE_H

#include "dlink/ImageLink.h"

namespace ompnames::dlink {

inline bool needsFixedTable(unsigned ClangMajor) { return ClangMajor <= 17; }

struct TableRow {
  llvm::StringRef Name;
  uint64_t Size = 0;
  uint32_t Flags = 0;
  /// Where the member has this entry.
  size_t MemberIndex = 0;
  unsigned SectionIndex = 0;
  uint64_t Offset = 0;
  /// Rows for one thing, such as a header template's kernel, share a number.
  size_t Identity = 0;
};

/// One row for each entry of each member that went into an image.
llvm::Expected<std::vector<TableRow>>
readFixedTable(llvm::ArrayRef<Member> Members);

/// Fails if the runtime would pair \p Rows with other entries of \p Linked.
llvm::Error checkPositions(llvm::ArrayRef<TableRow> Rows, const Image &Linked,
                           unsigned ClangMajor);

} // namespace ompnames::dlink

#endif
