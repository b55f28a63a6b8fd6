//===- MakeRule.cpp - Read the rule that -MD writes -----------------------===//

#include "core/MakeRule.h"

namespace ompnames {

// Clang writes a space as "\ ", a # as "\#" and a $ as "$$".
std::vector<std::string> readPrerequisites(llvm::StringRef Rule) {
  std::vector<std::string> Paths;
  std::string Word;
  bool IsPastTargets = false;
  while (!Rule.empty()) {
    if (Rule.consume_front("\\\n"))
      continue;
    if (Rule.consume_front("\\ ")) {
      Word += ' ';
    } else if (Rule.consume_front("\\#")) {
      Word += '#';
    } else if (Rule.consume_front("$$")) {
      Word += '$';
    } else if (Rule.front() != ' ' && Rule.front() != '\n') {
      Word += Rule.front();
      Rule = Rule.drop_front();
    } else {
      if (IsPastTargets && !Word.empty())
        Paths.push_back(Word);
      IsPastTargets |= !Word.empty() && Word.back() == ':';
      Word.clear();
      Rule = Rule.front() == '\n' ? "" : Rule.drop_front();
    }
  }
  return Paths;
}

} // namespace ompnames
