//===- BitcodeFingerprint.cpp - Fingerprints of LLVM IR -------------------===//

#include "object/format/Isolation.h"
#include "ompnames/Compat.h"
#include "verify/code/CodeGraph.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ompnames::verify {

namespace {

/// The hash leaves out names, attributes, alignment and metadata.
class IrGraph final : public CodeGraph {
public:
  using CodeGraph::CodeGraph;

  uint64_t keyOf(const GlobalValue &Global) {
    auto [Slot, IsNew] = Keys.try_emplace(&Global, Globals.size());
    if (IsNew)
      Globals.push_back(&Global);
    return Slot->second;
  }

private:
  CodeNode describe(uint64_t Key) override {
    CodeNode Node;
    const GlobalValue &Global = *Globals[Key];
    if (const auto *Code = dyn_cast<Function>(&Global)) {
      addFunction(Node, *Code);
    } else if (Global.getNumOperands() && !isLocation(Global) &&
               !Node.addIfInstrumentation(Global.getName())) {
      const auto &Initial = *cast<Constant>(Global.getOperand(0));
      addOperand(Node, Initial);
      addValue(Node, Initial);
      if (const auto *Variable = dyn_cast<GlobalVariable>(&Global);
          Variable && !Variable->isConstant())
        Node.Variable = {Global.getName().str(), Initial.isNullValue()
                                                     ? Access::Written
                                                     : accessThrough(Global)};
    }
    return Node;
  }

  static Access accessThrough(const llvm::Value &Pointer) {
    Access Most = Access::Read;
    for (const Use &Operand : Pointer.uses()) {
      const User *By = Operand.getUser();
      if (isa<GEPOperator, BitCastOperator, AddrSpaceCastOperator>(By))
        Most = std::max(Most, accessThrough(*By));
      else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By) ||
               (isa<StoreInst>(By) && Operand.getOperandNo() == 1))
        return Access::Written;
      // Clang keeps a device variable alive through a constant of its own.
      else if (isa<Instruction>(By) && !isa<LoadInst>(By))
        Most = std::max(Most, Access::Escapes);
    }
    return Most;
  }

  static const Constant *initializerOf(const llvm::Value &Pointer) {
    const auto *Variable =
        dyn_cast<GlobalVariable>(Pointer.stripPointerCasts());
    return Variable && Variable->hasInitializer() ? Variable->getInitializer()
                                                  : nullptr;
  }

  /// A location string, or the ident_t that points to one and has its length.
  static bool isLocation(const GlobalValue &Global) {
    const Constant *Initial = initializerOf(Global);
    if (isa_and_nonnull<ConstantStruct>(Initial))
      Initial =
          initializerOf(*Initial->getOperand(Initial->getNumOperands() - 1));
    const auto *Text = dyn_cast_or_null<ConstantDataSequential>(Initial);
    return Text && isLocationString(Text->getRawDataValues());
  }

  void addFunction(CodeNode &Node, const Function &Code) {
    Locals.clear();
    auto Number = [&](const llvm::Value &Local) {
      Locals.try_emplace(&Local, Locals.size());
    };
    for_each(Code.args(), Number);
    for_each(Code, Number);
    auto Body = make_filter_range(instructions(Code), [](const Instruction &I) {
      return !isa<DbgInfoIntrinsic>(I);
    });
    for_each(Body, Number);
    addType(Node, *Code.getFunctionType());
    for (const Instruction &Each : Body) {
      addOperation(Node, Each);
      addHiddenOperands(Node, Each);
      addEssence(Node, Each);
    }
    bool HasLoop = any_of(Code, [&](const BasicBlock &Block) {
      return any_of(successors(&Block), [&](const BasicBlock *Next) {
        return Locals[Next] <= Locals[&Block];
      });
    });
    if (HasLoop)
      for (const Instruction &Each : Body)
        Node.addFlow(isa<BinaryOperator>(Each) ? 0 : Each.getOpcode());
    for (Attribute Flag : Code.getAttributes().getFnAttrs())
      if (StringRef Name =
              Flag.isStringAttribute()
                  ? ""
                  : Attribute::getNameFromAttrKind(Flag.getKindAsEnum());
          Name.empty() || Name.contains("opt") || Name.contains("ssp") ||
          Name.contains("sanitize"))
        Node.addSign(Flag.getAsString());
    if (Code.getSubprogram())
      Node.addSign("debug");
  }

  static void addValue(CodeNode &Node, const llvm::Value &Operand) {
    if (const auto *Integer = dyn_cast<ConstantInt>(&Operand))
      Node.addOperation(Integer->getValue());
    else if (const auto *Real = dyn_cast<ConstantFP>(&Operand))
      Node.addOperation(Real->getValueAPF().bitcastToAPInt());
  }

  static void addEssence(CodeNode &Node, const Instruction &Step) {
    if (Step.isTerminator() ||
        (isa<CallBase>(Step) && !isa<IntrinsicInst>(Step)))
      Node.addFlow(Step.getOpcode(), Step.getNumOperands());
    if (Step.getType()->isVectorTy())
      Node.addSign("vectorised");
    if (isa<FPMathOperator>(Step) && Step.hasAllowReassoc())
      Node.addSign("fast maths");
    if (Step.isLifetimeStartOrEnd() || isa<PHINode, AllocaInst>(Step))
      return;
    // -funsigned-char exchanges the two ways to widen a byte.
    bool WidensByte =
        isa<SExtInst>(Step) && Step.getOperand(0)->getType()->isIntegerTy(8);
    if (isa<BinaryOperator, CastInst>(Step))
      Node.addOperation(
          WidensByte ? unsigned(Instruction::ZExt) : Step.getOpcode(),
          Step.getType()->getTypeID(), Step.getType()->getScalarSizeInBits());
    for (const llvm::Value *Operand : Step.operand_values())
      addValue(Node, *Operand);
  }

  void addOperation(CodeNode &Node, const User &Operation) {
    Node.add(Operator::getOpcode(&Operation), Operation.getNumOperands());
    addType(Node, *Operation.getType());
    if (const auto *Offset = dyn_cast<GEPOperator>(&Operation))
      addType(Node, *Offset->getSourceElementType());
    for (const llvm::Value *Operand : Operation.operand_values())
      addOperand(Node, *Operand);
  }

  template <typename T> static void addAll(CodeNode &Node, ArrayRef<T> Items) {
    Node.add(hash_combine_range(Items.begin(), Items.end()));
  }

  void addHiddenOperands(CodeNode &Node, const Instruction &Step) {
    if (const auto *Comparison = dyn_cast<CmpInst>(&Step))
      Node.add(Comparison->getPredicate());
    else if (const auto *Slot = dyn_cast<AllocaInst>(&Step))
      addType(Node, *Slot->getAllocatedType());
    else if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&Step))
      Node.add(Atomic->getOperation());
    else if (const auto *Extract = dyn_cast<ExtractValueInst>(&Step))
      addAll(Node, Extract->getIndices());
    else if (const auto *Insert = dyn_cast<InsertValueInst>(&Step))
      addAll(Node, Insert->getIndices());
    else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Step))
      addAll(Node, Shuffle->getShuffleMask());
    else if (const auto *Phi = dyn_cast<PHINode>(&Step))
      for (const BasicBlock *From : Phi->blocks())
        addOperand(Node, *From);
    else if (const auto *Switch = dyn_cast<SwitchInst>(&Step))
      for (const auto &Case : Switch->cases())
        addOperand(Node, *Case.getCaseValue());
  }

  void addOperand(CodeNode &Node, const llvm::Value &Operand) {
    Node.add(Operand.getValueID());
    if (auto Local = Locals.find(&Operand); Local != Locals.end())
      Node.add(Local->second);
    else if (const auto *Global = dyn_cast<GlobalValue>(&Operand))
      addGlobal(Node, *Global);
    else if (const auto *Integer = dyn_cast<ConstantInt>(&Operand))
      Node.add(Integer->getValue());
    else if (const auto *Real = dyn_cast<ConstantFP>(&Operand))
      Node.add(Real->getValueAPF().bitcastToAPInt());
    else if (const auto *Data = dyn_cast<ConstantDataSequential>(&Operand))
      Node.addConstant(Data->getRawDataValues());
    else if (const auto *Assembly = dyn_cast<InlineAsm>(&Operand))
      Node.add(StringRef(Assembly->getAsmString()));
    else if (const auto *Composite = dyn_cast<Constant>(&Operand))
      addOperation(Node, *Composite);
  }

  void addGlobal(CodeNode &Node, const GlobalValue &Global) {
    Node.addReference(Global.hasLocalLinkage() ? Referent{"", keyOf(Global)}
                                               : Referent{Global.getName()});
  }

  static void addType(CodeNode &Node, const Type &Whole) {
    Node.add(Whole.getTypeID());
    if (Whole.isPointerTy())
      return Node.add(Whole.getPointerAddressSpace());
    if (Whole.isIntegerTy())
      Node.add(Whole.getIntegerBitWidth());
    if (Whole.isArrayTy())
      Node.add(Whole.getArrayNumElements());
    if (const auto *Vector = dyn_cast<FixedVectorType>(&Whole))
      Node.add(Vector->getNumElements());
    for (const Type *Part : Whole.subtypes())
      addType(Node, *Part);
  }

  std::vector<const GlobalValue *> Globals;
  DenseMap<const GlobalValue *, uint64_t> Keys;
  DenseMap<const llvm::Value *, size_t> Locals;
};

} // namespace

static std::string encode(const Fingerprint &Taken) {
  std::string Text;
  for (uint64_t Number :
       {Taken.Hash, Taken.Flow, Taken.Operations, Taken.Build})
    Text += bytesOf(support::ulittle64_t(Number));
  for (const std::string &Name : Taken.Externals)
    Text += Name + '\0';
  Text += '\0';
  for (const VariableUse &Each : Taken.Variables)
    Text += char(Each.Most) + Each.Name + '\0';
  return Text;
}

static std::optional<Fingerprint> decode(StringRef Text) {
  if (Text.empty())
    return std::nullopt;
  DataExtractor Data = extractorOf(Text);
  uint64_t At = 0;
  Fingerprint Taken;
  for (uint64_t *Number :
       {&Taken.Hash, &Taken.Flow, &Taken.Operations, &Taken.Build})
    *Number = Data.getU64(&At);
  for (StringRef Name; !(Name = Data.getCStrRef(&At)).empty();)
    Taken.Externals.push_back(Name.str());
  while (Data.isValidOffset(At)) {
    auto Most = Access(Data.getU8(&At));
    Taken.Variables.push_back({Data.getCStrRef(&At).str(), Most});
  }
  return Taken;
}

/// Sends one reply for each request, empty if it has no fingerprint.
static void sendFingerprints(ArrayRef<CodeRequest *> Requests, Reply Send) {
  StringRef Bitcode = Requests.front()->Bytes;
  LLVMContext Context;
  // The reader needs alignment, which a place in an archive may lack.
  std::unique_ptr<MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(Bitcode);
  std::unique_ptr<Module> Code;
  consumeError(parseBitcodeFile(*Copy, Context).moveInto(Code));
  ReadGuard Guard(Bitcode.size() * Requests.size());
  IrGraph Graph(Guard);
  for (const CodeRequest *Each : Requests) {
    const GlobalValue *Root = Code ? Code->getNamedValue(Each->Name) : nullptr;
    std::optional<Fingerprint> Taken =
        Root ? Graph.fingerprint(Graph.keyOf(*Root)) : std::nullopt;
    Send(Taken ? encode(*Taken) : "");
  }
}

// A fork costs in proportion to all that we have read, so one child takes many
// modules. If it dies on one, the next child starts after that.
void fingerprintBitcode(ArrayRef<ArrayRef<CodeRequest *>> Modules) {
  constexpr size_t ModulesPerChild = 500;
  while (!Modules.empty()) {
    ArrayRef<ArrayRef<CodeRequest *>> Batch =
        Modules.take_front(ModulesPerChild);
    uint64_t Size = 0;
    for (ArrayRef<CodeRequest *> Each : Batch)
      Size += Each.front()->Bytes.size();
    std::vector<std::string> Replies = runIsolated(Size, [&](Reply Send) {
      for (ArrayRef<CodeRequest *> Each : Batch)
        sendFingerprints(Each, Send);
    });
    ArrayRef<std::string> Rest = Replies;
    for (ArrayRef<CodeRequest *> Requests : Batch) {
      Modules = Modules.drop_front();
      if (Rest.size() < Requests.size())
        break;
      for (const auto &[Each, Text] :
           zip(Requests, Rest.take_front(Requests.size())))
        Each->Result = decode(Text);
      Rest = Rest.drop_front(Requests.size());
    }
  }
}

} // namespace ompnames::verify
