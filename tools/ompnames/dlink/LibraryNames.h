//===- LibraryNames.h - Symbols and sections private to a library ---------===//
//
// A stored archive holds both ends of each of these names, so nothing outside
// it depends on their spelling.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_DLINK_LIBRARYNAMES_H
#define OMPNAMES_TOOL_DLINK_LIBRARYNAMES_H

#include <string>

namespace ompnames::dlink {

struct LibraryNames {
  /// 16 hex digits: a hash of the offloading members and their targets.
  std::string Id;
  /// A C identifier, so that linkers define __start_ and __stop_ symbols.
  std::string EntrySection;

  /// Registers the images. Referring to it pulls the registration member.
  std::string registrar() const { return "__ompnames_library_" + Id; }
  /// An entry in a member, for the rows of a fixed table.
  std::string entry(size_t Identity) const {
    return "__ompnames_entry_" + Id + '_' + std::to_string(Identity);
  }
  std::string registrationMember() const { return "ompnames-" + Id + ".o"; }
};

} // namespace ompnames::dlink

#endif
