//===- IsolationTest.cpp - Work that may crash ----------------------------===//

#include "object/format/Isolation.h"
#include "gtest/gtest.h"

namespace ompnames::object {

TEST(Isolation, KeepsTheRepliesFromBeforeACrash) {
  std::vector<std::string> Replies = runIsolated(0, [](Reply Send) {
    Send("first");
    Send("");
    std::abort();
  });
  EXPECT_EQ(Replies, (std::vector<std::string>{"first", ""}));
}

TEST(Isolation, LeavesWhatItCannotDemangle) {
  EXPECT_EQ(demangleAll({"main", "_Z1fv", "_Z9"}),
            (std::vector<std::string>{"main", "f()", "_Z9"}));
}

} // namespace ompnames::object
