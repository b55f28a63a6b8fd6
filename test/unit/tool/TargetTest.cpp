//===- TargetTest.cpp - Spelling targets, and what fits what --------------===//

#include "object/format/Target.h"
#include "gtest/gtest.h"

namespace ompnames::object {

TEST(Target, ReadsEverySpelling) {
  for (const char *Text :
       {"amdgcn-amd-amdhsa:gfx90a:sramecc+:xnack-",
        "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-",
        "amdgcn-amd-amdhsa-gfx90a:xnack-:sramecc+", "gfx90a:sramecc+:xnack-"})
    EXPECT_EQ(Target::parse(Text).str(),
              "amdgcn-amd-amdhsa:gfx90a:sramecc+:xnack-")
        << Text;
  EXPECT_EQ(Target::parse("sm_80").str(), "nvptx64-nvidia-cuda:sm_80");
  EXPECT_EQ(Target::parse("amdgcn-amd-amdhsa--gfx9-4-generic").Arch,
            "gfx9-4-generic");
  EXPECT_EQ(Target::parse("x86_64-pc-linux-gnu:generic").str(),
            "x86_64-pc-linux-gnu");
}

TEST(Target, AnAmdTripleMayNameItsProcessor) {
  EXPECT_EQ(Target::parse("amdgpu9.0a-amd-amdhsa"), Target::parse("gfx90a"));
  EXPECT_EQ(Target::parse("amdgpu11.00-amd-amdhsa").Arch, "gfx1100");
  EXPECT_EQ(Target::parse("amdgpu10.3-amd-amdhsa").Arch, "gfx10-3-generic");
  EXPECT_EQ(Target::parse("amdgpu9-amd-amdhsa").Arch, "gfx9-generic");
  EXPECT_EQ(Target::parse("amdgpu-amd-amdhsa"), Target::parse("amdgcn"));
}

TEST(Target, OnlyTheMachineOfATripleCounts) {
  EXPECT_EQ(Target::parse("nvptx-none"), Target::parse("nvptx64-nvidia-cuda"));
  EXPECT_EQ(Target::parse("amd64"), Target::parse("x86_64-unknown-linux-gnu"));
  EXPECT_FALSE(
      Target::parse("riscv64-linux").meet(Target::parse("s390x-linux")));
  EXPECT_TRUE(Target::parse("spirv64-intel").isGpu());
  EXPECT_FALSE(Target::parse("riscv64-linux").isGpu());
}

TEST(Target, UnstatedFeatureSuitsEitherSetting) {
  Target Any = Target::parse("gfx90a"), On = Target::parse("gfx90a:xnack+");
  EXPECT_TRUE(Any.fitsInto(On));
  EXPECT_FALSE(On.fitsInto(Any));
  EXPECT_FALSE(On.meet(Target::parse("gfx90a:xnack-")));
  EXPECT_EQ(On.meet(Target::parse("gfx90a:sramecc+")),
            Target::parse("gfx90a:sramecc+:xnack+"));
}

TEST(Target, TheMeetIsTheMostGeneralThatBothFitInto) {
  std::vector<Target> All;
  for (const char *Text : {"t", "t:a", "t:b", "t:a:x+", "t:a:x-", "t:a:y+",
                           "t:a:x+:y+", "t:a:x-:y+", "u", "u:a"})
    All.push_back(Target::parse(Text));
  for (const Target &Left : All)
    for (const Target &Right : All)
      for (const Target &Image : All) {
        std::optional<Target> Both = Left.meet(Right);
        EXPECT_EQ(Left.fitsInto(Image) && Right.fitsInto(Image),
                  Both && Both->fitsInto(Image))
            << Left.str() << ' ' << Right.str() << ' ' << Image.str();
      }
}

} // namespace ompnames::object
