//===- Mangling.cpp - What a mangled name says about linkage --------------===//

#include "object/format/Mangling.h"
#include "object/format/Isolation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::object {

/// A static name has an L before its length, as in _ZL5scalei. So has the
/// literal in _Z1fIL5Color1EEvv, and _Z6L2normv just looks like it. Only the
/// marker can be taken out without changing what the demangler prints.
static void addWithoutEachMarker(StringRef Name,
                                 std::vector<std::string> &Spellings) {
  constexpr size_t MaxCandidates = 32;
  size_t First = Spellings.size();
  for (size_t At = 0; At + 1 < Name.size(); ++At)
    if (Name[At] == 'L' && isDigit(Name[At + 1]) &&
        Spellings.size() - First < MaxCandidates)
      Spellings.push_back((Name.take_front(At) + Name.substr(At + 1)).str());
  if (Spellings.size() != First)
    Spellings.push_back(Name.str());
}

std::vector<bool> findInternalManglings(ArrayRef<StringRef> Names) {
  std::vector<std::string> Spellings;
  std::vector<size_t> Starts;
  for (StringRef Name : Names) {
    Starts.push_back(Spellings.size());
    addWithoutEachMarker(Name, Spellings);
  }
  Starts.push_back(Spellings.size());
  Spellings = demangleAll(std::move(Spellings));

  std::vector<bool> Internal;
  for (size_t Index = 0; Index != Names.size(); ++Index) {
    auto Variants = ArrayRef<std::string>(Spellings).slice(
        Starts[Index], Starts[Index + 1] - Starts[Index]);
    // An anonymous namespace, or Clang's name for a lambda or unnamed type that
    // no other unit can refer to.
    Internal.push_back(
        Names[Index].contains("_GLOBAL__N_") || Names[Index].contains("$_") ||
        (!Variants.empty() && count(Variants, Variants.back()) > 1));
  }
  return Internal;
}

} // namespace ompnames::object
