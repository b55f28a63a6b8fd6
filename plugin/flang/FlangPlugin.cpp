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

#include "core/Paths.h"
#include "core/Version.h"
#include "flang/HostRegions.h"
#include "flang/Sides.h"
#include "flang/SourcePaths.h"
#include "ir/Metadata.h"
#include "ompnames/Hasher.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/FileSystem.h"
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
        return KernelName::parse(Body.getName()) &&
               !KernelName::parse(Body.getName())->isDerived();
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
  FlangJob Job = FlangJob::read(JobArguments);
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
    if (FlangJob::read(JobArguments).IsOfFlang)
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
