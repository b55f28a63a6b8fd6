#include "core/Paths.h"
#include "gtest/gtest.h"
#include <random>

using namespace ompnames;

TEST(MakeRule, ReadsTheNamesThatClangWrote) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 500; ++Round) {
    std::vector<std::string> Paths(Random() % 5);
    std::string Rule = Random() % 2 ? "a\\ b.o:" : "a.o \\\n b:c.o:";
    for (std::string &Path : Paths) {
      Rule += Random() % 2 ? " " : " \\\n  ";
      do {
        char Byte = "a/ #$:'\"\xc3"[Random() % 9];
        Path += Byte;
        if (Byte == ' ' || Byte == '#' || Byte == '$')
          Rule += Byte == '$' ? '$' : '\\';
        Rule += Byte;
      } while (Random() % 6);
    }
    ASSERT_EQ(readPrerequisites(Rule + "\n\nphony.h:\n"), Paths) << Rule;
  }
}
