//===- Stubs.cpp - Kernels for regions that the device never saw ----------===//

#include "pairing/Stubs.h"
#include "core/Compat.h"
#include "ir/Entries.h"
#include "ompnames/Devices.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

namespace {

class StubBuilder {
public:
  explicit StubBuilder(Module &Code)
      : Code(Code), Kind(deviceKindOf(Triple(Code.getTargetTriple()).str())),
        Builder(Code.getContext()) {}

  bool isGpu() const { return Kind != DeviceKind::Cpu; }

  Function &build(const Site &Orphan) {
    // GPU runtimes check the size of the arguments, each of which takes a word.
    size_t Arguments = compat::ImplicitKernelArguments + Orphan.Captures.size();
    std::vector<Type *> Words(Arguments, wordType());
    Function *Kernel =
        Function::Create(FunctionType::get(Builder.getVoidTy(), Words, false),
                         GlobalValue::WeakAnyLinkage, Orphan.Name, Code);
    Kernel->setVisibility(GlobalValue::ProtectedVisibility);
    Kernel->setCallingConv(callingConvention());
    Builder.SetInsertPoint(BasicBlock::Create(Code.getContext(), "", Kernel));
    printAndStop(Orphan);
    Builder.CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
    Builder.CreateUnreachable();
    // For `ompnames verify`.
    addConstant(StubPrefix + Orphan.Name.substr(KernelPrefix.size()),
                Builder.getInt8(0));
    if (isGpu() && compat::KernelsHaveEnvironment)
      addConstant(Orphan.Name + KernelEnvironmentSuffix, environment());
    // Without it, ROCm's runtime may launch no thread.
    if (Kind == DeviceKind::Amd)
      addConstant(Orphan.Name + ExecutionModeSuffix, Builder.getInt8(SpmdMode));
    return *Kernel;
  }

private:
  static constexpr uint8_t SpmdMode = 2;

  CallingConv::ID callingConvention() const {
    switch (Kind) {
    case DeviceKind::Cpu:
      return CallingConv::C;
    case DeviceKind::Nvidia:
      return CallingConv::PTX_Kernel;
    case DeviceKind::Amd:
      return CallingConv::AMDGPU_KERNEL;
    case DeviceKind::Spirv:
      return CallingConv::SPIR_KERNEL;
    }
    llvm_unreachable("unknown kind of device");
  }

  void addConstant(const Twine &Name, Constant *Contents) {
    auto *Added = new GlobalVariable(
        Code, Contents->getType(), /*isConstant=*/true,
        GlobalValue::WeakAnyLinkage, Contents, Name, nullptr,
        GlobalValue::NotThreadLocal,
        Code.getDataLayout().getDefaultGlobalsAddressSpace());
    Added->setVisibility(GlobalValue::ProtectedVisibility);
  }

  /// A KernelEnvironmentTy that asks for one thread to a team. Without one, the
  /// runtimes of 21 and 22 launch no thread at all.
  Constant *environment() {
    Constant *No = Builder.getInt8(0), *One = Builder.getInt32(1);
    // Two flags and the mode; the least and most threads and teams; the sizes
    // for reductions; and two pointers that only a kernel reads.
    SmallVector<Constant *> Fields{No, No, Builder.getInt8(SpmdMode)};
    Fields.append(4, One);
    Fields.append(compat::ReductionSizes, Builder.getInt32(0));
    Fields.append(2, Constant::getNullValue(wordType()));
    return ConstantStruct::getAnon(Fields);
  }

  Type *wordType() {
    return Code.getDataLayout().getIntPtrType(Code.getContext());
  }

  Value *text(const Twine &Text) {
    GlobalVariable *String =
        Builder.CreateGlobalString(Text.str(), "ompnames_stub");
    return Builder.CreateConstInBoundsGEP2_32(String->getValueType(), String, 0,
                                              0);
  }

  void call(StringRef Callee, Type *Result, ArrayRef<Value *> Arguments) {
    SmallVector<Type *, 5> Types;
    for (Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    Builder.CreateCall(Code.getOrInsertFunction(
                           Callee, FunctionType::get(Result, Types, false)),
                       Arguments);
  }

  /// Other GPUs can't print without a library, so there the trap is all.
  void printAndStop(const Site &Orphan) {
    const SourcePoint &At = Orphan.Trace.Site;
    StringRef Reason = "launched a target region that only the host compile "
                       "saw, so it has no kernel [ompnames]";
    if (Kind == DeviceKind::Nvidia) {
      call("__assertfail", Builder.getVoidTy(),
           {text(Reason), text(At.File), Builder.getInt32(At.Line),
            text(Orphan.Parent), ConstantInt::get(wordType(), 1)});
    } else if (!isGpu()) {
      std::string Message = (At.File + ":" + Twine(At.Line) + ":" +
                             Twine(At.Column) + ": error: " + Reason + "\n")
                                .str();
      call("write", wordType(),
           {Builder.getInt32(2), text(Message),
            ConstantInt::get(wordType(), Message.size())});
      call("abort", Builder.getVoidTy(), {});
    }
  }

  Module &Code;
  DeviceKind Kind;
  IRBuilder<> Builder;
};

} // namespace

void addStubs(Module &Code, DeviceJob &Device) {
  StringMap<const Site *> Orphans;
  for (size_t I = 0; I < Device.Host.Sites.size(); ++I) {
    const Site &Named = Device.Host.Sites[I];
    if (!Named.isRegion() || Named.Name.empty() || Code.getFunction(Named.Name))
      continue;
    if (Device.WasRequested[I])
      Device.Report.report(
          Severity::Error, Named.Trace,
          "the device sees this target region, but the compiler made no kernel "
          "for it; compile this file without the plugin, and report this");
    else
      Orphans[Named.Name] = &Named;
  }
  if (Orphans.empty())
    return;

  StringMap<GlobalVariable *> Entries;
  for (const OffloadEntry &Entry : findEntries(Code))
    Entries[Entry.name()] = Entry.Record;

  // Going backwards tells each stub's entry which one it must precede.
  StubBuilder Stubs(Code);
  GlobalVariable *Next = nullptr;
  for (const OffloadKey &Key : reverse(Device.Host.Keys)) {
    std::string Name = Key.symbol();
    if (const Site *Orphan = Orphans.lookup(Name)) {
      Function &Kernel = Stubs.build(*Orphan);
      if (!Stubs.isGpu())
        Next = compat::addDeviceEntry(Code, Kernel, Name, Next);
    } else if (GlobalVariable *Entry = Entries.lookup(Name)) {
      Next = Entry;
    }
  }
}

} // namespace ompnames
