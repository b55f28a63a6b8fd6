//===- ContainersTest.cpp - Offload binaries and bundles ------------------===//

#include "object/format/Containers.h"
#include "ompnames/ClangNames.h"
#include "gtest/gtest.h"
#include <random>

namespace ompnames::object {

static std::string packed(llvm::StringRef Bytes) {
  PackedCode Code{
      Target::parse("gfx90a:xnack+"), Bytes, true, 2, 7, {{"feature", "+a"}}};
  return packOffloadBinary(Code);
}

TEST(Containers, UnpacksWhatItPacksThroughPadding) {
  std::mt19937 Random(1);
  std::vector<std::string> Images;
  std::string Section;
  for (int Round = 0; Round != 50; ++Round) {
    Section += packed(Images.emplace_back(Random() % 40, char(Random())));
    Section.append(Random() % 9, '\0');
  }
  ReadGuard Guard(Section.size());
  std::vector<PackedCode> Found = unpackOffloadBinaries(Section, Guard);
  ASSERT_EQ(Found.size(), Images.size());
  for (size_t Index = 0; Index != Found.size(); ++Index) {
    EXPECT_EQ(Found[Index].Bytes, Images[Index]);
    EXPECT_EQ(packOffloadBinary(Found[Index]), packed(Images[Index]));
  }
}

TEST(Containers, RefusesEveryTruncationAndALaterVersion) {
  std::string Whole = packed("an image");
  auto Problem = [](llvm::StringRef Bytes) {
    ReadGuard Guard(Bytes.size());
    unpackOffloadBinaries(Bytes, Guard);
    return toString(Guard.error());
  };
  for (size_t Size = 1; Size != Whole.size(); ++Size)
    EXPECT_EQ(Problem(Whole.substr(0, Size)).find("truncated or corrupt"), 0U)
        << Size;
  Whole[4] = 9;
  EXPECT_EQ(Problem(Whole).find("an offload binary has version 9"), 0U);
}

TEST(Containers, ReadsEachEntryOfVersion2) {
  constexpr uint64_t Entries = 32, Property = 152, Text = 176;
  std::string Binary;
  auto Add = [&](std::initializer_list<uint64_t> Words) {
    for (uint64_t Word : Words)
      Binary += bytesOf(llvm::support::ulittle64_t(Word));
  };
  constexpr uint64_t OpenMP = 1 << 16, WithoutImage = uint64_t(1) << 32;
  Add({0x2'ad10ff10, Text + 16, Entries, 3});
  Add({OpenMP, Property, 1, Text + 12, 2});
  Add({OpenMP | WithoutImage, Property, 1, 0, 0});
  Add({OpenMP, Property, 0, Text + 14, 2});
  Add({Text, Text + 5, 5});
  Binary += std::string("arch\0sm_80xxabcd", 16);
  ReadGuard Guard(Binary.size());
  std::vector<PackedCode> Found = unpackOffloadBinaries(Binary, Guard);
  ASSERT_EQ(Found.size(), 2U);
  EXPECT_EQ(Found[0].Device.Arch, "sm_80");
  EXPECT_EQ(Found[0].Bytes, "ab");
  EXPECT_EQ(Found[1].Bytes, "cd");
}

TEST(Containers, FindsTheBinaryAroundAnImage) {
  std::string File = std::string(16, 'x') + packed("an image");
  llvm::StringRef Image = llvm::StringRef(File).substr(File.find("an image"));
  EXPECT_EQ(findEnclosingBinary(File, Image).value().Device.Arch,
            "gfx90a:xnack+");
  EXPECT_FALSE(findEnclosingBinary(File, llvm::StringRef(File).substr(8)));
}

TEST(Containers, ABundleIdsArchitectureMayBeAnotherTargets) {
  auto TargetOf = [](const char *Id) {
    return unpackBundle(Id, "").value().Device.str();
  };
  EXPECT_EQ(TargetOf("openmp-nvptx64-nvidia-cuda-sm_80"),
            "nvptx64-nvidia-cuda:sm_80");
  EXPECT_EQ(TargetOf("openmp-x86_64-pc-linux-gnu-sm_80"),
            "x86_64-pc-linux-gnu");
  EXPECT_EQ(TargetOf("openmp-x86_64-pc-linux-gnu-nocona"),
            "x86_64-pc-linux-gnu");
  EXPECT_EQ(TargetOf("openmp-amdgcn-amd-amdhsa-sm_80"), "amdgcn-amd-amdhsa");
  EXPECT_EQ(TargetOf("openmp-amdgcn-amd-amdhsa-fiji"),
            "amdgcn-amd-amdhsa:fiji");
  EXPECT_FALSE(unpackBundle(hostBundleId("x86_64-pc-linux-gnu"), ""));
  EXPECT_FALSE(
      unpackBundle("hip-amdgcn-amd-amdhsa--gfx90a", "").value().IsOpenMP);
}

TEST(Containers, ReadsTheDirectoryOfABundleFile) {
  std::string File = BundleMagic.str();
  auto Add = [&](uint64_t Word) {
    File += bytesOf(llvm::support::ulittle64_t(Word));
  };
  Add(2);
  for (const std::string &Id :
       {deviceBundleId(Target::parse("sm_80")), hostBundleId("x86_64")}) {
    for (uint64_t Word :
         {Id[0] == 'h' ? size_t(2) : size_t(8), size_t(5), Id.size()})
      Add(Word);
    File += Id;
  }
  ReadGuard Guard(File.size());
  BundleFile Found = unpackBundleFile(File, Guard);
  EXPECT_EQ(Found.Host, "CLANG");
  ASSERT_EQ(Found.Devices.size(), 1U);
  EXPECT_EQ(Found.Devices[0].Bytes, "OFFLO");
  EXPECT_EQ(Found.Devices[0].Device.Arch, "sm_80");
}

TEST(ClangAbi, KnowsAVendorsBannerAndLaterVersions) {
  EXPECT_EQ(parseClangMajor("Debian clang version 19.1.7 (3~deb12u1)"), 19U);
  EXPECT_EQ(parseClangMajor("GCC: (Debian 12.2.0-14) 12.2.0"), 0U);
  EXPECT_EQ(ClangAbi::forMajor(20).EntrySection, OldEntrySection);
  EXPECT_EQ(ClangAbi::forMajor(99).EntrySection, NewEntrySection);
}

} // namespace ompnames::object
