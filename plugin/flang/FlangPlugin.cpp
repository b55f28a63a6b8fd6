//===- FlangPlugin.cpp - The entry point of the plugin for Flang ----------===//
//
// Flang has no hook before the IR, and runs -fpass-plugin in three jobs:
//
//   host, from source    names the regions, and leaves a table of the names
//   each device          renames its kernels by that table
//   host, from its IR    removes the table, and the last of the inodes
//
// Flang itself has paired the sides by then, so a kernel is the one that it
// would have launched.
//
//===----------------------------------------------------------------------===//

#include "core/Version.h"
#include "flang/Steps.h"
#include "ir/Rename.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"
#include <cstdio>
#include <cstdlib>

namespace ompnames {

using namespace llvm;

static ArrayRef<const char *> JobArguments;

/// The C library gives a constructor the arguments of the process.
__attribute__((constructor)) static void takeArguments(int Count,
                                                       const char **Arguments) {
  JobArguments = {Arguments, Arguments + Count};
}

/// From the arguments of `flang -fc1`. A pass plugin is told nothing else.
static FlangJob readJob() {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words(JobArguments);
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Words);

  FlangJob Job;
  Job.IsOfFlang = Words.size() > 1 && StringRef(Words[1]) == "-fc1";
  Job.Input = Words.back();
  StringRef Previous;
  for (StringRef Word : Words) {
    if (Previous == "-x")
      Job.InputIsIr = Word == "ir";
    else if (Previous == "-fopenmp-host-ir-file-path")
      Job.HostBitcode = Word;
    else if (Previous == "-I" || Previous == "-module-dir" ||
             Previous == "-fintrinsic-modules-path" ||
             (Word != "-I" && Word.consume_front("-I")))
      Job.IncludeFolders.emplace_back(Word);
    else if (Word.starts_with("-O"))
      Job.Level = Word == "-O0" ? 0 : Word.back();
    else if (StringRef List = Word; List.consume_front("--offload-targets="))
      for (StringRef Triple : split(List, ','))
        Job.Targets.emplace_back(Triple.split('-').first);
    Job.HasOpenMP |= Word == "-fopenmp";
    Previous = Word;
  }
  return Job;
}

/// Flang drops the errors that a pass reports.
[[noreturn]] static void stop(const std::string &Message) {
  std::fprintf(stderr, "error: %s [ompnames]\n", Message.c_str());
  std::_Exit(EXIT_FAILURE);
}

static Paths::PrefixMap readPrefixMap() {
  const char *Text = std::getenv("BUILD_PATH_PREFIX_MAP");
  std::optional<Paths::PrefixMap> Prefixes =
      parseBuildPathMap(Text ? Text : "");
  if (!Prefixes)
    stop("BUILD_PATH_PREFIX_MAP must be NEW=OLD pairs between colons, with %#, "
         "%+ and %. for the characters %, = and : of a path");
  // Where Flang quotes a path, it escapes all but plain ASCII.
  auto Quoted = [](StringRef Path) {
    std::string Escaped;
    raw_string_ostream Stream(Escaped);
    printEscapedString(Path, Stream);
    return Escaped;
  };
  Paths::PrefixMap Spellings;
  for (const auto &[From, To] : *Prefixes)
    Spellings.insert(Spellings.end(), {{From, To}, {Quoted(From), Quoted(To)}});
  return Spellings;
}

/// What is no import comes first, and keeps its order.
static std::tuple<bool, StringRef, StringRef> keyOf(const Metadata *Node) {
  const auto *Import = dyn_cast<DIImportedEntity>(Node);
  if (!Import)
    return {};
  const DINode *Entity = Import->getEntity();
  if (const auto *Variable = dyn_cast_or_null<DIGlobalVariable>(Entity))
    return {true, Variable->getLinkageName(), Import->getName()};
  const auto *Scope = dyn_cast_or_null<DIScope>(Entity);
  return {true, Scope ? Scope->getName() : "", Import->getName()};
}

/// Flang lists a procedure's modules by their addresses in its own memory.
static void sortImports(DISubprogram &Procedure) {
  auto *Retained = cast_or_null<MDTuple>(Procedure.getRawRetainedNodes());
  if (!Retained)
    return;
  SmallVector<Metadata *> Nodes(Retained->op_begin(), Retained->op_end());
  stable_sort(Nodes, [](const Metadata *Left, const Metadata *Right) {
    return keyOf(Left) < keyOf(Right);
  });
  Procedure.replaceRetainedNodes(MDTuple::get(Procedure.getContext(), Nodes));
}

static void remapFile(DIFile &File, const Paths &Files) {
  for (auto [Operand, Path] :
       {std::pair(0, File.getFilename()), std::pair(1, File.getDirectory())})
    if (auto Mapped = Files.remap(Path))
      File.replaceOperandWith(Operand,
                              MDString::get(File.getContext(), *Mapped));
}

static void settleDebugInfo(Module &Code, const Paths &Files) {
  if (Code.debug_compile_units().empty())
    return;
  for (MDNode *Node : findDebugNodes(Code))
    if (auto *Procedure = dyn_cast<DISubprogram>(Node))
      sortImports(*Procedure);
    else if (auto *File = dyn_cast<DIFile>(Node))
      remapFile(*File, Files);
}

static void warnOfStockNames(const Module &Code, const char *Why) {
  if (any_of(Code, [](const Function &Body) {
        auto Kernel = KernelName::parse(Body.getName());
        return Kernel && !Kernel->isDerived();
      }))
    std::fprintf(stderr,
                 "warning: the plugin for Flang renamed no kernel, as %s "
                 "[ompnames]\n",
                 Why);
}

/// Flang drops an unused internal procedure on the host alone.
static void nameUnlaunched(const Module &Code, Renaming &Names) {
  unsigned Count = 0;
  for (const Function &Kernel : Code)
    if (auto Stock = KernelName::parse(Kernel.getName());
        Stock && !Names.find(Kernel.getName()))
      Names.add(Kernel.getName(),
                KernelName::fromHash(hashOf(Stock->Parent, Count++),
                                     Stock->Parent, Stock->Line)
                    .str());
}

static void nameModule(Module &Code) {
  FlangJob Job = readJob();
  // The driver may pass the flag on to Clang, for IR that Flang has made.
  if (!Job.IsOfFlang)
    return warnOfStockNames(Code, "this is no job of Flang's");
  if (Job.InputIsIr) {
    enableAssembly(Code);
    Renaming Names = Renaming::takeFrom(Code);
    if (Names.isEmpty())
      warnOfStockNames(Code, "its input is IR that was made without it");
    return Names.applyToKeys(Code);
  }

  SmallString<256> WorkingFolder;
  if (std::error_code Failure = sys::fs::current_path(WorkingFolder))
    stop("can't find the working folder: " + Failure.message());
  Paths Files(readPrefixMap(), Job.Input, WorkingFolder);
  if (Job.HostBitcode.empty()) {
    Renaming Names = nameRegions(Code, Job, Files);
    Names.apply(Code, Files);
    if (!Job.Targets.empty()) {
      if (!Names.isEmpty())
        describeHost(Code, Names);
      // A table without rows would leave no trace.
      Names.add("host", "");
      Names.attachTo(Code);
    }
  } else {
    Expected<Renaming> Names = Renaming::read(Job.HostBitcode);
    if (!Names)
      stop("can't read the host's IR: " + toString(Names.takeError()));
    if (Names->isEmpty())
      warnOfStockNames(Code, "the host was compiled without it");
    else
      nameUnlaunched(Code, *Names);
    Names->apply(Code, Files);
    Names->applyToKeys(Code);
    compareWithHost(Code, *Names,
                    Files.portable(Job.Input, /*IsSystemHeader=*/false));
  }
  remapSourcePaths(Code, Files);
  settleDebugInfo(Code, Files);
}

namespace {

struct NameKernels : PassInfoMixin<NameKernels> {
  static bool isRequired() { return true; }
  static PreservedAnalyses run(Module &Code, ModuleAnalysisManager &) {
    // The driver gives a device's job the plugin twice.
    static bool HasRun = false;
    if (!std::exchange(HasRun, true))
      nameModule(Code);
    return PreservedAnalyses::none();
  }
};

} // namespace

static void registerPass(PassBuilder &Builder) {
  if (std::string Mismatch = describeMismatch(/*IsFlang=*/true);
      !Mismatch.empty()) {
    if (readJob().IsOfFlang)
      stop("this plugin was built for " + Mismatch);
    return;
  }
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(NameKernels());
      });
}

} // namespace ompnames

extern "C" LLVM_EXTERNAL_VISIBILITY llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ompnames", OMPNAMES_VERSION,
          ompnames::registerPass};
}
