#include "core/Paths.h"
#include "gtest/gtest.h"

using namespace ompnames;

TEST(Paths, FollowsThePrefixMap) {
  Paths Files({{"/co/gen", "/g"}, {"/co", "."}}, "/co/src/main.c", "/co/build");
  EXPECT_EQ(Files.portable("/co/src/main.c", false), "src/main.c");
  EXPECT_EQ(Files.portable("/co/gen/config.h", false), "/g/config.h");
  EXPECT_EQ(Files.portable("/opt/lib.h", false), "/opt/lib.h");
}

TEST(Paths, WithoutAMapIsRelativeToTheMainFile) {
  Paths Files({}, "/home/u/co/src/main.c", "/tmp/build");
  EXPECT_EQ(Files.portable("/home/u/co/src/main.c", false), "main.c");
  EXPECT_EQ(Files.portable("/home/u/co/src/../a/b.h", false), "../a/b.h");
  EXPECT_EQ(Files.portable("/opt/lib.h", false), "/opt/lib.h");
  EXPECT_EQ(Files.portable("/home/u/sdk/lib.h", true), "/home/u/sdk/lib.h");
  EXPECT_EQ(Files.portable("/home/u/co/src/ext/lib.h", true), "ext/lib.h");
}

TEST(Paths, KeepsRelativePaths) {
  Paths Files({}, "src/main.c", "/home/u/co/.");
  EXPECT_EQ(Files.portable("./src/add.inc", false), "src/add.inc");
  EXPECT_EQ(Files.portable("/home/u/co/include/k.h", false), "include/k.h");
}

TEST(Paths, ReadsTheBuildPathMapFromTheRight) {
  EXPECT_EQ(parseBuildPathMap(":a=/x::b%#%+%.=/y%#:=/z"),
            (Paths::PrefixMap{{"/z", ""}, {"/y%", "b%=:"}, {"/x", "a"}}));
  for (const char *Malformed : {"a", "a=b=c", "a=b%", "%s=b", "a=b:c"})
    EXPECT_FALSE(parseBuildPathMap(Malformed)) << Malformed;
}
