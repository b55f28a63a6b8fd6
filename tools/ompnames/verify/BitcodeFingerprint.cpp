//===- BitcodeFingerprint.cpp - Fingerprints of LLVM IR -------------------===//

#include "object/Isolation.h"
#include "verify/Fingerprint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace ompnames::verify {

namespace {

/// Leaves out names, attributes, alignment and metadata.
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
    } else if (Global.getNumOperands() && !isLocation(Global)) {
      const auto &Initial = *cast<Constant>(Global.getOperand(0));
      addOperand(Node, Initial);
      const auto *Variable = dyn_cast<GlobalVariable>(&Global);
      if (Variable && !Variable->isConstant() && Initial.isNullValue())
        Node.ZeroedVariable = Global.getName();
    }
    return Node;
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
    }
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

  void addHiddenOperands(CodeNode &Node, const Instruction &Each) {
    if (const auto *Comparison = dyn_cast<CmpInst>(&Each))
      Node.add(Comparison->getPredicate());
    else if (const auto *Slot = dyn_cast<AllocaInst>(&Each))
      addType(Node, *Slot->getAllocatedType());
    else if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&Each))
      Node.add(Atomic->getOperation());
    else if (const auto *Extract = dyn_cast<ExtractValueInst>(&Each))
      addAll(Node, Extract->getIndices());
    else if (const auto *Insert = dyn_cast<InsertValueInst>(&Each))
      addAll(Node, Insert->getIndices());
    else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&Each))
      addAll(Node, Shuffle->getShuffleMask());
    else if (const auto *Phi = dyn_cast<PHINode>(&Each))
      for (const BasicBlock *From : Phi->blocks())
        addOperand(Node, *From);
    else if (const auto *Switch = dyn_cast<SwitchInst>(&Each))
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
      Node.add(Data->getRawDataValues());
    else if (const auto *Assembly = dyn_cast<InlineAsm>(&Operand))
      Node.add(StringRef(Assembly->getAsmString()));
    else if (const auto *Composite = dyn_cast<Constant>(&Operand))
      addOperation(Node, *Composite);
  }

  void addGlobal(CodeNode &Node, const GlobalValue &Global) {
    if (Global.hasLocalLinkage())
      Node.References.push_back(keyOf(Global));
    else
      Node.add(Global.getName());
  }

  static void addType(CodeNode &Node, const Type &Each) {
    Node.add(Each.getTypeID());
    if (Each.isPointerTy())
      return Node.add(Each.getPointerAddressSpace());
    if (Each.isIntegerTy())
      Node.add(Each.getIntegerBitWidth());
    if (Each.isArrayTy())
      Node.add(Each.getArrayNumElements());
    if (const auto *Vector = dyn_cast<FixedVectorType>(&Each))
      Node.add(Vector->getNumElements());
    for (const Type *Part : Each.subtypes())
      addType(Node, *Part);
  }

  std::vector<const GlobalValue *> Globals;
  DenseMap<const GlobalValue *, uint64_t> Keys;
  DenseMap<const llvm::Value *, size_t> Locals;
};

} // namespace

/// Clang marks a kernel to be inlined under -g, but then marks its body.
static bool isUnoptimised(const Module &Code) {
  return any_of(Code, [](const Function &Each) { return Each.hasOptNone(); });
}

/// Sends four replies for each name.
static void sendFingerprints(StringRef Bitcode, ArrayRef<StringRef> Names,
                             const StringSet<> &HostStatics, Reply Send) {
  LLVMContext Context;
  // The reader needs alignment, which a place in an archive may lack.
  std::unique_ptr<MemoryBuffer> Copy = MemoryBuffer::getMemBufferCopy(Bitcode);
  Expected<std::unique_ptr<Module>> Code = parseBitcodeFile(*Copy, Context);
  if (!Code)
    return consumeError(Code.takeError());
  bool IsUnoptimised = isUnoptimised(**Code);
  bool HasDebugInfo = (*Code)->getNamedMetadata("llvm.dbg.cu");
  ReadGuard Guard(Bitcode.size());
  IrGraph Graph(HostStatics, Guard);
  for (StringRef Name : Names) {
    const GlobalValue *Root = (*Code)->getNamedValue(Name);
    std::optional<Fingerprint> Taken =
        Root ? Graph.fingerprint(Graph.keyOf(*Root)) : std::nullopt;
    if (!Taken)
      return;
    Send(utostr(Taken->Hash));
    Send(IsUnoptimised ? "unoptimised" : "");
    Send(HasDebugInfo ? "debug" : "");
    Send(Taken->PrivateState);
  }
}

Fingerprints fingerprintBitcode(const DeviceImage &Image,
                                ArrayRef<StringRef> Names,
                                const StringSet<> &HostStatics) {
  std::vector<std::string> Replies =
      runIsolated(Image.Bytes.size(), [&](Reply Send) {
        sendFingerprints(Image.Bytes, Names, HostStatics, Send);
      });
  Fingerprints Taken;
  for (ArrayRef<std::string> Rest = Replies; Rest.size() >= 4;
       Rest = Rest.drop_front(4)) {
    Fingerprint Each{0, !Rest[1].empty(), !Rest[2].empty(), Rest[3]};
    to_integer(Rest[0], Each.Hash, 10);
    Taken.emplace_back(std::move(Each));
  }
  return Taken;
}

} // namespace ompnames::verify
