//===- Stubs.cpp - Kernels for regions that the device never saw ----------===//
//
// The runtime refuses a whole image that lacks one of the host's kernels, or
// pairs the rest wrongly. A stub keeps the other regions working, and stops the
// program if it is launched itself.
//
//===----------------------------------------------------------------------===//

#include "ir/Entries.h"
#include "ir/Traps.h"
#include "ompnames/Devices.h"
#include "pairing/Disagreements.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace ompnames {

using namespace llvm;

static constexpr uint8_t SpmdMode = 2;

static CallingConv::ID conventionOfKernels(DeviceKind Kind) {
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

/// A KernelEnvironmentTy that asks for one thread to a team. Without one, the
/// runtimes of 21 and 22 launch no thread at all.
static Constant *stubEnvironment(IRBuilder<> &Builder, Type *Word) {
  Constant *No = Builder.getInt8(0), *One = Builder.getInt32(1);
  // Two flags and the mode; the least and most threads and teams; the sizes
  // for reductions; and two pointers that only a kernel reads.
  SmallVector<Constant *> Fields{No, No, Builder.getInt8(SpmdMode)};
  Fields.append(4, One);
  Fields.append(compat::ReductionSizes, Builder.getInt32(0));
  Fields.append(2, Constant::getNullValue(Word));
  return ConstantStruct::getAnon(Fields);
}

static Function &addStub(Module &Code, DeviceKind Kind, const Site &Orphan) {
  IRBuilder<> Builder(Code.getContext());
  // GPU runtimes check the size of the arguments, each of which takes a word.
  Type *Word = Code.getDataLayout().getIntPtrType(Code.getContext());
  std::vector<Type *> Words(
      compat::ImplicitKernelArguments + Orphan.Captures.size(), Word);
  Function *Kernel =
      Function::Create(FunctionType::get(Builder.getVoidTy(), Words, false),
                       GlobalValue::WeakAnyLinkage, Orphan.Name, Code);
  Kernel->setVisibility(GlobalValue::ProtectedVisibility);
  Kernel->setCallingConv(conventionOfKernels(Kind));
  defineStop(*Kernel, Orphan.Trace.Site,
             "launched a target region that only the host compile saw, so it "
             "has no kernel");
  markKernel(Code, StubPrefix, Orphan.Name);
  if (Kind != DeviceKind::Cpu && compat::KernelsHaveEnvironment)
    exportConstant(Code, Orphan.Name + KernelEnvironmentSuffix,
                   stubEnvironment(Builder, Word));
  // Without it, ROCm's runtime may launch no thread.
  if (Kind == DeviceKind::Amd)
    exportConstant(Code, Orphan.Name + ExecutionModeSuffix,
                   Builder.getInt8(SpmdMode));
  return *Kernel;
}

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

  DeviceKind Kind = deviceKindOf(Triple(Code.getTargetTriple()).str());
  StringMap<GlobalVariable *> Entries;
  for (const OffloadEntry &Entry : findEntries(Code))
    Entries[Entry.name()] = Entry.Record;

  // Going backwards tells each stub's entry which one it must precede.
  GlobalVariable *Next = nullptr;
  for (const OffloadKey &Key : reverse(Device.Host.Keys)) {
    std::string Name = Key.symbol();
    if (const Site *Orphan = Orphans.lookup(Name)) {
      Function &Kernel = addStub(Code, Kind, *Orphan);
      if (Kind == DeviceKind::Cpu)
        Next = compat::addDeviceEntry(Code, Kernel, Name, Next);
    } else if (GlobalVariable *Entry = Entries.lookup(Name)) {
      Next = Entry;
    }
  }
}

} // namespace ompnames
