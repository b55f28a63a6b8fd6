//===- VariableReach.cpp - The device variables that code may reach -------===//

#include "ir/VariableReach.h"
#include "core/Compat.h"
#include "ir/Entries.h"
#include "ompnames/ClangNames.h"
#include "ompnames/FlangNames.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

static constexpr StringLiteral ReachPrefix = "__ompnames_reach_";

VariableReach::VariableReach(Module &Code)
    : Code(Code), Library(Triple(Code.getTargetTriple())) {
  for (const OffloadEntry &Entry : findEntries(Code))
    if (isa<GlobalVariable>(Entry.Address) &&
        !hasPrefix(Entry.name(), KernelPrefix))
      Listed.insert(Entry.Address);
}

bool VariableReach::isOfImplementation(const GlobalValue &Global) const {
  LibFunc Standard{};
  return any_of(std::array<StringRef, 5>{".", "__", "llvm.", "omp_",
                                         FortranRuntimePrefix},
                [&](StringRef Start) {
                  return hasPrefix(Global.getName(), Start);
                }) ||
         (Global.isDeclaration() &&
          Library.getLibFunc(Global.getName(), Standard));
}

ArrayRef<GlobalValue *> VariableReach::operandsOf(GlobalValue &User) {
  auto [Slot, IsNew] = Operands.try_emplace(&User);
  auto &Globals = Slot->second;
  if (IsNew) {
    SetVector<Value *> Parts;
    auto AddOperands = [&](llvm::User &Whole) {
      for (Value *Part : Whole.operand_values())
        if (auto *Global = dyn_cast<GlobalValue>(Part))
          Globals.insert(Global);
        else if (isa<ConstantExpr, ConstantAggregate>(Part))
          Parts.insert(Part);
    };
    if (auto *Body = dyn_cast<Function>(&User))
      for_each(instructions(*Body), AddOperands);
    else
      AddOperands(User);
    for (size_t Index = 0; Index != Parts.size(); ++Index)
      AddOperands(*cast<Constant>(Parts[Index]));
  }
  return Globals.getArrayRef();
}

/// A function's static has no entry. Clang and Flang put the function in its
/// name.
bool VariableReach::isOwnState(GlobalValue &Variable) {
  StringRef Name = Variable.getName();
  Effect Done = Accesses.of(Variable);
  return !Variable.hasLocalLinkage() ||
         ((Listed.contains(&Variable) || hasPrefix(Name, "_ZZ") ||
           hasPrefix(Name, "_Q") || Name.contains('.')) &&
          (Done.Most != Access::Read || Done.IsReturned));
}

const VariableReach::Uses &VariableReach::usesOf(GlobalValue &Root) {
  if (auto Earlier = Known.find(&Root); Earlier != Known.end())
    return Earlier->second;
  Uses &Used = Known[&Root];
  SetVector<GlobalValue *> Reached;
  Reached.insert(&Root);
  for (size_t Index = 0; Index != Reached.size(); ++Index) {
    GlobalValue &Next = *Reached[Index];
    auto *Variable = dyn_cast<GlobalVariable>(&Next);
    bool IsMutable = Variable && !Variable->isConstant();
    bool IsOrdinary = Next.isDeclaration() ||
                      (!Variable && Index && !Next.isDiscardableIfUnused());
    if ((IsMutable || IsOrdinary) && !Listed.contains(&Next) &&
        isOfImplementation(Next))
      continue;
    if (IsOrdinary) {
      if (!Variable || IsMutable)
        Used.Others.push_back(&Next);
    } else if (!IsMutable) {
      ArrayRef<GlobalValue *> Named = operandsOf(Next);
      Reached.insert(Named.begin(), Named.end());
    } else if (Listed.contains(&Next) || !Next.hasExternalLinkage() ||
               !Next.hasDefaultVisibility()) {
      if (Next.hasLocalLinkage() || !Next.hasDefaultVisibility())
        Used.HasOwnState |= isOwnState(Next);
      else
        Used.Variables.push_back(&Next);
    }
  }
  // Where the loader shares a function, it shares its static variables.
  if (Used.HasOwnState && !Root.isDiscardableIfUnused() &&
      Root.hasDefaultVisibility())
    Used.Variables.push_back(&Root);
  return Used;
}

/// A thread's variable has no constant address, so a twin binds in its place.
static Constant *addressOf(GlobalValue &Variable) {
  if (!Variable.isThreadLocal())
    return &Variable;
  Module &Code = *Variable.getParent();
  Type *Byte = Type::getInt8Ty(Code.getContext());
  std::string Name = ("__ompnames_twin_" + Variable.getName()).str();
  return Code.getOrInsertGlobal(Name, Byte, [&] {
    return new GlobalVariable(Code, Byte, false, GlobalValue::WeakAnyLinkage,
                              Constant::getNullValue(Byte), Name);
  });
}

GlobalVariable *VariableReach::define(const Uses &Used,
                                      ArrayRef<std::string> More) {
  IRBuilder<> Builder(Code.getContext());
  Type *Pointer = compat::bytePointer(Code.getContext());
  SmallVector<StringRef> Others(More.begin(), More.end());
  for (GlobalValue *Other : Used.Others)
    Others.push_back(Other->getName());
  SmallVector<Constant *> Fields = {Builder.getInt64(Used.Variables.size()),
                                    Builder.getInt64(Others.size())};
  for (GlobalValue *Variable : Used.Variables)
    Fields.push_back(
        ConstantExpr::getPointerCast(addressOf(*Variable), Pointer));
  for (StringRef Other : Others) {
    std::string Name = (ReachPrefix + Other).str();
    GlobalValue *Record = Code.getNamedValue(Name);
    if (!Record) {
      Record = new GlobalVariable(Code, Builder.getInt8Ty(), true,
                                  GlobalValue::ExternalWeakLinkage, {}, Name);
      Record->setVisibility(GlobalValue::HiddenVisibility);
    }
    Fields.push_back(ConstantExpr::getPointerCast(Record, Pointer));
    if (GlobalValue *Known = Code.getNamedValue(Other))
      Wanted.insert(Known);
  }
  Constant *All = ConstantStruct::getAnon(Fields);
  return new GlobalVariable(Code, All->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, All, "ompnames.reach");
}

Constant *VariableReach::recordOfRegion(Function *Body,
                                        ArrayRef<std::string> Unseen) {
  Uses Used = Body ? usesOf(*Body) : Uses();
  bool ShowsVariable =
      !Used.Variables.empty() || any_of(Used.Others, [](GlobalValue *Other) {
        return isa<GlobalVariable>(Other);
      });
  if (!Used.HasOwnState && !ShowsVariable && !Unseen.empty())
    return define(Used, Unseen);
  auto MayLeadToOne = [&](GlobalValue *Other) {
    return Other->isDeclaration() || Other->isInterposable() ||
           !usesOf(*Other).isEmpty();
  };
  return Used.HasOwnState ||
                 (Used.Variables.empty() && none_of(Used.Others, MayLeadToOne))
             ? nullptr
             : define(Used);
}

void VariableReach::finish(ArrayRef<Function *> Exported) {
  Wanted.insert(Exported.begin(), Exported.end());
  Wanted.insert(Listed.begin(), Listed.end());
  for (size_t Index = 0; Index != Wanted.size(); ++Index) {
    GlobalValue &Root = *Wanted[Index];
    if (Root.isDeclaration() || Root.hasLocalLinkage() ||
        usesOf(Root).isEmpty())
      continue;
    GlobalVariable *Record = define(usesOf(Root));
    std::string Name = (ReachPrefix + Root.getName()).str();
    if (GlobalValue *Declared = Code.getNamedValue(Name)) {
      Declared->replaceAllUsesWith(
          ConstantExpr::getPointerCast(Record, Declared->getType()));
      Declared->eraseFromParent();
    }
    Record->setLinkage(GlobalValue::WeakAnyLinkage);
    Record->setVisibility(GlobalValue::HiddenVisibility);
    Record->setName(Name);
  }
}

} // namespace ompnames
