//===- DebugInfo.cpp - Make Flang's debug information reproducible --------===//

#include "flang/DebugInfo.h"
#include "ir/Metadata.h"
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

/// Flang lists a procedure's modules by their addresses in its own memory.
static void sortImports(DISubprogram &Procedure) {
  auto *Retained = cast_or_null<MDTuple>(Procedure.getRawRetainedNodes());
  if (!Retained)
    return;
  SmallVector<Metadata *> Nodes(Retained->op_begin(), Retained->op_end());
  stable_sort(Nodes, [](const Metadata *Left, const Metadata *Right) {
    return keyOf(Left) < keyOf(Right);
  });
  Procedure.replaceRetainedNodes(MDTuple::get(Procedure.getContext(), Nodes));
}

static void remapFile(DIFile &File, const Paths &Files) {
  for (auto [Operand, Path] :
       {std::pair(0, File.getFilename()), std::pair(1, File.getDirectory())})
    if (auto Mapped = Files.remap(Path))
      File.replaceOperandWith(Operand,
                              MDString::get(File.getContext(), *Mapped));
}

void settleDebugInfo(Module &Code, const Paths &Files) {
  if (Code.debug_compile_units().empty())
    return;
  for (MDNode *Node : findDebugNodes(Code))
    if (auto *Procedure = dyn_cast<DISubprogram>(Node))
      sortImports(*Procedure);
    else if (auto *File = dyn_cast<DIFile>(Node))
      remapFile(*File, Files);
}

} // namespace ompnames
