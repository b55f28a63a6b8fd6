//===- RegionHash.cpp - Hash a region's IR, and all that it reaches -------===//
//
// The text of a region doesn't say what it does: `x = x / 4` depends on a kind
// from a macro, a module or a flag. The host's IR does, before any pass has
// run. Its version of the region lacks the clauses, which variables it is
// given, and the bounds of a combined construct's loop. Those are in the code
// that computes the launch's arguments.
//
// Positions and paths are left out, and so are the names that Flang makes up,
// which it numbers through the whole file.
//
//===----------------------------------------------------------------------===//

#include "flang/Steps.h"
#include "ompnames/code/IrHash.h"
#include "llvm/IR/IntrinsicInst.h"

namespace ompnames {

using namespace llvm;

/// The call that makes the task in which \p Outlined runs, as with `nowait`.
static const Instruction *findTask(const Function &Outlined) {
  for (const User *By : Outlined.users())
    if (const auto *Call = dyn_cast<CallBase>(By);
        Call &&
        Call->getFunction()->getName().starts_with(".omp_target_task_proxy"))
      for (const User *Maker : Call->getFunction()->users())
        if (Maker->getType()->isPointerTy())
          return dyn_cast<CallBase>(Maker);
  return nullptr;
}

/// The value of the user's variable doesn't count. But Flang also passes a
/// value in memory: through OpenMP's temporaries, which alone have names, a
/// descriptor, or a temporary for a single argument.
static bool isTemporary(const AllocaInst &Memory) {
  const auto *Record = dyn_cast<StructType>(Memory.getAllocatedType());
  return Memory.hasName() || (Record && Record->isLiteral()) ||
         (Memory.hasNUses(2) &&
          count_if(Memory.users(), IsaPred<StoreInst>) == 1 &&
          count_if(Memory.users(), IsaPred<CallBase>) == 1);
}

/// From ";file;name;line;column;;". Flang 23 puts the name first.
static StringRef nameOfMap(const Value &Position) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Position);
  const auto *Text = dyn_cast_or_null<ConstantDataArray>(
      Variable ? Variable->getInitializer() : nullptr);
  StringRef Rest = Text ? Text->getAsCString() : "";
  // Other forms hold paths.
  if (!Rest.starts_with(";"))
    return "";
  for (unsigned Field = 0; Field != 4; ++Field)
    Rest = Rest.rsplit(';').first;
  Rest = LLVM_VERSION_MAJOR >= 23 ? Rest.substr(1).split(';').first
                                  : Rest.rsplit(';').second;
  return Rest == "unknown" ? "" : Rest;
}

namespace {

class RegionHasher : ReachHasher {
public:
  /// Only a call through a pointer reaches a type's bound procedures.
  explicit RegionHasher(bool FollowsBindings)
      : FollowsBindings(FollowsBindings) {}

  /// \p Id is null if the region has no kernel.
  RegionFacts hashRegion(const Function &Body, const GlobalValue *Id) {
    HashNode Region = hashReach([&] {
      Locals.clear();
      addValue(Body);
      for (const GlobalValue *Used : {Id, cast<GlobalValue>(&Body)})
        for (const User *By : Used ? Used->users() : Body.users())
          if (const auto *Launch = dyn_cast<CallBase>(By))
            addLaunch(*Launch);
      addSteps();
      addPlaces();
    });
    Facts.Code = Region.Hash;
    Facts.CallsPointer = Region.Flags;
    return std::exchange(Facts, {});
  }

private:
  void addLaunch(const Instruction &Launch) {
    follow(Launch);
    const Instruction *Task = Launch.getFunction()->hasLocalLinkage()
                                  ? findTask(*Launch.getFunction())
                                  : nullptr;
    for (const Instruction *Step = Task; Step; Step = Step->getNextNode()) {
      follow(*Step);
      if (const auto *Call = dyn_cast<CallBase>(Step);
          Call && !isa<IntrinsicInst>(Call) && is_contained(Call->args(), Task))
        break;
    }
    // An `if` clause branches just before.
    const BasicBlock *Block = (Task ? Task : &Launch)->getParent();
    if (const BasicBlock *Before = Block->getUniquePredecessor();
        Before && Block->getName().starts_with("omp_if."))
      follow(*Before->getTerminator()->getOperand(0));
  }

  void follow(const Value &Operand) {
    if (isa<Instruction, Argument>(Operand) &&
        Locals.try_emplace(&Operand, Locals.size() + 1).second)
      Steps.push_back(&Operand);
  }

  void addWritesTo(const Value &Memory) {
    for (const Use &Address : Memory.uses())
      if (const User *By = Address.getUser(); isa<GetElementPtrInst>(By))
        addWritesTo(*By);
      else if (isa<StoreInst>(By)
                   ? Address.getOperandNo() == 1
                   : isa<MemIntrinsic>(By) && Address.getOperandNo() == 0)
        follow(*By);
  }

  void addSteps() {
    for (size_t Index = 0; Index != Steps.size(); ++Index) {
      if (const auto *Dummy = dyn_cast<Argument>(Steps[Index])) {
        Fields.add(Dummy->getArgNo());
        continue;
      }
      const auto &Step = *cast<Instruction>(Steps[Index]);
      for (const Value *Operand : Step.operand_values()) {
        follow(*Operand);
        if (const auto *Table = dyn_cast<GlobalVariable>(Operand);
            Table && Table->getName().starts_with(".offload_"))
          if (auto *Data = dyn_cast<ConstantDataArray>(Table->getInitializer()))
            Facts.Maps += hashOf(Data->getRawDataValues());
      }
      addInstruction(Step);
      const auto *Memory = dyn_cast<AllocaInst>(&Step);
      if (!Memory)
        continue;
      if (!Memory->hasName())
        Variables.push_back(Memory);
      if (isTemporary(*Memory))
        addWritesTo(*Memory);
      // A dummy argument with `value`.
      for (const User *By : Memory->users())
        if (isa<StoreInst>(By) && isa<Argument>(By->getOperand(0)))
          follow(*By);
    }
    Steps.clear();
  }

  /// Only their order is in the hash, so that a new variable renames nothing.
  void addPlaces() {
    for (const AllocaInst *Variable : Variables) {
      if (Places.count(Variable))
        continue;
      // Flang puts each new one first, so this counts from the declared ones.
      unsigned Place = 0;
      for (const BasicBlock &Block : *Variable->getFunction())
        for (const Instruction &Step : reverse(Block))
          if (isa<AllocaInst>(Step) && !Step.hasName())
            Places[&Step] = Place++;
    }
    stable_sort(Variables, [&](const Value *Left, const Value *Right) {
      return Places[Left] < Places[Right];
    });
    for (const AllocaInst *Variable : std::exchange(Variables, {})) {
      Fields.add(Locals[Variable]);
      Facts.Places = hashOf(Facts.Places, Places[Variable]);
    }
  }

  void addGlobal(const GlobalValue &Global) override {
    const auto *Variable = dyn_cast<GlobalVariable>(&Global);
    StringRef Name = Global.getName();
    bool IsMutable = Variable && !Variable->isConstant();
    // OpenMP's positions are the only constants without a name.
    if (Variable && !IsMutable &&
        (Name.empty() || (!FollowsBindings && Name.contains("EXvX"))))
      return;
    if (Name.starts_with(".offload_mapnames")) {
      for (const Value *Map : Variable->getInitializer()->operand_values())
        Fields.add(nameOfMap(*Map));
      return;
    }
    if (IsMutable || Global.isDeclaration())
      Fields.add(Name);
    addDefinition(Global);
  }

  /// -g takes a string's descriptor apart, for the debugger alone.
  bool counts(const Instruction &Step) const override {
    return isa<LoadInst, ExtractValueInst>(Step) && !Step.isVolatile()
               ? any_of(Step.users(),
                        [&](const User *By) {
                          return counts(*cast<Instruction>(By));
                        })
               : IrHasher::counts(Step);
  }

  void addOperands(const Instruction &Step) override {
    const auto *Call = dyn_cast<CallBase>(&Step);
    Current->Flags |= Call && Call->isIndirectCall();
    for (unsigned Position = 0; Position < Step.getNumOperands(); ++Position)
      if (Call && isSourcePath(*Call, Position))
        ++Position;
      else
        addValue(*Step.getOperand(Position));
  }

  bool FollowsBindings;
  DenseMap<const Value *, unsigned> Places;
  /// These three are of the region that is being hashed.
  RegionFacts Facts;
  std::vector<const Value *> Steps;
  std::vector<const AllocaInst *> Variables;
};

} // namespace

void hashCode(MutableArrayRef<Region> Regions) {
  RegionHasher Direct(/*FollowsBindings=*/false), Bound(true);
  for (Region &Next : Regions) {
    Next.Facts = Direct.hashRegion(*Next.Body, Next.Id);
    if (Next.Facts.CallsPointer)
      Next.Facts = Bound.hashRegion(*Next.Body, Next.Id);
  }
}

} // namespace ompnames
