//===- MainAction.cpp - Take part in a job that parses no source ----------===//
//
// Clang gives a plugin no part in such a job, unless it replaces the main
// action. So in two kinds of job the plugin does, and then runs Clang's own
// action:
//
//   clang -E main.c
//
// must define __OMPNAMES__, or -save-temps would lose each guarded label.
//
//   clang -cc1 -emit-obj -fsanitize=address -x ir /tmp/main-0662eb.bc
//
// turns the host's bitcode into the object, where AddressSanitizer would write
// that random name. It gets the same bytes under the name of the source file.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "Steps.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSwitch.h"

namespace ompnames {
namespace {

using namespace clang;

/// Clang forgets it once a plugin replaces the main action.
frontend::ActionKind RequestedAction;

bool onlyPreprocesses(frontend::ActionKind Action) {
  return Action == frontend::PrintPreprocessedInput ||
         Action == frontend::RunPreprocessorOnly;
}

class MainAction : public PluginASTAction {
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
    FrontendInputFile Input = getCurrentInput();
    bool IsOn = !llvm::is_contained(
        Compiler.getFrontendOpts().PluginArgs["ompnames"], OffOption);
    if (IsOn && onlyPreprocesses(RequestedAction)) {
      Compiler.getPreprocessorOpts().addMacroDef(PluginMacro);
    } else if (IsOn) {
      auto Bytes = llvm::MemoryBuffer::getFile(getCurrentFile());
      if (!Bytes)
        return llvm::createFileError(getCurrentFile(), Bytes.getError());
      Bitcode = std::move(*Bytes);
      Input = {{Bitcode->getBuffer(), Compiler.getCodeGenOpts().MainFileName},
               getCurrentFileKind()};
    }
    Compiler.getFrontendOpts().ProgramAction = RequestedAction;
    Requested = CreateFrontendAction(Compiler);
    if (!Requested || !Requested->BeginSourceFile(Compiler, Input))
      return llvm::Error::success();
    if (IsOn && Compiler.hasPreprocessor())
      keepEarlierDependencies(Compiler);
    llvm::Error Result = Requested->Execute();
    Requested->EndSourceFile();
    return Result;
  }

  std::unique_ptr<llvm::MemoryBuffer> Bitcode;
  std::unique_ptr<FrontendAction> Requested;
};

/// The action of a job with a process of its own, if all its options show.
std::optional<frontend::ActionKind> actionOfJob() {
  std::optional<frontend::ActionKind> Action;
  for (StringRef Argument : ProcessArguments) {
    // Any of these, from -Xclang, may choose another action.
    if (Argument == "-plugin" || hasPrefix(Argument, "-dump-") ||
        hasPrefix(Argument, "-ast-") || hasPrefix(Argument, "-rewrite-") ||
        hasPrefix(Argument, "-print-") || Argument == "-fsyntax-only" ||
        hasPrefix(Argument, "@"))
      return std::nullopt;
    Action = llvm::StringSwitch<decltype(Action)>(Argument)
                 .Case("-E", frontend::PrintPreprocessedInput)
                 .Case("-Eonly", frontend::RunPreprocessorOnly)
                 .Case("-emit-obj", frontend::EmitObj)
                 .Case("-S", frontend::EmitAssembly)
                 .Case("-emit-llvm", frontend::EmitLLVM)
                 .Case("-emit-llvm-bc", frontend::EmitBC)
                 .Default(Action);
  }
  return Action;
}

/// The driver runs a lone job in its own process.
std::optional<frontend::ActionKind> actionOfDriver() {
  std::optional<frontend::ActionKind> Action;
  for (size_t I = 1; I < ProcessArguments.size(); ++I) {
    StringRef Argument = ProcessArguments[I];
    if (hasPrefix(ProcessArguments[I - 1], "-X")) {
      if (Argument != "-load" && !Argument.contains("ompnames"))
        return std::nullopt;
    } else if (Argument == "-M" || Argument == "-MM") {
      Action = frontend::RunPreprocessorOnly;
    } else if (Argument == "-E" && !Action) {
      Action = frontend::PrintPreprocessedInput;
    }
  }
  return Action;
}

bool sanitizesHostBitcode() {
  return processIsJob() && processArgumentAfter("-x") == "ir" &&
         processAsksForOffloading() &&
         llvm::any_of(ProcessArguments, [](StringRef Each) {
           return hasPrefix(Each, "-fsanitize=") && Each.contains("address");
         });
}

} // namespace

void registerMainAction() {
  auto Action = processIsJob() ? actionOfJob() : actionOfDriver();
  if (!Action || !(onlyPreprocesses(*Action) || sanitizesHostBitcode()))
    return;
  RequestedAction = *Action;
  static const FrontendPluginRegistry::Add<MainAction> Registration(
      "ompnames-input", "prepares a job that parses no source");
}

} // namespace ompnames
