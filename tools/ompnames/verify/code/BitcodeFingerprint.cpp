//===- BitcodeFingerprint.cpp - Fingerprints of LLVM IR -------------------===//

#include "object/format/Isolation.h"
#include "ompnames/code/Accesses.h"
#include "ompnames/code/IrHash.h"
#include "verify/code/CodeGraph.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/UniqueVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ompnames::verify {

namespace {

class IrGraph final : public CodeGraph, IrHasher {
public:
  using CodeGraph::CodeGraph;

  uint64_t keyOf(const GlobalValue &Global) { return Globals.insert(&Global); }

private:
  CodeNode describe(uint64_t Key) override {
    const GlobalValue &Global = *Globals[Key];
    if (const auto *Body = dyn_cast<Function>(&Global)) {
      addFunction(*Body);
    } else if (Global.getNumOperands() && !isLocation(Global) &&
               !Node.addIfInstrumentation(Global.getName())) {
      const auto &Initial = *cast<Constant>(Global.getOperand(0));
      addValue(Initial);
      addNumber(Initial);
      if (const auto *Variable = dyn_cast<GlobalVariable>(&Global);
          Variable && !Variable->isConstant()) {
        Access Seen = Accesses.of(Global).Most;
        Node.Variable = {Global.getName().str(),
                         Initial.isNullValue() ? Access::Written : Seen};
      }
    }
    Node.add(takeHash());
    return std::exchange(Node, {});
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

  void addFunction(const Function &Body) {
    Fields.add(hashOfType(*Body.getFunctionType()));
    addBody(Body);
    bool HasLoop = any_of(Body, [&](const BasicBlock &Block) {
      return any_of(successors(&Block), [&](const BasicBlock *Next) {
        return Locals[Next] <= Locals[&Block];
      });
    });
    if (HasLoop)
      for (const Instruction &Each : instructions(Body))
        if (counts(Each))
          Node.addFlow(isa<BinaryOperator>(Each) ? 0 : Each.getOpcode());
    for (Attribute Flag : Body.getAttributes().getFnAttrs())
      if (StringRef Name =
              Flag.isStringAttribute()
                  ? ""
                  : Attribute::getNameFromAttrKind(Flag.getKindAsEnum());
          Name.empty() || Name.contains("opt") || Name.contains("ssp") ||
          Name.contains("sanitize"))
        Node.addSign(Flag.getAsString());
    if (Body.getSubprogram())
      Node.addSign("debug");
  }

  void addNumber(const llvm::Value &Operand) {
    if (const auto *Integer = dyn_cast<ConstantInt>(&Operand))
      Node.addOperation(Integer->getValue());
    else if (const auto *Real = dyn_cast<ConstantFP>(&Operand))
      Node.addOperation(Real->getValueAPF().bitcastToAPInt());
  }

  void addInstruction(const Instruction &Step) override {
    IrHasher::addInstruction(Step);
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
      addNumber(*Operand);
  }

  void addData(StringRef Bytes) override { Node.addConstant(Bytes); }

  void addReference(const GlobalValue &Global) override {
    Node.addReference(Global.hasLocalLinkage() ? Referent{"", keyOf(Global)}
                                               : Referent{Global.getName()});
  }

  UniqueVector<const GlobalValue *> Globals;
  AccessFinder Accesses;
  /// The one that is being described.
  CodeNode Node;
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
  std::unique_ptr<Module> Unit;
  consumeError(parseBitcodeFile(*Copy, Context).moveInto(Unit));
  ReadGuard Guard(Bitcode.size() * Requests.size());
  IrGraph Graph(Guard);
  for (const CodeRequest *Each : Requests) {
    const GlobalValue *Root = Unit ? Unit->getNamedValue(Each->Name) : nullptr;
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
