#include "ompnames/code/IrHash.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include <gtest/gtest.h>

namespace ompnames {
namespace {

/// Compares two regions whose outlined functions compute \p One and \p Other.
bool areSame(llvm::StringRef One, llvm::StringRef Other) {
  const char *Region = R"(
    define internal i32 @{0}.outlined(i32 %x, i32 %y) {{
      %r = {1}
      ret i32 %r
    }
    define internal i32 @{0}(i32 %x) {{
      %r = call i32 @{0}.outlined(i32 %x, i32 1)
      ret i32 %r
    })";
  std::string Text = llvm::formatv(Region, "one", One).str() +
                     llvm::formatv(Region, "other", Other).str() +
                     "declare i32 @f()\ndeclare i32 @g()";
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Failure;
  auto Code = llvm::parseAssemblyString(Text, Failure, Context);
  EXPECT_TRUE(Code) << Failure.getMessage().str();
  return Code &&
         areSameCode({Code->getFunction("one"), Code->getFunction("other")});
}

TEST(SameCode, AcceptsCopies) {
  EXPECT_TRUE(areSame("add i32 %x, 2", "add i32 %x, 2"));
  EXPECT_TRUE(areSame("call i32 @f()", "call i32 @f()"));
}

TEST(SameCode, SeesIntoOutlinedFunctions) {
  EXPECT_FALSE(areSame("add i32 %x, 2", "mul i32 %x, 2"));
  EXPECT_FALSE(areSame("add i32 %x, 2", "add i32 %x, 3"));
  EXPECT_FALSE(areSame("add i32 %x, 2", "add i32 %y, 2"));
  EXPECT_FALSE(areSame("call i32 @f()", "call i32 @g()"));
}

} // namespace
} // namespace ompnames
