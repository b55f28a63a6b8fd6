//===- Imports.cpp - One order for the `use` statements under -g ----------===//

#include "flang/Imports.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

/// What is no import comes first, and keeps its order.
static std::tuple<bool, StringRef, StringRef> keyOf(const Metadata *Node) {
  const auto *Import = dyn_cast<DIImportedEntity>(Node);
  if (!Import)
    return {};
  const DINode *Entity = Import->getEntity();
  if (const auto *Variable = dyn_cast_or_null<DIGlobalVariable>(Entity))
    return {true, Variable->getLinkageName(), Import->getName()};
  const auto *Scope = dyn_cast_or_null<DIScope>(Entity);
  return {true, Scope ? Scope->getName() : "", Import->getName()};
}

void sortImports(Module &Code) {
  for (const Function &Procedure : Code) {
    DISubprogram *Described = Procedure.getSubprogram();
    auto *Retained =
        Described ? cast_or_null<MDTuple>(Described->getRawRetainedNodes())
                  : nullptr;
    if (!Retained)
      continue;
    SmallVector<Metadata *> Nodes(Retained->op_begin(), Retained->op_end());
    stable_sort(Nodes, [](const Metadata *Left, const Metadata *Right) {
      return keyOf(Left) < keyOf(Right);
    });
    Described->replaceRetainedNodes(MDTuple::get(Code.getContext(), Nodes));
  }
}

} // namespace ompnames
