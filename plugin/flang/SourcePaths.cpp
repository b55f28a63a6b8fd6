//===- SourcePaths.cpp - The paths that Flang puts into code --------------===//
//
// Many functions of Fortran's runtime take a file and a line, for their errors:
//
//   call @_FortranAAssign(%a, %b, @_QQclX2F746D702F..., i32 5)
//
// A string of the program's own may share that constant, and must keep its
// text. So a path is known by its use.
//
//===----------------------------------------------------------------------===//

#include "flang/Steps.h"
#include "ompnames/FlangNames.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

namespace ompnames {

using namespace llvm;

/// Empty unless \p Address is one of Flang's literals, and ends in a zero byte.
static StringRef cStringAt(const Value &Address) {
  const auto *Literal = dyn_cast<GlobalVariable>(Address.stripPointerCasts());
  if (!Literal || !Literal->hasInitializer() ||
      !Literal->getName().starts_with("_QQcl"))
    return "";
  const auto *Text = dyn_cast<ConstantDataArray>(Literal->getInitializer());
  return Text && Text->isCString() ? Text->getAsCString() : "";
}

bool isSourcePath(const CallBase &Call, unsigned Position) {
  // The length of a program's string has 64 bits.
  return Position + 1 < Call.arg_size() &&
         Call.getArgOperand(Position + 1)->getType()->isIntegerTy(32) &&
         Call.getCalledOperand()->getName().starts_with(FortranRuntimePrefix) &&
         !cStringAt(*Call.getArgOperand(Position)).empty();
}

static GlobalVariable *addString(GlobalVariable &Beside, StringRef Bytes) {
  Constant *Text = ConstantDataArray::getString(Beside.getContext(), Bytes);
  auto *String = new GlobalVariable(
      *Beside.getParent(), Text->getType(), /*isConstant=*/true,
      GlobalValue::PrivateLinkage, Text, ".source", &Beside,
      GlobalValue::NotThreadLocal, Beside.getAddressSpace());
  String->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return String;
}

void remapSourcePaths(Module &Code, const Paths &Files) {
  if (!Files.hasPrefixMap())
    return;
  DenseMap<const Value *, GlobalVariable *> Replacements;
  auto Remap = [&](Use &Path) {
    auto *Old = cast<GlobalVariable>(Path->stripPointerCasts());
    GlobalVariable *&New = Replacements[Old];
    if (auto Mapped = New ? std::nullopt : Files.remap(cStringAt(*Old)))
      New = addString(*Old, *Mapped);
    if (New)
      Path = ConstantExpr::getPointerCast(New, Path->getType());
  };
  for (Function &Procedure : Code)
    for (Instruction &Step : instructions(Procedure))
      if (auto *Call = dyn_cast<CallBase>(&Step))
        for (Use &Argument : Call->args())
          if (isSourcePath(*Call, Argument.getOperandNo()))
            Remap(Argument);

  // A device's module also has the literals of the host's procedures.
  for (GlobalVariable &Literal : make_early_inc_range(Code.globals()))
    if (StringRef Text = cStringAt(Literal);
        !Text.empty() && Files.remap(Text)) {
      Literal.removeDeadConstantUsers();
      if (Literal.use_empty())
        Literal.eraseFromParent();
    }
}

} // namespace ompnames
