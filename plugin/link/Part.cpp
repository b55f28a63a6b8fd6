//===- Part.cpp - One part's IR, and its key ------------------------------===//

#include "link/Part.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace ompnames::relink {

using namespace llvm;

/// Without the number that linking appends to a name that is taken, since that
/// depends on the other units. For NVIDIA no dot comes before it.
std::string PartMaker::localNameOf(const GlobalValue &Global) const {
  StringRef Name = Global.getName(), Stem = Name.rtrim("0123456789.");
  if (Global.hasPrivateLinkage())
    return "";
  if (Name.substr(Stem.size()).contains('.'))
    return (Stem + "$").str();
  for (size_t Length = Stem.size(); Length != Name.size(); ++Length)
    if (Graph.Whole.getNamedValue(Name.take_front(Length)))
      return (Stem + "$").str();
  return Name.str();
}

PartMaker::PartMaker(ModuleGraph &Graph, const Parting &Plan, uint64_t Options)
    : Graph(Graph), Plan(Plan), Options(Options) {
  DenseMap<const GlobalValue *, const Node *> Locals;
  for (const Node *Shared : Plan.Shared)
    if (Shared->Global->hasLocalLinkage())
      Locals[Shared->Global] = Shared;
  StringMap<unsigned> Namesakes;
  for (const GlobalValue &Global : Graph.Whole.global_values()) {
    const Node *Shared = Locals.lookup(&Global);
    if (!Shared)
      continue;
    // PTX allows no other characters.
    std::string Stem = Global.hasPrivateLinkage()
                           ? "_" + hexDigits(Shared->Definition)
                           : localNameOf(Global);
    replace_if(Stem.begin(), Stem.end(), std::not_fn(isAlnum), '_');
    Promoted[&Global] = Stem + "$part" + utostr(Namesakes[Stem]++);
  }
}

StringRef PartMaker::symbolOf(const Node &Shared) const {
  auto Renamed = Promoted.find(Shared.Global);
  return Renamed == Promoted.end() ? Shared.Global->getName() : Renamed->second;
}

Part PartMaker::make(ArrayRef<Node *> Roots) {
  SmallPtrSet<const Node *, 8> Owned(Roots.begin(), Roots.end());
  auto TreatmentOf = [&](const Node &Global) {
    if (Owned.contains(&Global))
      return Plan.Shared.contains(&Global) ? Sharing::Exported : Sharing::Owned;
    return Plan.sharingOf(Global);
  };
  SmallVector<Node *> Starts(Roots);
  Starts.push_back(&Graph.Common);

  Part Made;
  Hasher Key;
  Key.add(Options);
  for (const Node *Item : Graph.walk(Starts, [&](const Node &Global) {
         return TreatmentOf(Global) != Sharing::Opaque;
       })) {
    Part::Member Added{Item};
    if (const GlobalValue *Global = Item->Global) {
      Added.Treatment = TreatmentOf(*Item);
      Added.Name = Global->hasLocalLinkage() && !Promoted.count(Global)
                       ? localNameOf(*Global)
                       : symbolOf(*Item).str();
      if (Owned.contains(Item) ||
          (Added.Treatment == Sharing::Copied && isa<GlobalVariable>(Global))) {
        Added.IsUsed = Plan.Used.contains(Global);
        Added.IsCompilerUsed = Plan.CompilerUsed.contains(Global) ||
                               Added.Treatment == Sharing::Exported;
        if (Added.Name.empty() && (Added.IsUsed || Added.IsCompilerUsed))
          Added.Name = "used$";
      }
      Key.add(Added.Treatment, Added.Name, Added.IsUsed, Added.IsCompilerUsed,
              Item->Declaration);
    }
    ArrayRef<Node *> Edges = Item->Edges;
    if (Added.Treatment == Sharing::Opaque)
      Edges = Edges.take_front(Item->DeclarationEdges);
    else
      Key.add(Item->Definition);
    for (const Node *Next : Edges)
      Key.add(Next->Place);
    if (Item->Global || isa_and_nonnull<DICompileUnit>(Item->Meta))
      Made.Members.push_back(std::move(Added));
  }
  Made.Key = Key.finish();
  return Made;
}

static GlobalValue *declare(const Part::Member &Wanted, Module &Into) {
  const GlobalValue &From = *Wanted.Item->Global;
  Type *Held = From.getValueType();
  unsigned Space = From.getAddressSpace();
  GlobalValue::LinkageTypes Linkage = From.getLinkage();
  if (const auto *Body = dyn_cast<Function>(&From)) {
    Function *Made =
        Function::Create(Body->getFunctionType(), Linkage, Space, "", &Into);
    Made->copyAttributesFrom(Body);
    Made->setPersonalityFn(nullptr);
    Made->setPrefixData(nullptr);
    Made->setPrologueData(nullptr);
    return Made;
  }
  if (isa<GlobalAlias>(From) && Wanted.Treatment != Sharing::Opaque) {
    GlobalAlias *Made = GlobalAlias::create(Held, Space, Linkage, "", &Into);
    Made->copyAttributesFrom(cast<GlobalAlias>(&From));
    return Made;
  }
  const auto &Variable = *cast<GlobalVariable>(From.getAliaseeObject());
  auto *Made =
      new GlobalVariable(Into, Held, Variable.isConstant(), Linkage, nullptr,
                         "", nullptr, From.getThreadLocalMode(), Space);
  if (&Variable == &From)
    Made->copyAttributesFrom(&Variable);
  Made->setVisibility(From.getVisibility());
  return Made;
}

static void define(const Part::Member &Wanted, GlobalValue &Made,
                   ValueToValueMapTy &Copies) {
  const GlobalValue &From = *Wanted.Item->Global;
  bool IsDefined = Wanted.Treatment != Sharing::Opaque && !From.isDeclaration();
  if (const auto *Body = dyn_cast<Function>(&From); Body && IsDefined) {
    auto &Copy = cast<Function>(Made);
    for (auto [Old, New] : zip(Body->args(), Copy.args()))
      Copies[&Old] = &New;
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(&Copy, Body, Copies,
                      CloneFunctionChangeType::ClonedModule, Returns);
    return;
  }
  if (auto *Alias = dyn_cast<GlobalAlias>(&Made))
    return Alias->setAliasee(
        MapValue(cast<GlobalAlias>(From).getAliasee(), Copies));
  const auto *Variable = dyn_cast<GlobalVariable>(&From);
  if (Variable && IsDefined)
    cast<GlobalVariable>(Made).setInitializer(
        MapValue(Variable->getInitializer(), Copies));
  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  if (Variable || From.isDeclaration())
    cast<GlobalObject>(From).getAllMetadata(Attached);
  for (auto [Kind, Meta] : Attached)
    cast<GlobalObject>(Made).addMetadata(Kind, *MapMetadata(Meta, Copies));
}

static void setLinkage(const Part::Member &Wanted, GlobalValue &Made) {
  bool WasLocal = Made.hasLocalLinkage();
  if (Wanted.Treatment == Sharing::Owned ||
      Wanted.Item->Global->isDeclarationForLinker())
    return;
  if (Wanted.Treatment == Sharing::Copied) {
    if (!WasLocal)
      Made.setLinkage(GlobalValue::InternalLinkage);
    return;
  }
  if (Wanted.Treatment == Sharing::Readable) {
    Made.setLinkage(GlobalValue::AvailableExternallyLinkage);
    cast<GlobalVariable>(Made).setConstant(true);
  } else if (WasLocal || Wanted.Treatment == Sharing::Opaque) {
    Made.setLinkage(GlobalValue::ExternalLinkage);
  }
  if (WasLocal)
    Made.setVisibility(GlobalValue::HiddenVisibility);
}

std::unique_ptr<Module> Part::makeModule(const ModuleGraph &Graph) const {
  const Module &Whole = Graph.Whole;
  auto Made =
      std::make_unique<Module>(Whole.getSourceFileName(), Whole.getContext());
  Made->setTargetTriple(Whole.getTargetTriple());
  Made->setDataLayout(Whole.getDataLayout());

  auto Globals = make_filter_range(
      Members, [](const Member &Wanted) { return Wanted.Item->Global; });
  ValueToValueMapTy Copies;
  auto CopyOf = [&](const Member &Wanted) {
    return cast<GlobalValue>(Copies.lookup(Wanted.Item->Global));
  };
  for (const Member &Wanted : Globals) {
    GlobalValue *Declared = declare(Wanted, *Made);
    Declared->setName(Wanted.Name);
    Copies[Wanted.Item->Global] = Declared;
  }
  auto AddRows = [&](const Node &Subject) {
    for (auto [List, Row] : Subject.Rows)
      Made->getOrInsertNamedMetadata(List)->addOperand(
          MapMetadata(Row, Copies));
  };
  AddRows(Graph.Common);
  SmallVector<GlobalValue *> Used, CompilerUsed;
  for (const Member &Wanted : Globals) {
    define(Wanted, *CopyOf(Wanted), Copies);
    setLinkage(Wanted, *CopyOf(Wanted));
    if (Wanted.Treatment != Sharing::Opaque)
      AddRows(*Wanted.Item);
    if (Wanted.IsUsed || Wanted.IsCompilerUsed)
      (Wanted.IsUsed ? Used : CompilerUsed).push_back(CopyOf(Wanted));
  }
  appendToUsed(*Made, Used);
  appendToCompilerUsed(*Made, CompilerUsed);
  for (const Member &Wanted : Members)
    if (Wanted.Item->Meta)
      Made->getOrInsertNamedMetadata("llvm.dbg.cu")
          ->addOperand(MapMetadata(Wanted.Item->Meta, Copies));
  return Made;
}

} // namespace ompnames::relink
