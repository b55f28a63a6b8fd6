//===- References.h - Which addresses a linked file's code mentions -------===//

#ifndef OMPNAMES_TOOL_OBJECT_REFERENCES_H
#define OMPNAMES_TOOL_OBJECT_REFERENCES_H

#include "object/HostFile.h"
#include <unordered_set>

namespace ompnames::object {

/// Visits each four bytes of x86-64 code that could stand for one of \p Wanted:
/// as an address, or as a distance from their own end or from \p Base. Only the
/// byte before is decoded, so an address that is not visited is certainly not
/// mentioned.
void findReferences(const ElfFile &File,
                    const std::unordered_set<uint64_t> &Wanted, uint64_t Base,
                    llvm::function_ref<void(uint64_t From, uint64_t To)> Visit);

/// Those of \p Addresses that code mentions, directly or through the GOT.
std::unordered_set<uint64_t>
findMentioned(const HostFile &File, std::unordered_set<uint64_t> Addresses);

} // namespace ompnames::object

#endif
