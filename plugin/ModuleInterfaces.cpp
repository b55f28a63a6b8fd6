//===- ModuleInterfaces.cpp - Compile a C++20 module from its .pcm --------===//
//
// A job that reads a .pcm takes its language options from there, and so loses
// those for offloading that only its own command has.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "Steps.h"
#include "ast/SiteFinder.h"

namespace ompnames {

using namespace clang;

static bool readsPrecompiledInput(const CompilerInstance &Compiler) {
  return llvm::any_of(
      Compiler.getFrontendOpts().Inputs, [](const FrontendInputFile &Input) {
        return Input.getKind().getFormat() == InputKind::Precompiled;
      });
}

void restoreHostFile(CompilerInstance &Compiler) {
  if (readsPrecompiledInput(Compiler) &&
      compat::isDeviceCompile(Compiler.getASTContext().getLangOpts()))
    setHostBitcode(Compiler,
                   processArgumentAfter("-fopenmp-host-ir-file-path"));
}

void setHostBitcode(CompilerInstance &Compiler, StringRef Path) {
  Compiler.getLangOpts().OMPHostIRFile = Path.str();
  const_cast<LangOptions &>(Compiler.getASTContext().getLangOpts())
      .OMPHostIRFile = Path.str();
}

namespace {

class MissingKernelWarner : public SiteFinder {
public:
  MissingKernelWarner(CompilerInstance &Compiler, Options Settings,
                      const Paths &Files)
      : SiteFinder(Compiler, Files), Settings(std::move(Settings)) {}

private:
  void foundRegions(FoundFunction Found) override {
    for (const FoundRegion &Region : Found.Regions)
      warn(Compiler.getDiagnostics(), Settings, HostOnlyModuleWarning,
           Region.Origin,
           "this target region will have no kernel, because Clang compiles a "
           ".pcm for the host alone; compile the module's source instead");
  }
  void foundGlobal(DeclaratorDecl &) override {}
  void finishUnit() override { findImportedSites(nullptr); }

  Options Settings;
};

} // namespace

std::unique_ptr<ASTConsumer> warnOfMissingKernels(CompilerInstance &Compiler,
                                                  const Options &Settings,
                                                  const Paths &Files) {
  const LangOptions &Language = Compiler.getASTContext().getLangOpts();
  // The host job that device jobs follow only writes bitcode for them.
  if (!readsPrecompiledInput(Compiler) || compat::isDeviceCompile(Language) ||
      Compiler.getCodeGenOpts().DisableLLVMPasses ||
      (Language.OMPTargetTriples.empty() && !processAsksForOffloading()))
    return nullptr;
  return std::make_unique<MissingKernelWarner>(Compiler, Settings, Files);
}

} // namespace ompnames
