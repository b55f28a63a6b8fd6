//===- StableInput.cpp - Keep a temporary file's name out of an object ----===//

#include "StableInput.h"
#include "Compat.h"
#include "Diagnostics.h"
#include "Process.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/FrontendTool/Utils.h"
#include "llvm/ADT/StringSwitch.h"

namespace ompnames {
namespace {

using namespace clang;

/// Clang forgets it once a plugin replaces the main action.
std::optional<frontend::ActionKind> RequestedAction;

class StableInputAction : public PluginASTAction {
  ActionType getActionType() override { return ReplaceAction; }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return nullptr;
  }

  /// Returns false so that Clang does no more. Only an error fails the job.
  bool BeginInvocation(CompilerInstance &Compiler) override {
    if (llvm::Error Failure = runRequestedAction(Compiler))
      report(Compiler.getDiagnostics(), Severity::Error, {},
             toString(std::move(Failure)));
    return false;
  }

  llvm::Error runRequestedAction(CompilerInstance &Compiler) {
    auto Bytes = llvm::MemoryBuffer::getFile(getCurrentFile());
    if (!Bytes)
      return llvm::createFileError(getCurrentFile(), Bytes.getError());
    Bitcode = std::move(*Bytes);
    FrontendInputFile Renamed(
        {Bitcode->getBuffer(), Compiler.getCodeGenOpts().MainFileName},
        getCurrentFileKind());
    Compiler.getFrontendOpts().ProgramAction = *RequestedAction;
    Requested = CreateFrontendAction(Compiler);
    if (!Requested || !Requested->BeginSourceFile(Compiler, Renamed))
      return llvm::Error::success();
    llvm::Error Result = Requested->Execute();
    Requested->EndSourceFile();
    return Result;
  }

  std::unique_ptr<llvm::MemoryBuffer> Bitcode;
  std::unique_ptr<FrontendAction> Requested;
};

} // namespace

void registerStableInput() {
  if (processArgumentAfter("-x") != "ir" ||
      StringRef(ProcessArguments[1]) != "-cc1" || !processAsksForOffloading())
    return;
  bool Sanitizes = false;
  for (StringRef Each : ProcessArguments) {
    Sanitizes |= hasPrefix(Each, "-fsanitize=") && Each.contains("address");
    RequestedAction = llvm::StringSwitch<decltype(RequestedAction)>(Each)
                          .Case("-emit-obj", frontend::EmitObj)
                          .Case("-S", frontend::EmitAssembly)
                          .Case("-emit-llvm", frontend::EmitLLVM)
                          .Case("-emit-llvm-bc", frontend::EmitBC)
                          .Default(RequestedAction);
  }
  if (!Sanitizes || !RequestedAction)
    return;
  static const FrontendPluginRegistry::Add<StableInputAction> Registration(
      "ompnames-input", "names the host's bitcode after its source");
}

} // namespace ompnames
