//===- AArch64Test.cpp - Following AArch64 code ---------------------------===//

#include "MadeUpElf.h"
#include "gtest/gtest.h"

namespace ompnames::object {

static std::string traceAArch64(std::initializer_list<uint32_t> Words) {
  std::string Code;
  for (uint32_t Word : Words)
    Code += bytesOf(llvm::support::ulittle32_t(Word));
  return traceCalls(llvm::ELF::EM_AARCH64, Code);
}

constexpr uint32_t Ret = 0xd65f03c0;

TEST(AArch64, FollowsAddressesToACall) {
  EXPECT_EQ(traceAArch64({0xb0000000, // adrp x0, 0x2000
                          0x91008000, // add x0, x0, #0x20
                          0xf0ffffe1, // adrp x1, 0
                          0xf9440021, // ldr x1, [x1, #0x800]
                          0x10000082, // adr x2, 0x1020
                          0xaa0003e3, // mov x3, x0
                          0x97fffc3a, // bl 0x100
                          Ret}),
            "100(2020, 77, 1020, 2020) more");
}

TEST(AArch64, BuildsConstants) {
  EXPECT_EQ(traceAArch64({0x52800060, // mov w0, #3
                          0x72a00040, // movk w0, #2, lsl #16
                          0x320083e1, // mov w1, #0x10001
                          0x320087e2, // mov w2, #0x30003
                          0x97fffc3c, // bl 0x100
                          Ret}),
            "100(20003, 10001, 30003, ?) more");
}

TEST(AArch64, ACallKeepsOnlyPreservedRegisters) {
  EXPECT_EQ(traceAArch64({0x52800033, // mov w19, #1
                          0x52800041, // mov w1, #2
                          0x97fffc3e, // bl 0x100
                          0xaa1303e0, // mov x0, x19
                          0xd63f0260, // blr x19
                          Ret}),
            "100(?, 2, ?, ?) 1(1, ?, ?, ?) more");
}

TEST(AArch64, TakesBothBranchesAndForgetsWhatItCannotCompute) {
  EXPECT_EQ(traceAArch64({0x52800020, // mov w0, #1
                          0xb4000085, // cbz x5, past the first ret
                          0x9b057c00, // mul x0, x0, x5
                          0x97fffc3d, // bl 0x100
                          Ret,
                          0xf90003e0, // str x0, [sp]
                          0x97fffc7a, // bl 0x200
                          Ret}),
            "200(1, ?, ?, ?) 100(?, ?, ?, ?) more");
}

} // namespace ompnames::object
