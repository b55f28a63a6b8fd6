//===- RegionHash.cpp - Hash a region's IR, and all that it reaches -------===//

#include "flang/RegionHash.h"
#include "flang/SourcePaths.h"
#include "ompnames/FlangNames.h"
#include "llvm/IR/Instructions.h"

namespace ompnames {

using namespace llvm;

HashNode RegionHasher::hashRegion(const Function &Body, const GlobalValue *Id) {
  return hashReach([&] {
    addValue(Body);
    if (Id)
      for (const User *By : Id->users())
        if (const auto *Launch = dyn_cast<CallBase>(By))
          addLaunch(*Launch);
  });
}

/// Clauses such as `map` and `num_teams` show only in the launch's arguments.
void RegionHasher::addLaunch(const CallBase &Launch) {
  const Value *Arguments = Launch.getArgOperand(Launch.arg_size() - 1);
  for (const User *Field : Arguments->users())
    for (const User *By : Field->users())
      if (const auto *Store = dyn_cast<StoreInst>(By);
          Store && isa<Constant>(Store->getValueOperand()))
        addValue(*Store->getValueOperand());
}

bool RegionHasher::isOfRuntime(const GlobalValue &Global) const {
  LibFunc Standard{};
  return Library.getLibFunc(Global.getName(), Standard) ||
         any_of(std::array<StringRef, 5>{".", "__kmpc_", "llvm.", "omp_",
                                         FortranRuntimePrefix},
                [&](StringRef Start) {
                  return Global.getName().starts_with(Start);
                });
}

void RegionHasher::addGlobal(const GlobalValue &Global) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Global);
  bool IsMutable = Variable && !Variable->isConstant();
  // OpenMP's positions are the only constants without a name.
  if (Variable && !IsMutable && !Global.hasName())
    return;
  if (IsMutable || Global.isDeclaration())
    Fields.add(Global.getName());
  if ((IsMutable || Global.isDeclaration()) && !isOfRuntime(Global))
    Current->Flags |= IsMutable && !Global.hasLocalLinkage()
                          ? UsesExportedVariable
                          : MayDifferByLibrary;
  addDefinition(Global);
}

void RegionHasher::addOperands(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  if (Call && Call->isIndirectCall())
    Current->Flags |= MayDifferByLibrary;
  for (unsigned Position = 0; Position < Step.getNumOperands(); ++Position)
    if (Call && isSourcePath(*Call, Position))
      ++Position;
    else
      addValue(*Step.getOperand(Position));
}

} // namespace ompnames
