//===- ImageChoiceTest.cpp - Choosing the images of a library -------------===//

#include "dlink/clang/Steps.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <random>

namespace ompnames::dlink {
namespace {

TargetSet targets(std::initializer_list<const char *> Names) {
  TargetSet Parsed;
  for (const char *Name : Names)
    Parsed.insert(Target::parse(Name));
  return Parsed;
}

std::string choose(llvm::ArrayRef<TargetSet> Members, const TargetSet &Asked) {
  auto Images = chooseImages(Members, Asked);
  return Images ? describe(*Images) : toString(Images.takeError());
}

TEST(ImageChoice, GenericSuitsSpecificInBothDirections) {
  EXPECT_EQ(choose({targets({"t"})}, targets({"t:a"})), "t:a");
  EXPECT_EQ(choose({targets({"t:a"})}, targets({"t"})), "t:a");
  EXPECT_EQ(choose({targets({"t:generic"}), targets({"t:a"})}, {}), "t:a");
  EXPECT_EQ(choose({targets({"t:a"})}, targets({"t:b"})),
            "no input has device code for t:b");
}

TEST(ImageChoice, KeepsAGenericImageThatEveryMemberHas) {
  EXPECT_EQ(choose({targets({"t", "t:a"}), targets({"t"})}, {}), "t, t:a");
}

TEST(ImageChoice, ARequestKeepsTheInputsSpellingOfItsTriple) {
  EXPECT_EQ(
      choose({targets({"nvptx64-nvidia-cuda"})}, targets({"nvptx64:sm_80"})),
      "nvptx64-nvidia-cuda:sm_80");
}

TEST(ImageChoice, ByDefaultNoCodeIsLostAndNoImageIsEmpty) {
  const char *Pool[] = {"t", "t:a", "t:b", "t:a:x+", "t:a:x-", "u", "u:a"};
  std::mt19937 Random(1);
  for (int Round = 0; Round != 2000; ++Round) {
    std::vector<TargetSet> Members(1 + Random() % 4);
    for (TargetSet &Has : Members)
      for (unsigned Count = 1 + Random() % 3; Count; --Count)
        Has.insert(Target::parse(Pool[Random() % std::size(Pool)]));
    TargetSet Images = llvm::cantFail(chooseImages(Members, {}));

    for (const TargetSet &Has : Members)
      for (const Target &Code : Has)
        ASSERT_TRUE(llvm::any_of(
            Images, [&](const Target &Image) { return Code.fitsInto(Image); }));
    for (const Target &Image : Images)
      ASSERT_TRUE(llvm::any_of(
          Members, [&](const TargetSet &Has) { return Has.count(Image); }));
  }
}

} // namespace
} // namespace ompnames::dlink
