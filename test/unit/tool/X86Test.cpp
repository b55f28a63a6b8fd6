//===- X86Test.cpp - Decoding and following x86-64 code -------------------===//

#include "MadeUpElf.h"
#include "object/startup/X86Decoder.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "gtest/gtest.h"
#include <random>

namespace ompnames::object {

static std::string traceX86(llvm::StringRef Hex) {
  return traceCalls(llvm::ELF::EM_X86_64, llvm::fromHex(Hex));
}

TEST(X86, LengthsAreThoseOfLlvmsDisassembler) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86Disassembler();
  LLVMDisasmContextRef Oracle =
      LLVMCreateDisasm("x86_64-pc-linux-gnu", nullptr, 0, nullptr, nullptr);
  const char *Starts[] = {"",     "48",   "4d",     "66",     "0f",  "480f",
                          "660f", "f30f", "660f38", "660f3a", "c5",  "c4e1",
                          "c4e2", "c4e3", "62f1",   "62f2",   "62f3"};
  std::mt19937 Random(1);
  unsigned Compared = 0;
  for (int Round = 0; Round != 100000; ++Round) {
    std::string Code = llvm::fromHex(Starts[Random() % std::size(Starts)]);
    while (Code.size() != 15)
      Code += char(Random());
    char Text[128];
    size_t Length =
        LLVMDisasmInstruction(Oracle, reinterpret_cast<uint8_t *>(Code.data()),
                              Code.size(), 0, Text, sizeof(Text));
    std::optional<x86::Instruction> Op = x86::decode(Code);
    // LLVM shows some prefixes as instructions of their own.
    if (!Length || !Op ||
        (Length < Op->Size && !x86::decode(Code.substr(0, Length)) &&
         Length <= 2))
      continue;
    // AMD and Intel differ on 16-bit branches, which no compiler emits.
    if (Op->Is16Bit && Op->IsRelativeBranch)
      continue;
    ++Compared;
    EXPECT_EQ(Op->Size, Length) << llvm::toHex(Code) << Text;
  }
  LLVMDisasmDispose(Oracle);
  EXPECT_GT(Compared, 30000U);
}

TEST(X86, DecodesOperands) {
  // mov 0x10(%r9,%rcx,8), %r10
  std::optional<x86::Instruction> Op = x86::decode(llvm::fromHex("4d8b54c910"));
  ASSERT_TRUE(Op);
  EXPECT_EQ(
      std::tuple(Op->Reg, Op->Base, Op->Index, Op->Scale, Op->Displacement),
      std::tuple(10U, 9U, 1U, 3U, 0x10U));
  EXPECT_FALSE(x86::decode(llvm::fromHex("4d8b54c9")));
}

TEST(X86, FollowsArgumentsToACall) {
  EXPECT_EQ(traceX86("488d3df9010000" // lea 0x1200(%rip), %rdi
                     "488b35f2f7ffff" // mov 0x800(%rip), %rsi
                     "ba05000000"     // mov $5, %edx
                     "31c9"           // xor %ecx, %ecx
                     "e8e6f0ffff"     // call 0x100
                     "c3"),
            "100(1200, 77, 5, 0) more");
}

TEST(X86, ACallKeepsOnlyPreservedRegisters) {
  EXPECT_EQ(traceX86("bb01000000" // mov $1, %ebx
                     "be02000000" // mov $2, %esi
                     "e8f1f0ffff" // call 0x100
                     "4889df"     // mov %rbx, %rdi
                     "e8e9f0ffff" // call 0x100
                     "c3"),
            "100(?, 2, ?, ?) 100(1, ?, ?, ?) more");
}

TEST(X86, TakesBothBranchesAndForgetsWhatItCannotCompute) {
  EXPECT_EQ(traceX86("bf01000000" // mov $1, %edi
                     "7409"       // je past the first ret
                     "0faff8"     // imul %eax, %edi
                     "e8f1f0ffff" // call 0x100
                     "c3"
                     "e8ebf1ffff" // call 0x200
                     "c3"),
            "200(1, ?, ?, ?) 100(?, ?, ?, ?) more");
}

TEST(X86, SaysWhenACallMayHaveGoneUnseen) {
  std::string Long;
  while (Long.size() != 4000)
    Long += "90";
  EXPECT_EQ(traceX86(Long + "c3"), "more");
  EXPECT_EQ(traceX86("ffe0"), "?(?, ?, ?, ?) more");
  EXPECT_EQ(traceX86("06"), "more");
  EXPECT_EQ(traceX86("ebfe"), "1000(?, ?, ?, ?) end");
}

} // namespace ompnames::object
