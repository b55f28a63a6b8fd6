//===- LibraryNames.h - Symbols and sections private to a library ---------===//
//
// A later dlink recognises a stored library by these, so their spellings stay.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_LIBRARYNAMES_H
#define OMPNAMES_TOOL_DLINK_LIBRARYNAMES_H

#include "object/format/Containers.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace ompnames::dlink {

inline constexpr llvm::StringLiteral EntryPrefix = "__ompnames_entry_";

/// In a member: a relocation against the registrar.
inline constexpr llvm::StringLiteral TieSection = ".rodata.ompnames";
/// In the member that GCC's objects became: those objects, as an archive.
inline constexpr llvm::StringLiteral KeptObjectsSection = ".ompnames.objects";

struct LibraryNames {
  /// 16 hex digits: a hash of the offloading members and their targets.
  std::string Id;
  /// A C identifier, so that linkers define __start_ and __stop_ symbols.
  std::string EntrySection;

  /// Registers the images. Referring to it pulls the registration member.
  std::string registrar() const { return RegistrarPrefix.str() + Id; }
  /// An entry in a member, for the rows of a fixed table.
  std::string entry(size_t Identity) const {
    return EntryPrefix.str() + Id + '_' + std::to_string(Identity);
  }
  std::string registrationMember() const { return "ompnames-" + Id + ".o"; }
};

} // namespace ompnames::dlink

#endif
