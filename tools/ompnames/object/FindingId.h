//===- FindingId.h - The names of what can be wrong with a file -----------===//

#ifndef OMPNAMES_TOOL_OBJECT_FINDINGID_H
#define OMPNAMES_TOOL_OBJECT_FINDINGID_H

#include "llvm/ADT/StringRef.h"

namespace ompnames::object {

enum class Id {
#define FINDING(Name, Spelling) Name,
#include "object/FindingIds.def"
};

inline llvm::StringRef spell(Id Finding) {
  constexpr llvm::StringLiteral Spellings[] = {
#define FINDING(Name, Spelling) Spelling,
#include "object/FindingIds.def"
  };
  return Spellings[static_cast<unsigned>(Finding)];
}

} // namespace ompnames::object

#endif
