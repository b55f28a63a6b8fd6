//===- HostAdditions.cpp - What the host compile adds to stock output -----===//
//
// `verify` asks which variables and functions of other units a kernel reaches.
// A list for each kernel would be quadratic, so the manifest gets the graph,
// without the parts that lead to no such symbol.
//
// It is the host's code that is read, as the manifest is written before any
// device is compiled. Text that only a device sees is missing.
//
//===----------------------------------------------------------------------===//

#include "records/HostAdditions.h"
#include "ir/Entries.h"
#include "ir/ManifestSection.h"
#include "ompnames/Hasher.h"
#include "ompnames/code/Accesses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace ompnames {

using namespace llvm;

namespace {

bool isMutable(const GlobalValue &Symbol) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
  return Variable && !Variable->isConstant();
}

/// Each unit has its own copy of an inline function, and the runtime's and the
/// compiler's symbols are on every device.
bool mattersToOtherUnits(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return !Symbol.hasLocalLinkage() &&
         (!Symbol.hasLinkOnceLinkage() || isMutable(Symbol)) &&
         !hasPrefix(Name, "__") && !hasPrefix(Name, ".") &&
         !hasPrefix(Name, "omp_") && !hasPrefix(Name, "llvm.");
}

class CodeWalker {
public:
  /// For the host's version of a region, or a device function or variable.
  void addRoot(const GlobalValue *Root, unsigned Flags = 0) {
    if (!Root)
      return;
    CodeSymbol &Described = Symbols[indexOf(*Root)];
    Described.Flags |= Flags;
    // The host's version of a region is local, and has the kernel's name.
    if (hasPrefix(Root->getName(), KernelPrefix))
      Described.Name = Root->getName().str();
  }

  std::vector<CodeSymbol> run() {
    for (unsigned Index = 0; Index != Globals.size(); ++Index)
      walk(Index);
    followReturns();
    return prune();
  }

private:
  unsigned indexOf(const GlobalValue &Global) {
    auto [Slot, IsNew] = Indexes.try_emplace(&Global, Globals.size());
    if (!IsNew)
      return Slot->second;
    Globals.push_back(&Global);
    CodeSymbol &Added = Symbols.emplace_back();
    if (mattersToOtherUnits(Global))
      Added.Name = Global.getName().str();
    if (Global.isDeclarationForLinker())
      Added.Flags |= CodeSymbol::IsUndefined;
    if (Global.hasWeakAnyLinkage() || Global.hasExternalWeakLinkage())
      Added.Flags |= CodeSymbol::IsWeak;
    return Slot->second;
  }

  void walk(unsigned User) {
    const auto *Code = dyn_cast<Function>(Globals[User]);
    if (!Code) {
      for (const Value *Initial : Globals[User]->operand_values())
        forEachGlobal(*cast<Constant>(Initial), [&](const GlobalValue &Used) {
          addUse(User, Used, isMutable(Used) ? Access::Escapes : Access::Read);
        });
      return;
    }
    for (const Instruction &Step : instructions(*Code))
      for (const Use &Operand : Step.operands())
        if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(Operand.get()))
          forEachGlobal(*cast<Constant>(Operand), [&](const GlobalValue &Used) {
            addEffect(User, Used,
                      isMutable(Used) ? Accesses.of(Operand) : Effect());
          });
  }

  static void forEachGlobal(const Constant &Whole,
                            function_ref<void(const GlobalValue &)> Visit) {
    if (const auto *Global = dyn_cast<GlobalValue>(&Whole))
      return Visit(*Global);
    SmallVector<const Constant *> Waiting = {&Whole};
    SmallPtrSet<const Constant *, 8> Visited;
    while (!Waiting.empty())
      for (const Value *Part : Waiting.pop_back_val()->operand_values())
        if (const auto *Global = dyn_cast<GlobalValue>(Part))
          Visit(*Global);
        else if (isa<ConstantExpr, ConstantAggregate>(Part) &&
                 Visited.insert(cast<Constant>(Part)).second)
          Waiting.push_back(cast<Constant>(Part));
  }

  void addUse(unsigned User, const GlobalValue &Used, Access Done) {
    // Most references are to the runtime, and to its records of positions.
    if (Used.isDeclaration() ? !mattersToOtherUnits(Used) : !Used.hasName())
      return;
    Access &Most = Uses[{User, indexOf(Used)}];
    Most = std::max(Most, Done);
  }

  void addEffect(unsigned User, const GlobalValue &Used, Effect Done) {
    if (Done.IsReturned) {
      Returned.insert({Globals[User], &Used});
      // Callers in other units aren't seen.
      Done.add({Access::Escapes});
    }
    addUse(User, Used, Done.Most);
  }

  /// As in `++counter()`, where that returns a reference to a variable.
  void followReturns() {
    for (size_t Next = 0; Next != Returned.size(); ++Next) {
      auto [Callee, Variable] = Returned[Next];
      for (const User *By : Callee->users())
        if (const auto *Call = dyn_cast<CallBase>(By);
            Call && Call->getCalledOperand() == Callee &&
            Indexes.count(Call->getFunction()))
          addEffect(Indexes[Call->getFunction()], *Variable,
                    Accesses.of(*Call));
    }
  }

  /// Keeps the symbols that have a name, or lead to one.
  std::vector<CodeSymbol> prune() {
    std::vector<SmallVector<unsigned, 2>> Users(Symbols.size());
    for (auto [User, Used] : make_first_range(Uses))
      Users[Used].push_back(User);
    MapVector<unsigned, unsigned> Kept;
    for (unsigned Index = 0; Index != Symbols.size(); ++Index)
      if (!Symbols[Index].Name.empty())
        Kept.insert({Index, Kept.size()});
    std::vector<CodeSymbol> Result;
    while (Result.size() != Kept.size()) {
      unsigned Index = Kept.begin()[Result.size()].first;
      Result.push_back(std::move(Symbols[Index]));
      for (unsigned User : Users[Index])
        Kept.insert({User, Kept.size()});
    }
    for (auto [Ends, Done] : Uses)
      if (Kept.count(Ends.second))
        Result[Kept[Ends.first]].Uses.emplace_back(Kept[Ends.second], Done);
    return Result;
  }

  /// These two go in step.
  std::vector<const GlobalValue *> Globals;
  std::vector<CodeSymbol> Symbols;
  DenseMap<const GlobalValue *, unsigned> Indexes;
  /// By the indexes of the user and of what it uses.
  MapVector<std::pair<unsigned, unsigned>, Access> Uses;
  /// Functions, each with a variable whose address it returns.
  SetVector<std::pair<const GlobalValue *, const GlobalValue *>> Returned;
  AccessFinder Accesses;
};

} // namespace

/// The names that the entries of a site may have.
static SmallVector<std::pair<EntryKind, std::string>, 6>
possibleEntries(const HostSite &Named, uint64_t UnitHash) {
  const std::string &Symbol = Named.Inputs.Symbol;
  if (Named.isRegion())
    return {{EntryKind::Kernel, Named.Name}};
  if (Named.Kind == SiteKind::IndirectFunction)
    return {{EntryKind::IndirectFunction, Named.Name}};
  std::string Static = Symbol + unitSuffix(UnitHash);
  return {{EntryKind::Variable, Symbol},
          {EntryKind::Variable, Static},
          {EntryKind::Variable, Symbol + ReferencePointerSuffix.str()},
          {EntryKind::Variable, Static + ReferencePointerSuffix.str()},
          {EntryKind::Constructor, Named.Name + ConstructorSuffix.str()},
          {EntryKind::Destructor, Named.Name + DestructorSuffix.str()}};
}

static UnitFacts findFacts(const Module &Code, const HostJob &Host) {
  CodeWalker Walker;
  for (const HostSite &Named : Host.Sites)
    if (Named.isRegion())
      Walker.addRoot(Code.getNamedValue(Named.Name),
                     Named.Inputs.Share == Sharing::Shared
                         ? +CodeSymbol::HasSharedParent
                         : 0);
    else
      Walker.addRoot(Code.getNamedValue(Named.Inputs.Symbol));
  for (StringRef Name : Host.ExportedFunctions)
    Walker.addRoot(Code.getNamedValue(Name));
  for (StringRef Name : Host.UpdatedVariables)
    Walker.addRoot(Code.getNamedValue(Name), CodeSymbol::IsUpdated);
  return {0, Host.HasSharedMemory, Walker.run()};
}

void addManifest(Module &Code, const HostJob &Host, std::string UnitId,
                 uint64_t UnitHash) {
  StringSet<> Entries;
  for (const OffloadEntry &Entry : findEntries(Code))
    Entries.insert(Entry.name());

  Manifest Record{
      NamingSchemeVersion, std::move(UnitId), {}, LLVM_VERSION_MAJOR};
  for (const HostSite &Named : Host.Sites)
    for (auto &[Kind, Name] : possibleEntries(Named, UnitHash)) {
      if (!Entries.contains(Name))
        continue;
      Record.Records.push_back(
          {Kind, std::move(Name),
           Named.isRegion() ? Named.Parent : Named.Inputs.Symbol, Named.Trace});
      if (Named.isRegion())
        Record.Records.back().Details = Named.Details;
    }
  Record.Facts = findFacts(Code, Host);
  Record.SourceFile =
      Host.Files.portable(Host.Files.mainFile(), /*IsSystemHeader=*/false);
  if (!Record.Records.empty() || !Record.Facts->Code.empty())
    appendManifest(Code, Record);
}

void addAnchor(Module &Code, uint64_t UnitHash) {
  // After Clang's registration of `requires`, and before any user's
  // constructor.
  constexpr int Priority = 1;
  if (findEntries(Code).empty())
    return;
  IRBuilder<> Builder(Code.getContext());
  FunctionType *Nullary = FunctionType::get(Builder.getVoidTy(), false);
  Function *Register =
      Function::Create(Nullary, GlobalValue::ExternalLinkage,
                       AnchorPrefix + hexDigits(UnitHash), Code);
  Register->setVisibility(GlobalValue::HiddenVisibility);
  Function *Constructor = Function::createWithDefaultAttr(
      Nullary, GlobalValue::InternalLinkage, 0, "ompnames.anchor", &Code);
  Constructor->setDoesNotThrow();
  Builder.SetInsertPoint(
      BasicBlock::Create(Code.getContext(), "", Constructor));
  Builder.CreateCall(Register);
  Builder.CreateRetVoid();
  appendToGlobalCtors(Code, Constructor, Priority);
}

} // namespace ompnames
