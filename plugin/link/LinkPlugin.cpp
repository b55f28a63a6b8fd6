//===- LinkPlugin.cpp - Take over one step of the device's link -----------===//
//
// The first pass of the device's LTO gets the whole program, as the real linker
// has merged and resolved it. This one parts it, compiles what the cache lacks,
// and has the linker make one image of the parts. Whenever that fails, the
// module is untouched and the LTO goes on, with Clang's own result and errors.
//
//===----------------------------------------------------------------------===//

#include "link/Backend.h"
#include "link/Part.h"
#include "ompnames/Cache.h"
#include "ompnames/Error.h"
#include "ompnames/Relink.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/Threading.h"
#include <atomic>
#include <csignal>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// LLVM 22 moved it.
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace ompnames::relink {

using namespace llvm;

namespace {

unsigned numberIn(const char *Variable) {
  unsigned Number = 0;
  to_integer(StringRef(std::getenv(Variable)), Number);
  return Number;
}

void explain(StringRef Target, const Twine &Text) {
  if (!numberIn(VerboseVariable))
    return;
  errs() << "ompnames: " << Target << ": ";
  printEscapedString(Text.str(), errs());
  errs() << '\n';
}

/// What the compiler said of a part, perhaps in an earlier link.
class KeptMessage : public DiagnosticInfo {
public:
  KeptMessage(DiagnosticSeverity Severity, StringRef Text)
      : DiagnosticInfo(DK_FirstPluginKind, Severity), Text(Text) {}
  void print(DiagnosticPrinter &Printer) const override { Printer << Text; }

private:
  StringRef Text;
};

// Threads could share neither the module nor the linker's passes. And whatever
// goes wrong in a child leaves the linker able to go on by itself.

[[noreturn]] void work(std::atomic<size_t> &Next, size_t Count,
                       function_ref<bool(size_t)> Task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The linker's handlers would remove its files, and report what it will
  // report again by itself.
  sys::unregisterHandlers();
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { _exit(1); });
  // Otherwise each task's memory goes back to the system, and faults in again.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  for (size_t Index = Next++; Index < Count; Index = Next++)
    if (!Task(Index))
      _exit(1);
  _exit(0);
}

/// A task leaves its result in a file. None starts after one has failed. With
/// no \p Jobs, there is one for each processor.
void runInChildren(size_t Count, unsigned Jobs,
                   function_ref<bool(size_t)> Task) {
  void *Memory =
      mmap(nullptr, sizeof(std::atomic<size_t>), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    return;
  auto &Next = *new (Memory) std::atomic<size_t>(0);
  std::vector<pid_t> Children(std::min<size_t>(
      Count, hardware_concurrency(Jobs).compute_thread_count()));
  for (pid_t &Child : Children)
    if (Child = fork(); !Child)
      work(Next, Count, Task);
  for (pid_t Child : Children)
    if (int Status = 0;
        Child > 0 &&
        sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) == Child &&
        Status)
      Next = Count;
  munmap(Memory, sizeof(Next));
}

class Relinker {
public:
  /// \p Folder is for this module's files alone.
  Relinker(const Module &Whole, const Backend &Compiler, std::string Folder)
      : Graph(Whole), Plan(partModule(Graph)),
        Maker(Graph, Plan, Compiler.hash()), Compiler(Compiler),
        Folder(std::move(Folder)) {}

  /// Gives the paths of the objects, or why the module is better left to the
  /// linker.
  Expected<Command> run() {
    if (Graph.Obstacle)
      return makeError(Twine("its code has ") + Graph.Obstacle);
    std::vector<Part> Parts;
    Parts.reserve(Plan.Groups.size());
    for (const Group &Tied : Plan.Groups)
      Parts.push_back(Maker.make(Tied.Roots));
    if (Error Failure = addObjects(Parts))
      return Failure;
    if (std::vector<Node *> Data = findLiveData(); !Data.empty())
      if (Error Failure = addObjects(Maker.make(Data)))
        return Failure;
    if (Error Failure = checkSymbols())
      return Failure;
    report();
    return std::move(Objects);
  }

private:
  std::string stemOf(size_t Index) const {
    return Folder + "/" + utostr(Index);
  }

  Error addObjects(ArrayRef<Part> Parts) {
    size_t First = Objects.size();
    std::vector<std::optional<std::string>> Encoded;
    std::vector<size_t> Missing;
    for (const Part &Wanted : Parts)
      if (!Encoded.emplace_back(Kept.load(Wanted.Key)))
        Missing.push_back(Encoded.size() - 1);
    Reused += Parts.size() - Missing.size();
    // The largest would otherwise end last, and alone.
    stable_sort(Missing, [&](size_t Left, size_t Right) {
      return Parts[Left].Members.size() > Parts[Right].Members.size();
    });
    runInChildren(Missing.size(), numberIn(JobsVariable), [&](size_t Task) {
      return compile(Parts[Missing[Task]], stemOf(First + Missing[Task]));
    });
    for (size_t Index : Missing) {
      auto File = MemoryBuffer::getFile(stemOf(First + Index));
      if (!File)
        return makeError("a part doesn't compile");
      Encoded[Index] = (*File)->getBuffer();
    }
    for (const std::optional<std::string> &Bytes : Encoded) {
      const Compiled &Result = Results.emplace_back(Compiled::decode(*Bytes));
      Objects.push_back(stemOf(Objects.size()) + "-part.o");
      if (!writeFile(Objects.back(), Result.Object))
        return makeError("a part can't be written");
      if (Error Failure = readSymbols(Result.Object))
        return Failure;
    }
    return Error::success();
  }

  bool compile(const Part &Wanted, const std::string &Stem) const {
    std::optional<Compiled> Result =
        Compiler.compile(*Wanted.makeModule(Graph), Stem);
    if (!Result)
      return false;
    std::string Bytes = Result->encode();
    Kept.store(Wanted.Key, Bytes);
    return writeFile(Stem + ".new", Bytes) &&
           !std::rename((Stem + ".new").c_str(), Stem.c_str());
  }

  Error readSymbols(StringRef Object) {
    if (!Object.starts_with("\177ELF\2\1"))
      return makeError("its objects are not 64-bit little-endian ELF");
    auto File = cantFail(object::ELF64LEFile::create(Object));
    auto Sections = cantFail(File.sections());
    for (const auto &Section : Sections) {
      if (Section.sh_type != ELF::SHT_SYMTAB)
        continue;
      StringRef Names = cantFail(File.getStringTableForSymtab(Section));
      auto Symbols = cantFail(File.symbols(&Section));
      for (const auto &Symbol : Symbols)
        if (Symbol.isExternal())
          (Symbol.isUndefined() ? Needed : Defined)
              .insert(cantFail(Symbol.getName(Names)));
    }
    return Error::success();
  }

  /// The optimisers have removed most uses by now. What is left unused would
  /// not be in Clang's image either.
  std::vector<Node *> findLiveData() {
    std::vector<Node *> Live;
    for (Node *Variable : Plan.Data)
      // OpenMPOpt removes this one, as the host starts a server for it.
      if (Needed.contains(Maker.symbolOf(*Variable)) ||
          (Plan.isKept(*Variable->Global) &&
           Variable->Global->getName() != "__llvm_rpc_client"))
        Live.push_back(Variable);
    DenseSet<const Node *> IsData(Plan.Data.begin(), Plan.Data.end());
    Live = Graph.walk(Live, [&](const Node &Global) {
      return IsData.contains(&Global) ||
             Plan.sharingOf(Global) != Sharing::Opaque;
    });
    erase_if(Live, [&](const Node *Item) { return !IsData.contains(Item); });
    return Live;
  }

  /// A back end, or assembly in a function, may use what the IR doesn't show.
  Error checkSymbols() const {
    for (StringRef Name : Needed.keys())
      if (const GlobalValue *Global = Graph.Whole.getNamedValue(Name);
          Global && !Global->isDeclarationForLinker() &&
          !Defined.contains(Name))
        return makeError("a part turns out to need '" + Name + "'");
    return Error::success();
  }

  void report() const {
    // Each copy of a function says the same.
    StringSet<> Said;
    for (const Compiled &Result : Results) {
      for (const auto &[Severity, Text] : Result.Messages)
        if (Severity == DS_Remark || Said.insert(Text).second)
          Graph.Whole.getContext().diagnose(KeptMessage(Severity, Text));
      errs() << Result.PtxasOutput;
    }
    explain(Compiler.target(), "reused " + Twine(Reused) + " of " +
                                   Twine(Objects.size()) + " parts");
    for (const Group &Tied : Plan.Groups)
      if (Tied.Kernels > 1)
        explain(Compiler.target(),
                Twine(Tied.Kernels) + " kernels are one part: " + Tied.Reason);
  }

  ModuleGraph Graph;
  Parting Plan;
  PartMaker Maker;
  const Backend &Compiler;
  std::string Folder;
  Cache Kept{std::getenv(CacheVariable)};
  StringSet<> Needed, Defined;
  /// Paths, and what each holds.
  Command Objects;
  std::vector<Compiled> Results;
  size_t Reused = 0;
};

/// While a part's pipeline runs, which has this pass too.
thread_local bool IsInsidePart = false;

struct RelinkPass : PassInfoMixin<RelinkPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &Whole, ModuleAnalysisManager &) {
    const char *Scratch = std::getenv(ScratchVariable);
    if (!Scratch || IsInsidePart)
      return PreservedAnalyses::all();
    // See linkAgain.
    if (!std::getenv(CacheVariable))
      _exit(1);
    SaveAndRestore Inside(IsInsidePart, true);
    writeFile(Scratch + std::string(SeenFile), "");
    if (Error Failure = relink(Whole, Scratch))
      explain(Triple(Whole.getTargetTriple()).str(),
              "the link is Clang's own, as " + toString(std::move(Failure)));
    return PreservedAnalyses::none();
  }

  Error relink(Module &Whole, const std::string &Scratch) const {
    if (std::string Option = findOtherOutput(); !Option.empty())
      return makeError("it has " + Option);
    if (Whole.getContext().getMainRemarkStreamer())
      return makeError("it writes remarks to a file");
    if (all_of(Whole, std::mem_fn(&Function::isDeclaration)))
      return makeError("there is no code");
    std::string Folder = Scratch + "/XXXXXX";
    if (!mkdtemp(Folder.data()))
      return makeError("no folder can be made for the parts");
    Expected<Backend> Compiler = Backend::create(Passes, Level, Whole);
    if (!Compiler)
      return Compiler.takeError();
    Expected<Command> Objects = Relinker(Whole, *Compiler, Folder).run();
    return Objects ? linkInstead(*Objects, Folder, Whole) : Objects.takeError();
  }

  PassBuilder &Passes;
  OptimizationLevel Level;
};

void addPass(PassBuilder &Passes) {
  Passes.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&Passes](ModulePassManager &Pipeline, OptimizationLevel Level) {
        Pipeline.addPass(RelinkPass{{}, Passes, Level});
      });
}

} // namespace

} // namespace ompnames::relink

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ompnames", OMPNAMES_VERSION,
          ompnames::relink::addPass};
}
