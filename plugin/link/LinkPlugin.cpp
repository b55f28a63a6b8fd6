//===- LinkPlugin.cpp - Take over one step of the device's link -----------===//
//
// The first pass of the device's LTO gets the whole program, as the real linker
// has merged and resolved it. This one parts it, compiles what the cache lacks,
// and has the linker make one image of the parts. Whenever that fails, the
// module is untouched and the LTO goes on, with Clang's own result and errors.
//
//===----------------------------------------------------------------------===//

#include "link/Relinker.h"
#include "ompnames/Error.h"
#include "ompnames/Relink.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"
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

void report(const PartedCode &Code, StringRef Target, LLVMContext &Context) {
  // Each copy of a function says the same.
  StringSet<> Said;
  for (const Compiled &Result : Code.Results) {
    for (const auto &[Severity, Text] : Result.Messages)
      if (Severity == DS_Remark || Said.insert(Text).second)
        Context.diagnose(KeptMessage(Severity, Text));
    errs() << Result.PtxasOutput;
  }
  explain(Target, "reused " + Twine(Code.Reused) + " of " +
                      Twine(Code.Objects.size()) + " parts");
  for (const std::string &Line : Code.Explanations)
    explain(Target, Line);
}

/// While a part's pipeline runs, which has this pass too.
thread_local bool IsInsidePart = false;

struct RelinkPass : PassInfoMixin<RelinkPass> {
  RelinkPass(PassBuilder &Passes, OptimizationLevel Level)
      : Passes(Passes), Level(Level) {}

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
    Settings Given{{std::getenv(CacheVariable)},
                   numberIn(JobsVariable),
                   Scratch + "/XXXXXX"};
    if (!mkdtemp(Given.Folder.data()))
      return makeError("no folder can be made for the parts");
    Expected<Backend> Compiler = Backend::create(Passes, Level, Whole);
    if (!Compiler)
      return Compiler.takeError();
    Expected<PartedCode> Code = compileInParts(Whole, *Compiler, Given);
    if (!Code)
      return Code.takeError();
    report(*Code, Compiler->target(), Whole.getContext());
    return linkInstead(Code->Objects, Given.Folder, Whole);
  }

  PassBuilder &Passes;
  OptimizationLevel Level;
};

void addPass(PassBuilder &Passes) {
  Passes.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&Passes](ModulePassManager &Pipeline, OptimizationLevel Level) {
        Pipeline.addPass(RelinkPass(Passes, Level));
      });
}

} // namespace

} // namespace ompnames::relink

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ompnames", OMPNAMES_VERSION,
          ompnames::relink::addPass};
}
