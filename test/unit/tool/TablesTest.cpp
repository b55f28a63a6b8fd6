//===- TablesTest.cpp - Clang's and GCC's tables, and their images --------===//

#include "object/tables/Tables.h"
#include "MadeUpElf.h"
#include "object/Catalog.h"
#include "gtest/gtest.h"

namespace ompnames::object {

constexpr llvm::StringLiteral SamplePtx =
    ".version 7.0\n.target sm_80\n"
    ".extern .func absent();\n"
    ".visible .global .align 4 .u32 count = 1;\n"
    ".weak .entry f$_omp_fn$0(\n";

/// "TARGET... KIND NAME ADDRESS SIZE...", for the only table.
static std::string
describeTable(MadeUpElf &Program,
              llvm::function_ref<void(const LoadedElf &)> Read) {
  HostFile File({"a", "a", "", Program.finish()});
  ReadGuard Guard(File.Bytes.size());
  File.IsLinked = true;
  File.Elf = ElfFile(File.Bytes, Guard);
  Read({File, AddressSpace(File.Elf, {}, Guard), Guard});
  if (Guard.failed() || File.Tables.size() != 1)
    return File.Doubts.empty() ? toString(Guard.error())
                               : spell(File.Doubts.front().Kind).str();
  std::string Text;
  for (unsigned Index : File.Tables[0].Images)
    Text += File.Images[Index].target() + " ";
  for (const Entry &Each : File.Tables[0].Entries)
    Text += (spell(Each.Kind) + " " + Each.Name + " " +
             llvm::Twine(Each.Address) + " " + llvm::Twine(Each.Size) + ";")
                .str();
  return Text;
}

static std::string readClangTable(bool IsNew, uint64_t Version = 1) {
  MadeUpElf Program;
  uint64_t Kernel = Program.add("__omp_offloading_1_2_f_l3"),
           Variable = Program.add("count");
  uint64_t Image = Program.add(SamplePtx), Begin = Program.next();
  auto AddEntry = [&](uint64_t Address, uint64_t Name, uint64_t Size,
                      uint64_t Flags) {
    if (IsNew)
      Program.addWords({0, Version | KindOpenMP << 16 | Flags << 32, Address,
                        Name, Size, 0, 0});
    else
      Program.addWords({Address, Name, Size, Flags});
  };
  AddEntry(0, Variable, 0, IsRequires);
  AddEntry(11, Kernel, 0, 0);
  AddEntry(12, Variable, 4, 0);
  uint64_t End = Program.addWords({Image, Image + SamplePtx.size(), 0, 0});
  uint64_t Descriptor = Program.addWords({1, End, Begin, End});
  return describeTable(Program, [&](const LoadedElf &Loaded) {
    readClangTables(Loaded, Descriptor);
  });
}

TEST(Tables, TellsClangsLayoutsApartEvenBehindARequiresEntry) {
  for (bool IsNew : {false, true})
    EXPECT_EQ(readClangTable(IsNew),
              "nvptx64-nvidia-cuda:sm_80 kernel __omp_offloading_1_2_f_l3 11 "
              "0;variable count 12 4;");
  EXPECT_EQ(
      readClangTable(true, 2),
      "an offload entry has version 2, and this ompnames reads version 1");
}

static std::string readGccTable(uint64_t Version) {
  MadeUpElf Program;
  uint64_t Functions = Program.addWords({11});
  uint64_t Variables = Program.addWords({12, 4 | uint64_t(1) << 63}),
           End = Program.next();
  uint64_t Host =
      Program.addWords({Functions, Variables, Variables, End, End, End});
  uint64_t Objects =
      Program.addWords({Program.add(SamplePtx), SamplePtx.size()});
  uint64_t Names = Program.addWords({Program.add("count")});
  uint64_t Kernels = Program.addWords({Program.add("f$_omp_fn$0"), 0});
  uint64_t Data = Program.next();
  if (Version >= 0x20000)
    Program.addWords({0});
  Program.addWords({Objects, 1, Names, 1, Kernels, 1});
  StartupCall Call{{}, {Version, Host, 5, Data}};
  return describeTable(
      Program, [&](const LoadedElf &Loaded) { readGccTables(Loaded, Call); });
}

TEST(Tables, ReadsEachOfGccsVersionsAndDoubtsOthers) {
  for (uint64_t Version : {0x10001, 0x20001, 0x30001})
    EXPECT_EQ(readGccTable(Version),
              "nvptx-none:sm_80 kernel f$_omp_fn$0 11 0;variable count 12 4;");
  EXPECT_EQ(readGccTable(0x40001), "unknown-table-version");
}

TEST(DeviceImage, ListsWhatPtxDefines) {
  ReadGuard Guard(0);
  DeviceImage Image = readDeviceImage({{}, SamplePtx}, Guard);
  EXPECT_FALSE(Image.find("absent"));
  EXPECT_FALSE(Image.find("count")->IsFunction);
  EXPECT_TRUE(Image.find("f$_omp_fn$0")->IsFunction);
  EXPECT_EQ(readDeviceImage({{}, "SPIR-V"}, Guard).Format,
            ImageFormat::Unknown);
}

TEST(DeviceImage, TakesItsTargetFromTheElfHeader) {
  std::string Cubin = MadeUpElf(llvm::ELF::EM_CUDA).finish().str();
  Cubin[offsetof(llvm::ELF::Elf64_Ehdr, e_flags)] = 80;
  ReadGuard Guard(0);
  EXPECT_EQ(readDeviceImage({{}, Cubin}, Guard).target(),
            "nvptx64-nvidia-cuda:sm_80");
}

} // namespace ompnames::object
