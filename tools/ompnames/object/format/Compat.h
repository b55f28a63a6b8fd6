//===- Compat.h - What differs between the LLVMs we build with ------------===//

#ifndef OMPNAMES_TOOL_OBJECT_FORMAT_COMPAT_H
#define OMPNAMES_TOOL_OBJECT_FORMAT_COMPAT_H

#include "object/format/ElfFile.h"

namespace ompnames::object::compat {

/// Section types that LLVM 14 has no names for.
inline constexpr unsigned OffloadingSectionType = 0x6fff4c0b;
inline constexpr unsigned CompactRelocationSectionType = 0x40000014;

/// 19 added compact relocations.
llvm::Expected<std::vector<Relocation>>
decodeCompactRelocations(llvm::StringRef Bytes);

} // namespace ompnames::object::compat

#endif
