//===- Positions.cpp - What the runtime says of a launch ------------------===//

#include "authors/Positions.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace ompnames {

using namespace llvm;

/// The runtime splits at semicolons, and writes to a terminal and to JSON.
static std::string asField(StringRef Text) {
  std::string Field = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  for (char &Byte : Field)
    if (Byte == ';' || (isASCII(Byte) && !isPrint(Byte)))
      Byte = ' ';
  return Field;
}

/// Having a name, it won't get the prefix map a second time.
static GlobalVariable *addConstantBeside(GlobalVariable &Model,
                                         Constant *Value) {
  auto *Added = new GlobalVariable(
      *Model.getParent(), Value->getType(),
      /*isConstant=*/true, GlobalValue::PrivateLinkage, Value, ".launch");
  Added->copyAttributesFrom(&Model);
  return Added;
}

void showAsWritten(GlobalVariable &RegionId, const KernelDetails &Kernel,
                   const SourcePoint &Site) {
  const SourcePoint &At = Kernel.Source.Line ? Kernel.Source : Site;
  StringRef Title = !Kernel.Label.empty()   ? Kernel.Label
                    : !Kernel.Title.empty() ? Kernel.Title
                                            : Kernel.Function;
  std::string Position = ";" + asField(At.File) + ";" + asField(Title) + ";" +
                         utostr(At.Line) + ";" + utostr(At.Column) + ";;";
  for (User *By : RegionId.users()) {
    auto *Launch = dyn_cast<CallBase>(By);
    auto *Old =
        Launch ? dyn_cast<GlobalVariable>(Launch->getArgOperand(0)) : nullptr;
    if (!Old ||
        !is_contained(ClangLaunches, Launch->getCalledOperand()->getName()))
      continue;
    // An ident_t is {0, flags, 0, length, string}.
    SmallVector<Constant *, 5> Fields;
    for (Value *Field : Old->getInitializer()->operands())
      Fields.push_back(cast<Constant>(Field));
    Fields[3] = ConstantInt::get(Fields[3]->getType(), Position.size());
    Fields[4] = ConstantExpr::getPointerCast(
        addConstantBeside(
            *Old, ConstantDataArray::getString(Old->getContext(), Position)),
        Fields[4]->getType());
    Launch->setArgOperand(
        0, addConstantBeside(
               *Old, ConstantStruct::get(cast<StructType>(Old->getValueType()),
                                         Fields)));
  }
}

} // namespace ompnames
