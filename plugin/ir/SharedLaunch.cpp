//===- SharedLaunch.cpp - Whose kernel a launch runs ----------------------===//
//
// A region may use a variable through a function of another unit. So each unit
// defines a hidden launch::Reach for each of its device functions and variables
// that lead to one, and refers weakly to those of the others. The linker then
// joins them as it joins the code.
//
//===----------------------------------------------------------------------===//

#include "ir/SharedLaunch.h"
#include "core/Compat.h"
#include "ir/Entries.h"
#include "ompnames/FlangNames.h"
#include "ompnames/Hasher.h"
#include "ompnames/KernelName.h"
#include "ompnames/code/Accesses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include <map>

namespace ompnames {

using namespace llvm;

uint64_t bitsOfDevices(ArrayRef<std::string> Targets) {
  constexpr unsigned BitsForEach = 6, Width = 64;
  uint64_t Bits = 0;
  for (StringRef Target : Targets)
    for (unsigned Count = 0; Count != BitsForEach; ++Count)
      Bits |= uint64_t(1) << hashOf(Target, Count) % Width;
  return Bits;
}

static constexpr StringLiteral ReachPrefix = "__ompnames_reach_";

static GlobalValue *addWeak(Module &Code, const Twine &Name, Constant *Value) {
  GlobalValue *Known = Code.getNamedValue(Name.str());
  return Known ? Known
               : new GlobalVariable(Code, Value->getType(), false,
                                    GlobalValue::WeakAnyLinkage, Value, Name);
}

/// A thread's variable has no constant address, so a twin binds in its place.
static Constant *addressOf(GlobalValue &Variable) {
  if (!Variable.isThreadLocal())
    return &Variable;
  return addWeak(*Variable.getParent(), "__ompnames_twin_" + Variable.getName(),
                 ConstantInt::get(Type::getInt8Ty(Variable.getContext()), 0));
}

namespace {

class VariableReach {
public:
  explicit VariableReach(Module &Code)
      : Code(Code), Library(Triple(Code.getTargetTriple())) {
    for (const OffloadEntry &Entry : findEntries(Code))
      if (isa<GlobalVariable>(Entry.Address) &&
          !hasPrefix(Entry.name(), KernelPrefix))
        Listed.insert(Entry.Address);
  }

  /// Null if it reaches no exported variable, or one of its own file.
  Constant *recordOfRegion(Function *Body, ArrayRef<std::string> Unseen) {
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
    if (Used.HasOwnState ||
        (Used.Variables.empty() && none_of(Used.Others, MayLeadToOne)))
      return nullptr;
    return define(Used);
  }

  /// Defines the records of these and of the variables, and all that they need.
  void finish(ArrayRef<Function *> Exported) {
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

private:
  struct Uses {
    std::vector<GlobalValue *> Variables;
    /// The functions and variables that have records of their own.
    std::vector<GlobalValue *> Others;
    bool HasOwnState = false;

    bool isEmpty() const { return Variables.empty() && Others.empty(); }
  };

  bool isOfImplementation(const GlobalValue &Global) const {
    LibFunc Standard{};
    return any_of(std::array<StringRef, 5>{".", "__", "llvm.", "omp_",
                                           FortranRuntimePrefix},
                  [&](StringRef Start) {
                    return hasPrefix(Global.getName(), Start);
                  }) ||
           (Global.isDeclaration() &&
            Library.getLibFunc(Global.getName(), Standard));
  }

  ArrayRef<GlobalValue *> operandsOf(GlobalValue &User) {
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
  bool isOwnState(GlobalValue &Variable) {
    StringRef Name = Variable.getName();
    Effect Done = Accesses.of(Variable);
    return !Variable.hasLocalLinkage() ||
           ((Listed.contains(&Variable) || hasPrefix(Name, "_ZZ") ||
             hasPrefix(Name, "_Q") || Name.contains('.')) &&
            (Done.Most != Access::Read || Done.IsReturned));
  }

  const Uses &usesOf(GlobalValue &Root) {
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

  GlobalVariable *define(const Uses &Used, ArrayRef<std::string> More = {}) {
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
                              GlobalValue::PrivateLinkage, All,
                              "ompnames.reach");
  }

  Module &Code;
  AccessFinder Accesses;
  TargetLibraryInfoImpl Library;
  SetVector<GlobalValue *> Listed, Wanted;
  std::map<GlobalValue *, SetVector<GlobalValue *>> Operands;
  std::map<GlobalValue *, Uses> Known;
};

} // namespace

static Function *linkChooser(Module &Code) {
  alignas(4) static constexpr unsigned char Bitcode[] = {
#include <ChooseLaunch.inc>
  };
  std::unique_ptr<Module> Chooser = cantFail(parseBitcodeFile(
      {{reinterpret_cast<const char *>(Bitcode), sizeof(Bitcode)}, "ompnames"},
      Code.getContext()));
  // It was compiled for the plugin's machine, and has nothing particular to it.
  Chooser->setTargetTriple(Code.getTargetTriple());
  Chooser->setDataLayout(Code.getDataLayout());
  for (NamedMDNode &List : make_early_inc_range(Chooser->named_metadata()))
    List.eraseFromParent();
  for (Function &Part : *Chooser) {
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"})
      Part.removeFnAttr(Name);
    if (Part.hasComdat()) {
      Part.setComdat(nullptr);
      Part.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  Linker::linkModules(Code, std::move(Chooser));
  Function *Choose = Code.getFunction(OMPNAMES_CHOOSE_LAUNCH);
  Choose->setLinkage(GlobalValue::InternalLinkage);
  return Choose;
}

/// The parent may be inlined away. And only a function binds as one does.
static Function *addParent(Module &Code, const LaunchSite &Site) {
  std::string Name = "__ompnames_parent_" + hexDigits(Site.Key);
  if (Function *Known = Code.getFunction(Name))
    return Known;
  IRBuilder<> Builder(Code.getContext());
  Function *Parent =
      Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                       GlobalValue::WeakAnyLinkage, Name, Code);
  Parent->setVisibility(*Site.Parent);
  Builder.SetInsertPoint(BasicBlock::Create(Code.getContext(), "", Parent));
  Builder.CreateRetVoid();
  return Parent;
}

static GlobalVariable *addRecord(Module &Code, const LaunchSite &Site,
                                 Constant *Reached) {
  IRBuilder<> Builder(Code.getContext());
  Type *Pointer = compat::bytePointer(Code.getContext());
  Constant *Null = Constant::getNullValue(Pointer), *Released = Null;
  for (uint64_t Key : Site.ReleasedKeys)
    Released = addWeak(Code, SharedLaunchPrefix + hexDigits(Key), Site.Id);
  SmallVector<Constant *> Fields;
  for (Constant *Field : std::initializer_list<Constant *>{
           Site.Id,
           addWeak(Code, "__ompnames_namesakes_" + hexDigits(Site.Key), Null),
           Site.Parent ? addParent(Code, Site) : Null, Reached, Released})
    Fields.push_back(ConstantExpr::getPointerCast(Field, Pointer));
  for (uint64_t Field :
       {Site.Built.Code, Site.Built.Text, Site.Built.Devices, Site.Built.Mode})
    Fields.push_back(Builder.getInt64(Field));
  Fields.resize(sizeof(launch::Record) / sizeof(launch::Word), Null);
  Constant *All = ConstantStruct::getAnon(Fields);
  auto *Record =
      new GlobalVariable(Code, All->getType(), /*isConstant=*/false,
                         GlobalValue::PrivateLinkage, All, "ompnames.launch");
  Record->setSection(OMPNAMES_LAUNCH_SECTION);
  Record->setAlignment(Align(alignof(launch::Record)));
  return Record;
}

void bindLaunches(Module &Code, ArrayRef<LaunchSite> Sites,
                  ArrayRef<Function *> Exported) {
  for (const LaunchSite &Site : Sites) {
    Site.Id->setVisibility(GlobalValue::HiddenVisibility);
    // A linker may fold equal constants.
    Site.Id->setConstant(false);
    Site.Id->setInitializer(ConstantInt::get(Site.Id->getValueType(), 1));
  }
  VariableReach Reach(Code);
  SmallVector<GlobalValue *> Records, Ids;
  for (const LaunchSite &Site : Sites)
    if (Constant *Reached =
            Site.Key ? Reach.recordOfRegion(Site.Body, Site.Unseen) : nullptr) {
      Records.push_back(addRecord(Code, Site, Reached));
      Ids.push_back(Site.Id);
    }
  Reach.finish(Exported);
  if (Records.empty())
    return;
  // The optimiser doesn't see the writes through the section's bounds.
  appendToCompilerUsed(Code, Records);

  Function *Choose = linkChooser(Code);
  for (auto [Record, Id] : zip(Records, Ids))
    for (Use &Launch : make_early_inc_range(Id->uses())) {
      auto *Call = dyn_cast<CallBase>(Launch.getUser());
      if (!Call)
        continue;
      IRBuilder<> Builder(Call);
      Value *Other = Builder.CreateCall(
          Choose,
          Builder.CreatePointerCast(Record, Choose->getArg(0)->getType()));
      Launch.set(Builder.CreateSelect(Builder.CreateIsNull(Other), Id, Other));
    }
}

} // namespace ompnames
