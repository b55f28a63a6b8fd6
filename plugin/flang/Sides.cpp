//===- Sides.cpp - Compare what Flang's host and a device see -------------===//
//
// Only the host has macros such as __x86_64__, so kinds and types can differ.
// The host describes its derived types and its kernels' arguments, and a device
// compares those that it uses. A difference is a warning. Where the data is
// plainly an argument's, the kernel also stops.
//
//===----------------------------------------------------------------------===//

#include "core/Compat.h"
#include "flang/Steps.h"
#include "ir/Traps.h"
#include "ompnames/ClangNames.h"
#include "ompnames/FlangNames.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace ompnames {

using namespace llvm;

using Fields = SmallVector<std::string, 8>;

/// Its size, and then the offset of each component.
static Fields describeType(StructType &Derived, const DataLayout &Sizes) {
  const StructLayout &Layout = *Sizes.getStructLayout(&Derived);
  Fields Numbers = {utostr(Layout.getSizeInBytes())};
  for (TypeSize Offset : Layout.getMemberOffsets())
    Numbers.push_back(utostr(Offset));
  return Numbers;
}

/// The loads by which an outlined function gets what \p Store puts into its
/// record of arguments. The call that hands that on is in the same block.
static SmallVector<Value *> receiversOf(StoreInst &Store) {
  auto *Field = dyn_cast<GetElementPtrInst>(Store.getPointerOperand());
  SmallVector<Value *> Loads;
  if (!Field || Field->getNumIndices() != 2 ||
      !isa<AllocaInst>(Field->getPointerOperand()->stripPointerCasts()))
    return Loads;
  for (Instruction *Next = &Store; Next; Next = Next->getNextNode())
    for (Value *Operand : Next->operand_values())
      if (auto *Outlined = dyn_cast<Function>(Operand);
          Outlined && Outlined->getName().contains(".omp_par") &&
          !Outlined->arg_empty()) {
        for (User *By : std::prev(Outlined->arg_end())->users())
          if (auto *Same = dyn_cast<GetElementPtrInst>(By);
              Same &&
              Same->getSourceElementType() == Field->getSourceElementType() &&
              Same->getOperand(2) == Field->getOperand(2))
            copy_if(Same->users(), std::back_inserter(Loads),
                    IsaPred<LoadInst>);
        return Loads;
      }
  return Loads;
}

namespace {

/// What a region does with one argument, also in its teams and threads.
struct ArgumentUses {
  explicit ArgumentUses(Argument &Given) {
    Waiting.push_back({&Given, Data});
    while (!Waiting.empty()) {
      auto [Address, Leads] = Waiting.pop_back_val();
      if (Seen.insert(Address).second)
        for (User *By : Address->users())
          follow(*Address, Leads, *cast<Instruction>(By));
    }
  }

  /// The kind of number in all of `Accesses`, or "-".
  std::string kind() const {
    if (Accesses.empty() ||
        !all_equal(map_range(Accesses, [](Instruction *Step) {
          return getLoadStoreType(Step);
        })))
      return "-";
    const Type &Number = *getLoadStoreType(Accesses.front());
    return !Number.isIntegerTy() && !Number.isFloatingPointTy()
               ? "-"
               : (Number.isIntegerTy() ? "integer(" : "real(") +
                     utostr(Number.getScalarSizeInBits() / 8) + ")";
  }

  /// Whether the region may read only what it has written itself.
  bool mayBeScratch() const {
    auto Store = find_if(Touches, IsaPred<StoreInst>);
    if (IsHandedOn || Store == Touches.end() || !isRead())
      return IsHandedOn;
    return any_of(Touches,
                  [&](Instruction *Step) {
                    return Step->getFunction() != (*Store)->getFunction();
                  }) ||
           isa<StoreInst>(*find_if(
               instructions(*(*Store)->getFunction()),
               [&](Instruction &Step) { return Touches.contains(&Step); }));
  }

  bool isRead() const { return any_of(Touches, IsaPred<LoadInst>); }

  /// The loads and stores of its value or its elements.
  std::vector<Instruction *> Accesses;
  std::vector<GetElementPtrInst *> Offsets;

private:
  /// A slot holds the argument itself, or a descriptor's address of the data.
  enum Target { Data, Slot, Component };

  void follow(Value &Address, Target Leads, Instruction &Step) {
    if (isa<AddrSpaceCastInst>(Step))
      return Waiting.push_back({&Step, Leads});
    if (auto *Copy = dyn_cast<MemTransferInst>(&Step);
        Copy && Copy->getRawSource() == &Address && Leads == Data)
      return Waiting.push_back({Copy->getRawDest(), Data});
    if (auto *Offset = dyn_cast<GetElementPtrInst>(&Step)) {
      auto *Record = dyn_cast<StructType>(Offset->getSourceElementType());
      Offsets.push_back(Offset);
      if (!Record || Record->hasName())
        Waiting.push_back({Offset, Record ? Component : Leads});
      else if (Leads == Data && Offset->hasAllZeroIndices())
        Waiting.push_back({Offset, Slot});
    } else if (getLoadStorePointerOperand(&Step) == &Address) {
      if (!getLoadStoreType(&Step)->isPointerTy())
        Touches.insert(&Step);
      if (Leads == Component || Step.isAtomic())
        return;
      if (!getLoadStoreType(&Step)->isPointerTy())
        Accesses.push_back(&Step);
      else if (Leads == Slot && isa<LoadInst>(Step))
        Waiting.push_back({&Step, Data});
    } else if (auto *Call = dyn_cast<CallBase>(&Step)) {
      IsHandedOn |= Call->getCalledOperand()->getName().starts_with("_Q") ||
                    Call->getCalledOperand()->getName().ends_with("_");
    } else if (auto *Store = dyn_cast<StoreInst>(&Step)) {
      for (Value *Received : receiversOf(*Store))
        Waiting.push_back({Received, Leads});
      if (isa<Argument>(Address) &&
          !isa<GetElementPtrInst>(Store->getPointerOperand()))
        Waiting.push_back({Store->getPointerOperand(), Slot});
    }
  }

  SmallVector<std::pair<Value *, Target>> Waiting;
  SmallPtrSet<Value *, 16> Seen;
  /// `Accesses`, and those of its components.
  SmallSetVector<Instruction *, 8> Touches;
  /// To a procedure of the program's, which may fill it.
  bool IsHandedOn = false;
};

} // namespace

/// Bits of a map's type.
constexpr uint64_t ToOrFrom = 0x3, IsArgument = 0x20, ByValue = 0x100,
                   Attaches = 0x4000, MemberOf = 0xffffULL << 48;

/// Whether a data directive of the file maps anything without a copy. A
/// region's own map then copies nothing either, if it is of the same data.
static bool allocatesData(const Module &Code) {
  const Function *Begin = Code.getFunction("__tgt_target_data_begin_mapper");
  if (!Begin)
    return false;
  for (const User *Call : Begin->users())
    for (const Value *Operand : Call->operand_values()) {
      const auto *Types = Operand->getName().starts_with(".offload_maptypes")
                              ? dyn_cast<GlobalVariable>(Operand)
                              : nullptr;
      auto TypeAt = [&](unsigned Index) {
        return dyn_cast_or_null<ConstantInt>(
            Types->getInitializer()->getAggregateElement(Index));
      };
      for (unsigned Index = 0; Types && TypeAt(Index); ++Index) {
        uint64_t Type = TypeAt(Index)->getZExtValue();
        bool IsParent = !(Type & MemberOf) && TypeAt(Index + 1) &&
                        (TypeAt(Index + 1)->getZExtValue() & MemberOf);
        if (!IsParent && !(Type & (ToOrFrom | Attaches)))
          return true;
      }
    }
  return false;
}

/// For each argument of the region's launch: "value", "copied", or "alloc" if
/// its maps may copy no data.
static Fields describeMaps(const Function &Body, bool MayBeAllocated) {
  const GlobalVariable *Id = Body.getParent()->getNamedGlobal(
      ("." + Body.getName() + RegionIdSuffix).str());
  const ConstantDataArray *Types = nullptr;
  for (const User *Launch : Id ? Id->users() : Body.users())
    for (const auto *Step = dyn_cast<Instruction>(Launch); Step && !Types;
         Step = Step->getPrevNode())
      if (isa<StoreInst>(Step) &&
          Step->getOperand(0)->getName().starts_with(".offload_maptypes"))
        Types = dyn_cast<ConstantDataArray>(
            cast<GlobalVariable>(Step->getOperand(0))->getInitializer());
  Fields Maps;
  for (unsigned Index = 0; Types && Index != Types->getNumElements(); ++Index) {
    uint64_t Type = Types->getElementAsInteger(Index);
    const char *Kind = Type & ByValue                         ? "value"
                       : (Type & ToOrFrom) && !MayBeAllocated ? "copied"
                                                              : "alloc";
    // A descriptor is always copied, and the map of its data comes last.
    if (Type & IsArgument)
      Maps.push_back(Kind);
    else if (!Maps.empty() && !(Type & Attaches))
      Maps.back() = Kind;
  }
  return Maps;
}

/// Flang 23 adds a last one of its own, on both sides.
static auto variablesOf(Function &Region, unsigned First = 0) {
  return drop_end(drop_begin(Region.args(), First),
                  LLVM_VERSION_MAJOR >= 23 && !Region.arg_empty());
}

void describeHost(Module &Code, Renaming &Names) {
  for (StructType *Derived : Code.getIdentifiedStructTypes())
    if (Derived->getName().starts_with("_Q") && Derived->isSized())
      Names.add(("type " + Derived->getName()).str(),
                join(describeType(*Derived, Code.getDataLayout()), " "));
  bool MayBeAllocated = allocatesData(Code);
  for (Function &Body : Code)
    if (KernelName::parse(Body.getName())) {
      Fields Kinds;
      // The others are what only the host computes, such as a loop's bounds.
      for (Argument &Given : variablesOf(Body))
        if (Given.getType()->isPointerTy())
          Kinds.push_back(ArgumentUses(Given).kind());
      Names.add(("arguments " + Body.getName()).str(), join(Kinds, " "));
      Names.add(("maps " + Body.getName()).str(),
                join(describeMaps(Body, MayBeAllocated), " "));
    }
}

namespace {

class SideComparer {
public:
  SideComparer(Module &Code, const Renaming &Names, StringRef File)
      : Code(Code), Names(Names), File(File) {}

  void run() {
    for (Function &Body : Code)
      for (Instruction &Step : instructions(Body))
        if (auto *Offset = dyn_cast<GetElementPtrInst>(&Step))
          compareTypes(*Offset);
    for (Function &Body : Code)
      if (KernelName::parse(Body.getName()))
        compareArguments(Body);
  }

private:
  std::optional<Fields> onHost(const Twine &Key) const {
    const std::string *Text = Names.find(Key.str());
    SmallVector<StringRef> Words;
    if (Text)
      SplitString(*Text, Words);
    return Text ? std::optional(Fields(Words.begin(), Words.end()))
                : std::nullopt;
  }

  void warn(const Twine &Difference, StringRef Kind) {
    if (!Said.insert(Difference.str()).second)
      return;
    printEscapedString(File, errs());
    errs() << ": warning: " << Difference
           << "; only the host has macros such as __x86_64__ [" << Kind
           << "] [ompnames]\n";
  }

  void compareTypes(GetElementPtrInst &Offset) {
    for (auto Step = gep_type_begin(Offset); Step != gep_type_end(Offset);
         ++Step) {
      auto *Derived = Step.isStruct()
                          ? Step.getStructType()
                          : dyn_cast<StructType>(Step.getIndexedType());
      const auto *Index = dyn_cast<ConstantInt>(Step.getOperand());
      if (!Derived || !Derived->hasName() ||
          (!Step.isStruct() && Index && Index->isZero()))
        continue;
      std::optional<Fields> Host = onHost("type " + Derived->getName());
      Fields Own = describeType(*Derived, Code.getDataLayout());
      size_t Used = Step.isStruct() ? Index->getZExtValue() + 1 : 0;
      // With other components, a number doesn't say which is meant.
      bool HasSameComponents = Host && Host->size() == Own.size();
      if (!Host || (HasSameComponents && (*Host)[Used] == Own[Used]))
        continue;
      warn("the type " + Derived->getName().rsplit('T').second +
               " has another layout on the device, which would misread it",
           "layout");
      if (HasSameComponents || (!Used && (*Host)[0] != Own[0]))
        Misplaced[&Offset] = Step.isStruct() ? nullptr : Step.getOperand();
    }
  }

  void compareArguments(Function &Kernel) {
    std::optional<Fields> Host = onHost("arguments " + Kernel.getName());
    if (!Host || Kernel.arg_empty())
      return;
    KernelName Name = *KernelName::parse(Kernel.getName());
    std::string Region = "the target region of " +
                         demangleProcedure(Name.Parent) + " at line " +
                         utostr(Name.Line);
    auto Variables = variablesOf(Kernel, compat::ImplicitKernelArguments);
    if (Host->size() != range_size(Variables))
      warn(Region + " uses other variables on the device than on the host, so "
                    "its kernel may misread its arguments",
           "captures");
    Fields Maps = onHost("maps " + Kernel.getName()).value_or(Fields());
    SetVector<Instruction *> Misreads;
    for (auto [Index, Given] : enumerate(Variables)) {
      ArgumentUses Uses(Given);
      std::vector<Instruction *> Wrong;
      copy_if(Uses.Offsets, std::back_inserter(Wrong),
              [&](GetElementPtrInst *Offset) {
                return Misplaced.contains(Offset);
              });
      if (Index >= Host->size()) {
        copy_if(Uses.Accesses, std::back_inserter(Wrong), IsaPred<LoadInst>);
      } else if (std::string Own = Uses.kind();
                 Own != (*Host)[Index] && Own != "-" && (*Host)[Index] != "-") {
        warn(Twine(Region) + " takes a " + (*Host)[Index] +
                 " of the host's for a " + Own,
             "layout");
        append_range(Wrong, Uses.Accesses);
      }
      StringRef Map = Index < Maps.size() ? StringRef(Maps[Index]) : "";
      if (!Uses.mayBeScratch() && Map != "alloc" &&
          (Map != "value" || Uses.isRead()))
        Misreads.insert_range(Wrong);
    }
    if (Misreads.empty())
      return;
    Function &Stop = defineTrap(
        Code,
        "ompnames_trap_" + Kernel.getName().drop_front(KernelPrefix.size()),
        {File.str(), Name.Line}, "the host has laid out this data otherwise");
    for (Instruction *At : Misreads) {
      if (Value *Index = Misplaced.lookup(At))
        At =
            SplitBlockAndInsertIfThen(IRBuilder<>(At).CreateIsNotNull(Index),
                                      At->getIterator(), /*Unreachable=*/false);
      IRBuilder<>(At).CreateCall(&Stop);
    }
    markKernel(Code, MisreadPrefix, Kernel.getName());
  }

  Module &Code;
  const Renaming &Names;
  StringRef File;
  StringSet<> Said;
  /// These misread, if they lead into an argument; one with an index unless
  /// that is zero.
  DenseMap<const Instruction *, Value *> Misplaced;
};

} // namespace

void compareWithHost(Module &Code, const Renaming &Names, StringRef File) {
  SideComparer(Code, Names, File).run();
}

} // namespace ompnames
