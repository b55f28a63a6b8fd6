//===- Mangling.cpp - What a mangled name says about linkage --------------===//

#include "verify/Mangling.h"
#include "object/Isolation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::verify {

bool hasInternalMangling(StringRef Name) {
  // An anonymous namespace, or Clang's name for a lambda or unnamed type that
  // no other unit can refer to.
  if (Name.contains("_GLOBAL__N_") || Name.contains("$_"))
    return true;

  // A static name has an L before its length, as in _ZL5scalei. So has the
  // literal in _Z1fIL5Color1EEvv, and _Z6L2normv just looks like it. Only the
  // marker can be taken out without changing what the demangler prints.
  constexpr size_t MaxCandidates = 32;
  std::vector<std::string> Spellings = {Name.str()};
  for (size_t At = 0; At + 1 < Name.size(); ++At)
    if (Name[At] == 'L' && isDigit(Name[At + 1]) &&
        Spellings.size() <= MaxCandidates)
      Spellings.push_back((Name.take_front(At) + Name.substr(At + 1)).str());
  if (Spellings.size() == 1)
    return false;
  Spellings = object::demangleAll(std::move(Spellings));
  return count(Spellings, Spellings.front()) > 1;
}

} // namespace ompnames::verify
