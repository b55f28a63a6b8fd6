//===- SameCode.cpp - Compare the emissions of one directive --------------===//

#include "naming/SameCode.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace ompnames {

using namespace llvm;

namespace {

/// Walks two functions in step, and pairs their values as it meets them.
class CodeComparer {
public:
  bool run(const Function &Left, const Function &Right) {
    for (Waiting = {{&Left, &Right}}; !Waiting.empty();) {
      auto [One, Other] = Waiting.pop_back_val();
      if (!haveSameBody(*One, *Other))
        return false;
    }
    return true;
  }

private:
  bool haveSameBody(const Function &Left, const Function &Right) {
    if (Left.arg_size() != Right.arg_size())
      return false;
    for (const auto &[One, Other] : zip(Left.args(), Right.args()))
      Partners[&One] = &Other;
    auto Ones = instructions(Left), Others = instructions(Right);
    return std::equal(Ones.begin(), Ones.end(), Others.begin(), Others.end(),
                      [&](const Instruction &One, const Instruction &Other) {
                        return isSameInstruction(One, Other);
                      });
  }

  bool isSameInstruction(const Instruction &One, const Instruction &Other) {
    const auto *Test = dyn_cast<CmpInst>(&One);
    return One.getOpcode() == Other.getOpcode() && pair(&One, &Other) &&
           (!Test ||
            Test->getPredicate() == cast<CmpInst>(Other).getPredicate()) &&
           std::equal(One.op_begin(), One.op_end(), Other.op_begin(),
                      Other.op_end(), [&](const Use &Left, const Use &Right) {
                        return pair(Left->stripPointerCasts(),
                                    Right->stripPointerCasts());
                      });
  }

  bool pair(const Value *One, const Value *Other) {
    if (One == Other)
      return true;
    if (One->getValueID() != Other->getValueID() ||
        isa<ConstantInt, ConstantFP>(One))
      return false;
    // Each emission has its own source locations, counters and private types.
    if (!isa<Function, Argument, Instruction, BasicBlock>(One))
      return true;
    auto [Partner, IsNew] = Partners.try_emplace(One, Other);
    const auto *Callee = dyn_cast<Function>(One);
    if (!IsNew || !Callee)
      return Partner->second == Other;
    Waiting.emplace_back(Callee, cast<Function>(Other));
    return Callee->hasLocalLinkage() &&
           Waiting.back().second->hasLocalLinkage();
  }

  DenseMap<const Value *, const Value *> Partners;
  SmallVector<std::pair<const Function *, const Function *>, 4> Waiting;
};

} // namespace

bool areSameCode(ArrayRef<const Function *> Bodies) {
  return all_of(Bodies, [&](const Function *Each) {
    return Each == Bodies.front() || CodeComparer().run(*Bodies.front(), *Each);
  });
}

} // namespace ompnames
