//===- DeviceSkipper.cpp - Preprocess, and parse only if need be ----------===//
//
// A preprocessor can't be wound back, so a child process makes the trial. If
// there is nothing to parse, it finishes the job too. If there is, it ends
// having written nothing, and its parent compiles as if without the option.
//
//===----------------------------------------------------------------------===//

#include "core/Compat.h"
#include "skipping/Outline.h"
#include "skipping/Skip.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/Errno.h"
#include <sys/wait.h>
#include <unistd.h>

namespace ompnames {

using namespace clang;

namespace {

/// What makes a device's output depend on code that is not for the device.
std::string obstacleInOptions(const CompilerInstance &Compiler) {
  const CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
  const LangOptions &Language = Compiler.getLangOpts();
  if (CodeGen.hasReducedDebugInfo() || CodeGen.MacroDebugInfo)
    return "its debug information lists declarations";
  if (CodeGen.CoverageMapping)
    return "its coverage mapping lists every function";
  if (Language.EmitAllDecls || CodeGen.KeepStaticConsts || Language.CUDA)
    return "its options emit more than OpenMP asks for";
  if (Language.Modules && Language.ImplicitModules &&
      !Language.CPlusPlusModules)
    return "it may import modules";
  if (!Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
    return "it uses a precompiled header";
  return "";
}

std::string compare(ArrayRef<Outline::Inclusion> Inclusions,
                    const HostView &Host) {
  ArrayRef<uint64_t> Expected = Host.Decisive;
  for (const Outline::Inclusion &Included : Inclusions) {
    if (Included.IsDecisive
            ? Expected.empty() || Expected.front() != Included.Hash
            : Included.NamesDeviceCode &&
                  !std::binary_search(Host.Others.begin(), Host.Others.end(),
                                      Included.Hash))
      return "it reads other text than the host in or before " +
             Included.File.str();
    Expected = Expected.drop_front(Included.IsDecisive);
  }
  return Expected.empty() ? "" : "the host reads text that it doesn't";
}

class DeviceSkipper : public SemaConsumer {
public:
  DeviceSkipper(CompilerInstance &Compiler, std::shared_ptr<DeviceJob> Job)
      : Compiler(Compiler), Device(std::move(Job)), Host(Device->Host.Seen),
        Obstacle(!Device->Host.Keys.empty() ? "the host has offload entries"
                 : !Host.IsKnown ? "the host was compiled without the option"
                 : !Host.Obstacle.empty() ? Host.Obstacle
                                          : obstacleInOptions(Compiler)) {
    if (Obstacle.empty())
      Text = &Outline::install(Compiler, Device->Files, &Host);
  }

private:
  /// A status that Clang never has.
  static constexpr int MustParse = 113;

  /// The parser has its handlers for pragmas by now, and has read no token.
  void InitializeSema(Sema &) override {
    CrashNote Running;
    pid_t Child = Obstacle.empty() ? fork() : -1;
    if (Child > 0)
      return awaitTrial(Child);
    if (Obstacle.empty())
      Obstacle = Child == 0 ? preprocess() : "no process could be started";
    if (Device->Settings.Remarks)
      report(
          Compiler.getDiagnostics(), Severity::Remark, {},
          Device->Files.mainFile() + " is " + (Obstacle.empty() ? "" : "not ") +
              "skipped for " + Compiler.getTargetOpts().Triple + ": " +
              (Obstacle.empty() ? "it has nothing for the device" : Obstacle));
    if (Child == 0 && !Obstacle.empty())
      _exit(MustParse);
    if (Child == 0) {
      // Such as the one that ISO C forbids an empty unit.
      Compiler.getDiagnostics().setIgnoreAllWarnings(true);
      Compiler.getDiagnostics().setExtensionHandlingBehavior(
          diag::Severity::Ignored);
    }
  }

  static void awaitTrial(pid_t Child) {
    int Status = 0;
    if (llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) != Child)
      _exit(EXIT_FAILURE);
    if (!WIFEXITED(Status))
      raise(WTERMSIG(Status));
    if (WEXITSTATUS(Status) != MustParse)
      _exit(WIFEXITED(Status) ? WEXITSTATUS(Status) : EXIT_FAILURE);
  }

  /// Returns the obstacle, if it finds one.
  std::string preprocess() {
    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    DiagnosticConsumer *Shown = Engine.getClient();
    std::unique_ptr<DiagnosticConsumer> Owner = Engine.takeClient();
    IgnoringDiagConsumer Hidden;
    Engine.setClient(&Hidden, /*ShouldOwnClient=*/false);
    Preprocessor &Lexer = Compiler.getPreprocessor();
    Token Next;
    do {
      Lexer.Lex(Next);
      Text->add(Next);
    } while (Next.isNot(tok::eof) && Text->Obstacle.empty());
    Engine.setClient(Shown, /*ShouldOwnClient=*/Owner.release() != nullptr);
    if (Engine.hasErrorOccurred())
      return "its preprocessor finds an error";
    if (!Text->Obstacle.empty())
      return Text->Obstacle;
    if (Compiler.getSourceManager().loaded_sloc_entry_size())
      return "it imports a module";
    Lexer.EnterToken(Next, /*IsReinject=*/true);
    return compare(Text->finish(), Host);
  }

  CompilerInstance &Compiler;
  std::shared_ptr<DeviceJob> Device;
  const HostView &Host;
  std::string Obstacle;
  Outline *Text = nullptr;
};

} // namespace

std::unique_ptr<ASTConsumer>
createDeviceSkipper(CompilerInstance &Compiler,
                    std::shared_ptr<DeviceJob> Device) {
  return std::make_unique<DeviceSkipper>(Compiler, std::move(Device));
}

} // namespace ompnames
