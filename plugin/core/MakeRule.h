//===- MakeRule.h - Read the rule that -MD writes -------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_MAKERULE_H
#define OMPNAMES_PLUGIN_CORE_MAKERULE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace ompnames {

/// The files that the first rule's targets depend on.
std::vector<std::string> readPrerequisites(llvm::StringRef Rule);

} // namespace ompnames

#endif
