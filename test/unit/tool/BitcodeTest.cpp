//===- BitcodeTest.cpp - Summaries of bitcode that LLVM wrote -------------===//

#include "object/format/Bitcode.h"
#include "object/HostFile.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

namespace ompnames::object {

static std::string assembleBitcode(llvm::StringRef Text) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Problem;
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  llvm::WriteBitcodeToFile(*llvm::parseAssemblyString(Text, Problem, Context),
                           OS);
  return OS.str();
}

constexpr llvm::StringLiteral SampleModule = R"(
  target triple = "amdgcn-amd-amdhsa"
  module asm ".pushsection .other\0A.ascii \22no\22\0A.popsection"
  module asm ".pushsection .wanted,\22\22\0A.ascii \22a\5C000b\5C7\5C12c\22\0A.popsection"
  @strong = global i32 0
  @missing = external global i32
  @packed = private constant [5 x i8] c"\10\FF\10\ADx"
  define linkonce_odr void @shared() { ret void }
  define weak void @weak() { ret void }
  declare void @absent())";

TEST(Bitcode, ReadsSymbolsAssemblyAndOffloadBinaries) {
  std::string Bytes = assembleBitcode(SampleModule);
  ReadGuard Guard(Bytes.size());
  BitcodeSummary Summary = readBitcode(Bytes, Guard);
  EXPECT_FALSE(Guard.failed());
  EXPECT_EQ(Summary.Triple, "amdgcn-amd-amdhsa");
  EXPECT_EQ(assembleSection(Summary.Assembly, ".wanted"),
            std::string("a\0b\a\nc", 6));
  EXPECT_EQ(Summary.OffloadBinaries,
            std::vector<std::string>{"\x10\xff\x10\xadx"});

  std::map<std::string, std::pair<Linkage, bool>> Found;
  for (const Symbol &Each : Summary.Symbols)
    Found[Each.Name.str()] = {Each.Link, Each.IsFunction};
  EXPECT_EQ(Found, (decltype(Found){{"strong", {Linkage::Strong, false}},
                                    {"missing", {Linkage::Undefined, false}},
                                    {"packed", {Linkage::Local, false}},
                                    {"shared", {Linkage::Shared, true}},
                                    {"weak", {Linkage::Weak, true}},
                                    {"absent", {Linkage::Undefined, true}}}));
}

TEST(Bitcode, RefusesAFileThatIsCutBeforeItsNames) {
  std::string Bytes = assembleBitcode(SampleModule);
  for (size_t Size = 4; Size < Bytes.rfind("absent"); Size += 4) {
    ReadGuard Guard(Size);
    readBitcode(llvm::StringRef(Bytes).take_front(Size), Guard);
    EXPECT_TRUE(Guard.failed()) << Size;
  }
}

TEST(Bitcode, AnEntrysKindFollowsFromItsName) {
  std::string Bytes = assembleBitcode(R"(
    @.__omp_offloading_1_2_f_l3.region_id = weak constant i8 0
    @.offloading.entry.__omp_offloading_1_2_f_l3 = weak constant i8 0
    @.omp_offloading.entry.__omp_offloading__1_2_v_l4_ctor = weak constant i8 0
    @.offloading.entry.v = weak constant i8 0)");
  HostFile File = llvm::cantFail(readHostFile({"a.o", "a.o", "", Bytes}));
  std::vector<EntryKind> Kinds;
  for (const Entry &Each : File.Tables.at(0).Entries)
    Kinds.push_back(Each.Kind);
  EXPECT_EQ(Kinds, (std::vector{EntryKind::Kernel, EntryKind::Constructor,
                                EntryKind::Variable}));
}

} // namespace ompnames::object
