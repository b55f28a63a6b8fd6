//===- ModuleGraph.cpp - A module as hashes, and what refers to what ------===//

#include "link/ModuleGraph.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TargetParser/Triple.h"

namespace ompnames::relink {

using namespace llvm;

bool isRuntimeEntry(const Value &Callee) {
  return isa<Function>(Callee) && Callee.getName().starts_with("__kmpc_");
}

static StringRef flagNameOf(const MDNode &Row) {
  const auto *Name = Row.getNumOperands() == 3
                         ? dyn_cast_or_null<MDString>(Row.getOperand(1))
                         : nullptr;
  return Name ? Name->getString() : "";
}

ModuleGraph::ModuleGraph(const Module &Whole) : Whole(Whole) {
  Whole.getMDKindNames(KindNames);
  Whole.getContext().getSyncScopeNames(ScopeNames);
  if (!Whole.getModuleInlineAsm().empty())
    Obstacle = "assembly outside a function";
  if (!Whole.ifunc_empty())
    Obstacle = "an ifunc";
  // AMD's runtime takes one table of these for an image.
  if (Whole.getNamedMetadata("llvm.printf.fmts"))
    Obstacle = "a table of formats for printf";

  for (const NamedMDNode &List : Whole.named_metadata()) {
    // A part lists the units that it reaches, and no pass reads the regions.
    if (List.getName() == "llvm.dbg.cu" || List.getName() == "omp_offload.info")
      continue;
    SmallPtrSet<const MDNode *, 8> Seen;
    for (const MDNode *Row : List.operands()) {
      const auto *Subject =
          Row->getNumOperands()
              ? mdconst::dyn_extract_or_null<GlobalValue>(Row->getOperand(0))
              : nullptr;
      if (Seen.insert(Row).second)
        (Subject ? RowsAbout[Subject] : Common.Rows)
            .emplace_back(List.getName(), Row);
    }
  }
  // The flags come in the order in which the units first set them.
  stable_sort(Common.Rows, [](const auto &Left, const auto &Right) {
    return flagNameOf(*Left.second) < flagNameOf(*Right.second);
  });
  Fields.add(Triple(Whole.getTargetTriple()).str(), Whole.getDataLayoutStr(),
             Whole.getSourceFileName());
  addRows();
  Common.Definition = takeHash();
  describeWaiting();
}

template <typename Item> Node &ModuleGraph::reach(const Item &Reached) {
  Node *&Slot = ByItem[&Reached];
  if (Slot)
    return *Slot;
  Slot = &Nodes.emplace_back();
  if constexpr (std::is_same_v<Item, MDNode>)
    Slot->Meta = &Reached;
  else
    Slot->Global = &Reached;
  return *Slot;
}

Node &ModuleGraph::nodeOf(const GlobalValue &Global) {
  Node &Reached = reach(Global);
  describeWaiting();
  return Reached;
}

void ModuleGraph::describeWaiting() {
  for (; Described != Nodes.size(); ++Described) {
    Current = &Nodes[Described];
    if (Current->Global)
      describeGlobal(*Current->Global);
    else
      describeMetadata(*Current->Meta);
    Current->Definition = takeHash();
  }
}

std::vector<Node *> ModuleGraph::walk(ArrayRef<Node *> Roots,
                                      function_ref<bool(const Node &)> Enters) {
  std::vector<Node *> Order;
  unsigned Walk = ++Walks;
  auto Visit = [&](Node *Next) {
    if (std::exchange(Next->Walk, Walk) == Walk)
      return;
    Next->Place = Order.size();
    Order.push_back(Next);
  };
  for_each(Roots, Visit);
  for (size_t Place = 0; Place != Order.size(); ++Place) {
    const Node &From = *Order[Place];
    for_each(ArrayRef(From.Edges)
                 .take_front(!From.Global || Enters(From)
                                 ? From.Edges.size()
                                 : From.DeclarationEdges),
             Visit);
  }
  return Order;
}

void ModuleGraph::describeGlobal(const GlobalValue &Global) {
  const auto *Body = dyn_cast<Function>(&Global);
  const auto *Object = dyn_cast<GlobalObject>(&Global);
  bool HasBody = Body && !Body->empty();
  addDeclaration(Global);
  if (Object && !HasBody)
    addAttachments(*Object);
  Current->Declaration = takeHash();
  Current->DeclarationEdges = Current->Edges.size();

  Current->Rows = RowsAbout.lookup(&Global);
  addRows();
  // Only the lowered list calls a constructor, and an alias is another name.
  SaveAndRestore Using(IsPrivateUse,
                       Global.hasAppendingLinkage() || Body || !Object);
  for (const Value *Operand : Global.operand_values())
    addValue(*Operand);
  if (!HasBody)
    return;
  addAttachments(*Body);
  for (const BasicBlock &Block : *Body) {
    Fields.add(Block.size());
    if (Block.hasAddressTaken())
      Obstacle = "the address of a label";
  }
  addBody(*Body);
}

void ModuleGraph::addDeclaration(const GlobalValue &Global) {
  Fields.add(Global.getValueID(), hashOfType(*Global.getValueType()),
             Global.getAddressSpace(), Global.getLinkage(),
             Global.getVisibility(), Global.getUnnamedAddr(),
             Global.getThreadLocalMode(), Global.isDSOLocal(),
             Global.getPartition(), Global.isDeclaration(), Global.getSection(),
             Global.hasSanitizerMetadata());
  if (Global.hasSanitizerMetadata()) {
    GlobalValue::SanitizerMetadata Checks = Global.getSanitizerMetadata();
    Fields.add(Checks.NoAddress, Checks.NoHWAddress, Checks.Memtag,
               Checks.IsDynInit);
  }
  if (const auto *Body = dyn_cast<Function>(&Global)) {
    Fields.add(Body->getCallingConv(), Body->isVarArg(),
               encode(Body->getAlign()), Body->hasGC() ? Body->getGC() : "");
    addAttributes(Body->getAttributes());
  } else if (const auto *Variable = dyn_cast<GlobalVariable>(&Global)) {
    Fields.add(Variable->isConstant(), Variable->isExternallyInitialized(),
               encode(Variable->getAlign()), Variable->getCodeModelRaw(),
               Variable->getAttributes().getAsString());
  }
}

void ModuleGraph::addRows() {
  for (auto [List, Row] : Current->Rows) {
    Fields.add(List);
    addMetadata(Row);
  }
}

template <typename Holder>
void ModuleGraph::addAttachments(const Holder &Attached) {
  SmallVector<std::pair<unsigned, MDNode *>, 4> All;
  Attached.getAllMetadata(All);
  Fields.add(All.size());
  for (auto [Kind, Meta] : All) {
    Fields.add(KindNames[Kind]);
    addMetadata(Meta);
  }
}

void ModuleGraph::addMetadata(const Metadata *Meta) {
  Fields.add(Meta ? Meta->getMetadataID() + 1 : 0);
  if (!Meta)
    return;
  SaveAndRestore Using(IsPrivateUse, true);
  if (const auto *Text = dyn_cast<MDString>(Meta)) {
    Fields.add(Text->getString());
  } else if (const auto *Wrapped = dyn_cast<ValueAsMetadata>(Meta)) {
    addValue(*Wrapped->getValue());
  } else if (const auto *List = dyn_cast<DIArgList>(Meta)) {
    Fields.add(List->getArgs().size());
    for (const Metadata *Argument : List->getArgs())
      addMetadata(Argument);
  } else {
    Current->Edges.push_back(&reach(*cast<MDNode>(Meta)));
  }
}

void ModuleGraph::describeMetadata(const MDNode &Meta) {
  Fields.add(Meta.isDistinct(), Meta.getNumOperands());
  for (const MDOperand &Operand : Meta.operands())
    addMetadata(Operand);
  if (isa<MDTuple>(Meta))
    return;
  // Only the printer knows the other fields of each kind of debug information.
  // Without slots it gives each operand as <0xADDRESS>.
  SmallString<256> Text;
  raw_svector_ostream Stream(Text);
  Meta.print(Stream, NoSlots);
  for (StringRef Rest = Text; !Rest.empty();) {
    auto [Before, Address] = Rest.split("<0x");
    Fields.add(Before);
    Rest = Address.ltrim("0123456789abcdef");
  }
}

void ModuleGraph::addAttributes(AttributeList Attributes) {
  auto [Slot, IsNew] = AttributeHashes.try_emplace(Attributes);
  if (IsNew) {
    Hasher All;
    for (AttributeSet Set : Attributes) {
      All.add(Set.getNumAttributes());
      for (Attribute One : Set)
        if (One.isTypeAttribute())
          All.add(One.getKindAsEnum(), hashOfType(*One.getValueAsType()));
        else if (One.isStringAttribute())
          All.add(One.getKindAsString(), One.getValueAsString());
        else
          All.add(One.getAsString());
    }
    Slot->second = All.finish();
  }
  Fields.add(Slot->second);
}

void ModuleGraph::addReference(const GlobalValue &Global) {
  Current->Edges.push_back(&reach(Global));
  const auto *Body = dyn_cast_or_null<Function>(Global.getAliaseeObject());
  if (!IsPrivateUse && Body && !Body->isDeclarationForLinker())
    append_range(Current->Exposes,
                 std::array{Current->Edges.back(), &reach<GlobalValue>(*Body)});
}

void ModuleGraph::addInstruction(const Instruction &Step) {
  ++Current->Instructions;
  IrHasher::addInstruction(Step);
  addDetails(Step);
  if (Step.hasMetadata())
    addAttachments(Step);
  addDebugRecords(Step);
}

void ModuleGraph::addOperands(const Instruction &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  for (const Use &Operand : Step.operands()) {
    IsPrivateUse = Call && (Call->isCallee(&Operand) ||
                            isRuntimeEntry(*Call->getCalledOperand()));
    if (const auto *Wrapped = dyn_cast<MetadataAsValue>(Operand))
      addMetadata(Wrapped->getMetadata());
    else
      addValue(*Operand);
    if (const auto *Offset = dyn_cast<ConstantExpr>(Operand))
      Fields.add(Offset->getRawSubclassOptionalData());
  }
}

/// What changes the machine code, and not what the IR means.
void ModuleGraph::addDetails(const Instruction &Step) {
  if (auto Scope = getAtomicSyncScopeID(&Step))
    Fields.add(ScopeNames[*Scope]);
  if (isa<LoadInst, StoreInst>(Step))
    Fields.add(getLoadStoreAlignment(const_cast<Instruction *>(&Step)).value());
  else if (const auto *Slot = dyn_cast<AllocaInst>(&Step))
    Fields.add(Slot->getAlign().value(), Slot->isUsedWithInAlloca(),
               Slot->isSwiftError());
  else if (const auto *Update = dyn_cast<AtomicRMWInst>(&Step))
    Fields.add(Update->getAlign().value(), Update->isVolatile());
  else if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Step))
    Fields.add(Exchange->getAlign().value(), Exchange->isVolatile(),
               Exchange->isWeak());
  else if (const auto *Pad = dyn_cast<LandingPadInst>(&Step))
    Fields.add(Pad->isCleanup());
  else if (const auto *Call = dyn_cast<CallBase>(&Step))
    addCall(*Call);
}

void ModuleGraph::addCall(const CallBase &Call) {
  const FunctionType &Signature = *Call.getFunctionType();
  Fields.add(hashOfType(Signature), Signature.isVarArg(),
             Call.getCallingConv());
  if (const auto *Plain = dyn_cast<CallInst>(&Call))
    Fields.add(Plain->getTailCallKind());
  addAttributes(Call.getAttributes());
  for (const CallBase::BundleOpInfo &Bundle : Call.bundle_op_infos())
    Fields.add(Bundle.Tag->getKey(), Bundle.Begin, Bundle.End);

  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand());
  Current->CallsPointer |= !Callee && !Call.isInlineAsm();
  Current->CallsOutside |=
      Callee && Callee->isDeclarationForLinker() && !isa<IntrinsicInst>(Call);
  // The passes that resolve these need every virtual table.
  if (Callee && (Callee->getName().starts_with("llvm.type.") ||
                 Callee->getName() == "llvm.public.type.test"))
    Obstacle = "whole-program checks of virtual calls";
}

void ModuleGraph::addDebugRecords(const Instruction &Step) {
  for (const DbgRecord &Record : Step.getDbgRecordRange()) {
    addMetadata(Record.getDebugLoc().getAsMDNode());
    const auto *Variable = dyn_cast<DbgVariableRecord>(&Record);
    if (!Variable) {
      addMetadata(cast<DbgLabelRecord>(Record).getRawLabel());
      continue;
    }
    Fields.add(Variable->getType());
    addMetadata(Variable->getRawLocation());
    addMetadata(Variable->getRawVariable());
    addMetadata(Variable->getRawExpression());
    if (Variable->isDbgAssign()) {
      addMetadata(Variable->getRawAssignID());
      addMetadata(Variable->getRawAddress());
      addMetadata(Variable->getRawAddressExpression());
    }
  }
}

} // namespace ompnames::relink
