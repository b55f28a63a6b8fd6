//===- Backend.cpp - Compile a part as the linker would -------------------===//

#include "link/Backend.h"
#include "ompnames/Cache.h"
#include "ompnames/Error.h"
#include "ompnames/Hasher.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionAnalysis.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Local.h"

namespace ompnames::relink {

using namespace llvm;

namespace {

/// LLVM 20 merged the two classes.
#if LLVM_VERSION_MAJOR >= 20
using CodeMachine = TargetMachine;
#else
using CodeMachine = LLVMTargetMachine;
#endif

/// LLVM 22 takes the vector library from the target's options.
TargetLibraryInfoImpl libraryOf(const TargetMachine &Machine) {
#if LLVM_VERSION_MAJOR >= 22
  return TargetLibraryInfoImpl(Machine.getTargetTriple(),
                               Machine.Options.VecLib);
#else
  return TargetLibraryInfoImpl(Machine.getTargetTriple());
#endif
}

struct Analyses {
  explicit Analyses(PassBuilder &Passes) {
    Passes.registerModuleAnalyses(OfModules);
    Passes.registerCGSCCAnalyses(OfCalls);
    Passes.registerFunctionAnalyses(OfFunctions);
    Passes.registerLoopAnalyses(OfLoops);
    Passes.crossRegisterProxies(OfLoops, OfFunctions, OfCalls, OfModules);
  }

  LoopAnalysisManager OfLoops;
  FunctionAnalysisManager OfFunctions;
  CGSCCAnalysisManager OfCalls;
  ModuleAnalysisManager OfModules;
};

/// A PassBuilder shows its TargetMachine only in the MachineFunctions that its
/// analysis makes. That needs a MachineModuleInfo, of any machine.
TargetMachine &machineOf(PassBuilder &Passes, Function &Any) {
  Module &Whole = *Any.getParent();
  std::string Problem;
  std::unique_ptr<TargetMachine> Plain(
      TargetRegistry::lookupTarget(Whole.getTargetTriple(), Problem)
          ->createTargetMachine(Whole.getTargetTriple(), "", "", {}, {}));
  MachineModuleInfo Info(static_cast<CodeMachine *>(Plain.get()));
  Analyses Known(Passes);
  Known.OfModules.registerPass([&] { return MachineModuleAnalysis(Info); });
  Known.OfModules.getResult<MachineModuleAnalysis>(Whole);
  return const_cast<CodeMachine &>(
      Known.OfFunctions.getResult<MachineFunctionAnalysis>(Any)
          .getMF()
          .getTarget());
}

/// Most of a part is the runtime's switch over the number of a parallel
/// region's arguments, which is known here. The optimiser would find that out
/// late.
void pruneParallelEntry(Module &Code) {
  for (Function &Entry : Code) {
    if (!Entry.hasLocalLinkage() || Entry.use_empty() || Entry.arg_empty() ||
        !Entry.getName().starts_with("__kmpc_parallel_") ||
        Entry.hasAddressTaken())
      continue;
    for (Argument &Count : Entry.args()) {
      Value *Given = Entry.user_back()->getOperand(Count.getArgNo());
      if (isa<ConstantInt>(Given) &&
          any_of(Count.users(), IsaPred<SwitchInst>) &&
          all_of(Entry.users(), [&](const User *Call) {
            return Call->getOperand(Count.getArgNo()) == Given;
          }))
        Count.replaceAllUsesWith(Given);
    }
    removeUnreachableBlocks(Entry);
  }
}

void keepMessage(const DiagnosticInfo *Said, void *Into) {
  auto &[Severity, Text] =
      static_cast<Compiled *>(Into)->Messages.emplace_back();
  Severity = Said->getSeverity();
  raw_string_ostream Stream(Text);
  DiagnosticPrinterRawOStream Printer(Stream);
  Said->print(Printer);
}

} // namespace

std::string Compiled::encode() const {
  std::string Bytes;
  for (const auto &[Severity, Text] : Messages)
    Bytes += char('0' + Severity) + std::string(Text.c_str()) + '\0';
  return Bytes + '\0' + PtxasOutput.c_str() + '\0' + Object;
}

Compiled Compiled::decode(StringRef Bytes) {
  auto Take = [&] {
    auto [Field, Rest] = Bytes.split('\0');
    Bytes = Rest;
    return Field;
  };
  Compiled Read;
  for (StringRef Message; !(Message = Take()).empty();)
    Read.Messages.emplace_back(DiagnosticSeverity(Message.front() - '0'),
                               Message.drop_front());
  Read.PtxasOutput = Take();
  Read.Object = Bytes;
  return Read;
}

Expected<Backend> Backend::create(PassBuilder &Passes, OptimizationLevel Level,
                                  Module &Whole) {
  Function &Any = *find_if_not(Whole, std::mem_fn(&Function::isDeclaration));
  Backend Made(Passes, Level, machineOf(Passes, Any));
  if (!Made.Machine.getTargetTriple().isNVPTX())
    return Made;
  Made.Ptxas = findPtxas(Made.Machine.getTargetCPU(), Level);
  if (Made.Ptxas.empty())
    return makeError("it is not clear how to run ptxas");
  return Made;
}

std::string Backend::target() const {
  StringRef Processor = Machine.getTargetCPU();
  return Machine.getTargetTriple().str() + (Processor.empty() ? "" : ":") +
         Processor.str();
}

uint64_t Backend::hash() const {
  Hasher Key;
  Key.add(hashLinker(), target(), Machine.getTargetFeatureString(),
          Machine.getOptLevel(), Machine.getRelocationModel(),
          Machine.getCodeModel(), speedOf(Level));
  for (const std::string &Word : Ptxas)
    Key.add(Word, hashOfFileStatus(Word));
  return Key.finish();
}

void Backend::optimise(Module &Code) const {
  pruneParallelEntry(Code);
  Analyses Known(Passes);
  Passes.buildLTODefaultPipeline(Level, /*ExportSummary=*/nullptr)
      .run(Code, Known.OfModules);
  // Below -O2 no pass does this, and NVIDIA's back end would define them.
  for (GlobalVariable &Variable : Code.globals())
    if (Variable.hasAvailableExternallyLinkage()) {
      Variable.setInitializer(nullptr);
      Variable.setLinkage(GlobalValue::ExternalLinkage);
    }
}

bool Backend::assemble(Compiled &Ptx, const std::string &Stem) const {
  Command Words = Ptxas;
  append_range(Words, Command{Stem + ".s", "-o", Stem + ".cubin"});
  std::optional<std::string> Printed =
      writeFile(Stem + ".s", Ptx.Object)
          ? runQuietly(Words.front(), Words, Stem + ".log")
          : std::nullopt;
  auto Cubin = MemoryBuffer::getFile(Stem + ".cubin");
  if (!Printed || !Cubin)
    return false;
  Ptx.PtxasOutput = *Printed;
  Ptx.Object = (*Cubin)->getBuffer();
  return true;
}

std::optional<Compiled> Backend::compile(Module &Code,
                                         const std::string &Stem) const {
  Compiled Result;
  Code.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  Code.getContext().setDiagnosticHandlerCallBack(keepMessage, &Result,
                                                 /*RespectFilters=*/true);
  assert(!verifyModule(Code, &errs()) && "a part is valid IR");
  optimise(Code);

  SmallString<0> Bytes;
  raw_svector_ostream Stream(Bytes);
  legacy::PassManager CodeGen;
  CodeGen.add(new TargetLibraryInfoWrapperPass(libraryOf(Machine)));
  if (Machine.addPassesToEmitFile(CodeGen, Stream, nullptr,
                                  Ptxas.empty()
                                      ? CodeGenFileType::ObjectFile
                                      : CodeGenFileType::AssemblyFile))
    return std::nullopt;
  CodeGen.run(Code);
  Result.Object = Bytes.str();
  if (is_contained(make_first_range(Result.Messages), DS_Error) ||
      (!Ptxas.empty() && !assemble(Result, Stem)))
    return std::nullopt;
  return Result;
}

} // namespace ompnames::relink
