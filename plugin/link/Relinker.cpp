//===- Relinker.cpp - Make a module's objects, or find them in the cache --===//

#include "link/Relinker.h"
#include "link/Part.h"
#include "ompnames/Error.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/Threading.h"
#include <atomic>
#include <csignal>
#include <cstddef>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace ompnames::relink {

using namespace llvm;

// Threads could share neither the module nor the linker's passes. And whatever
// goes wrong in a child leaves the linker able to go on by itself.

[[noreturn]] static void work(std::atomic<size_t> &Next, size_t Count,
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
static void runInChildren(size_t Count, unsigned Jobs,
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

namespace {

class Relinker {
public:
  Relinker(const Module &Whole, const Backend &Compiler, const Settings &Given)
      : Graph(Whole), Plan(partModule(Graph)),
        Maker(Graph, Plan, Compiler.hash()), Compiler(Compiler), Given(Given) {}

  Expected<PartedCode> run() {
    if (Graph.Obstacle)
      return makeError(Twine("its code has ") + Graph.Obstacle);
    std::vector<Part> Parts;
    for (const Group &Tied : Plan.Groups) {
      Parts.push_back(Maker.make(Tied.Roots));
      if (Tied.Kernels > 1)
        Output.Explanations.push_back(utostr(Tied.Kernels) +
                                      " kernels are one part: " + Tied.Reason);
    }
    if (Error Failure = addObjects(Parts))
      return Failure;
    if (std::vector<Node *> Data = findLiveData(); !Data.empty())
      if (Error Failure = addObjects(Maker.make(Data)))
        return Failure;
    if (Error Failure = checkSymbols())
      return Failure;
    return std::move(Output);
  }

private:
  std::string stemOf(size_t Index) const {
    return Given.Folder + "/" + utostr(Index);
  }

  Error addObjects(ArrayRef<Part> Parts) {
    size_t First = Output.Objects.size();
    std::vector<std::optional<std::string>> Encoded;
    std::vector<size_t> Missing;
    for (const Part &Wanted : Parts)
      if (!Encoded.emplace_back(Given.Kept.load(Wanted.Key)))
        Missing.push_back(Encoded.size() - 1);
    Output.Reused += Parts.size() - Missing.size();
    // The largest would otherwise end last, and alone.
    stable_sort(Missing, [&](size_t Left, size_t Right) {
      return Parts[Left].Members.size() > Parts[Right].Members.size();
    });
    runInChildren(Missing.size(), Given.Jobs, [&](size_t Task) {
      return compile(Parts[Missing[Task]], stemOf(First + Missing[Task]));
    });
    for (size_t Index : Missing) {
      auto File = MemoryBuffer::getFile(stemOf(First + Index));
      if (!File)
        return makeError("a part doesn't compile");
      Encoded[Index] = (*File)->getBuffer();
    }
    for (const std::optional<std::string> &Bytes : Encoded) {
      const Compiled &Result =
          Output.Results.emplace_back(Compiled::decode(*Bytes));
      Output.Objects.push_back(stemOf(Output.Objects.size()) + "-part.o");
      if (!writeFile(Output.Objects.back(), Result.Object))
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
    Given.Kept.store(Wanted.Key, Bytes);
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

  ModuleGraph Graph;
  Parting Plan;
  PartMaker Maker;
  const Backend &Compiler;
  const Settings &Given;
  StringSet<> Needed, Defined;
  PartedCode Output;
};

} // namespace

Expected<PartedCode> compileInParts(const Module &Whole,
                                    const Backend &Compiler,
                                    const Settings &Given) {
  return Relinker(Whole, Compiler, Given).run();
}

} // namespace ompnames::relink
