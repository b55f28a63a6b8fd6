//===- Sides.cpp - Compare what Flang's host and a device see -------------===//

#include "flang/Sides.h"
#include "ir/Traps.h"
#include "ompnames/FlangNames.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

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

/// The argument into which \p Address points, if that is plain to see.
static const Argument *argumentBehind(const Value *Address,
                                      bool ThroughComponents) {
  constexpr unsigned MaxSteps = 16;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    Address = Address->stripPointerCastsAndAliases();
    const auto *Load = dyn_cast<LoadInst>(Address);
    const auto *Offset = dyn_cast<GetElementPtrInst>(Address);
    if (Offset &&
        (ThroughComponents || !Offset->getSourceElementType()->isStructTy())) {
      Address = Offset->getPointerOperand();
      continue;
    }
    if (!Load)
      return dyn_cast<Argument>(Address);
    // A device's kernel spills each argument, once.
    const Value *Slot = Load->getPointerOperand();
    if (!isa<AllocaInst>(Slot->stripPointerCasts()) ||
        count_if(Slot->users(), IsaPred<StoreInst>) != 1)
      break;
    Address = find_if(Slot->users(), IsaPred<StoreInst>)->getOperand(0);
  }
  return nullptr;
}

/// For each argument that the host passes, the kind of number that is read or
/// written there: "-" unless that is one kind.
static Fields describeArguments(const Function &Kernel, size_t Skipped) {
  Fields Kinds(Kernel.arg_size());
  for (const Instruction &Step : instructions(Kernel)) {
    const Value *Address = getLoadStorePointerOperand(&Step);
    const Argument *Given = Address ? argumentBehind(Address, false) : nullptr;
    if (!Given)
      continue;
    const Type &Number = *getLoadStoreType(&Step);
    std::string Kind = (Number.isIntegerTy() ? "integer(" : "real(") +
                       utostr(Number.getScalarSizeInBits() / 8) + ")";
    std::string &Known = Kinds[Given->getArgNo()];
    Known = (Number.isIntegerTy() || Number.isFloatingPointTy()) &&
                    (Known.empty() || Known == Kind)
                ? Kind
                : "-";
  }
  replace(Kinds, std::string(), std::string("-"));
  return Fields(drop_begin(Kinds, Skipped));
}

void describeHost(const Module &Code, Renaming &Names) {
  for (StructType *Derived : Code.getIdentifiedStructTypes())
    if (Derived->getName().starts_with("_Q") && Derived->isSized())
      Names.add(("type " + Derived->getName()).str(),
                join(describeType(*Derived, Code.getDataLayout()), " "));
  for (const Function &Body : Code)
    if (KernelName::parse(Body.getName())) {
      // What only the host computes, such as a loop's bounds, comes first.
      size_t Computed = count_if(Body.args(), [](const Argument &Given) {
        return !Given.getType()->isPointerTy();
      });
      Names.add(("arguments " + Body.getName()).str(),
                join(describeArguments(Body, Computed), " "));
    }
}

namespace {

class SideComparer {
public:
  SideComparer(Module &Code, const Renaming &Names, StringRef File)
      : Code(Code), Names(Names), File(File) {}

  void run() {
    for (Function &Body : Code) {
      for (Instruction &Step : instructions(Body))
        if (auto *Offset = dyn_cast<GetElementPtrInst>(&Step))
          compareTypes(*Offset);
      if (KernelName::parse(Body.getName()))
        compareArguments(Body);
    }
    for (auto [At, Count] : zip(Misreads, seq(Misreads.size()))) {
      StringRef Kernel = At->getFunction()->getName();
      IRBuilder<>(At).CreateCall(
          &defineTrap(Code, "ompnames_trap_" + Twine(Count),
                      {File.str(), KernelName::parse(Kernel)->Line},
                      "the host has laid out this data otherwise"));
      markKernel(Code, MisreadPrefix, Kernel);
    }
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
      if ((HasSameComponents || (!Used && (*Host)[0] != Own[0])) &&
          argumentBehind(&Offset, true) &&
          KernelName::parse(Offset.getFunction()->getName()))
        Misreads.push_back(&Offset);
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
    Fields Own = describeArguments(Kernel, /*Skipped=*/1);
    if (Host->size() != Own.size())
      return warn(Region + " uses other variables on the device than on the "
                           "host, so its kernel would misread its arguments",
                  "captures");
    for (Instruction &Step : instructions(Kernel)) {
      const Value *Address = getLoadStorePointerOperand(&Step);
      const Argument *Given =
          Address ? argumentBehind(Address, false) : nullptr;
      if (!Given || !Given->getArgNo())
        continue;
      size_t Index = Given->getArgNo() - 1;
      if (Own[Index] == (*Host)[Index] || Own[Index] == "-" ||
          (*Host)[Index] == "-")
        continue;
      warn(Region + " takes a " + (*Host)[Index] + " of the host's for a " +
               Own[Index],
           "layout");
      Misreads.push_back(&Step);
    }
  }

  Module &Code;
  const Renaming &Names;
  StringRef File;
  StringSet<> Said;
  std::vector<Instruction *> Misreads;
};

} // namespace

void compareWithHost(Module &Code, const Renaming &Names, StringRef File) {
  SideComparer(Code, Names, File).run();
}

} // namespace ompnames
