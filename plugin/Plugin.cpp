//===- Plugin.cpp - Set up the plugin for one compile ---------------------===//
//
// The front end (ast/) gives each site a key that is unique but transient, and
// a hook ahead of the first pass (ir/) replaces it by the final name.
// docs/architecture.md has the picture.
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "Steps.h"
#include "ast/Labels.h"
#include "ast/LexerCallbacks.h"
#include "ir/ManifestSection.h"
#include "ir/PassHook.h"
#include "layouts/Kernels.h"
#include "ompnames/Error.h"
#include "skipping/Skip.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/Support/Path.h"

namespace ompnames {
namespace {

using namespace clang;

constexpr llvm::StringLiteral PluginName = "ompnames";
constexpr llvm::StringLiteral Description =
    "gives each OpenMP target region a name of its own";

/// A site's copy of the plugin and a project's may both be loaded. The first
/// does the work.
bool isTheActiveCopy() {
  for (const auto &Entry : FrontendPluginRegistry::entries())
    if (Entry.getName() == PluginName)
      return Entry.getDesc().data() == Description.data();
  return false;
}

bool generatesCode(const CompilerInstance &Compiler) {
  // A nested build of a module inherits the action of the compile around it.
  if (Compiler.getFrontendOpts().BuildingImplicitModule)
    return false;
  switch (Compiler.getFrontendOpts().ProgramAction) {
  case frontend::EmitAssembly:
  case frontend::EmitBC:
  case frontend::EmitLLVM:
  case frontend::EmitObj:
    return true;
  default:
    return false;
  }
}

/// Why no pass would run for the renaming to hook into, if so.
const char *whyPassesAreOutOfReach(const CompilerInstance &Compiler) {
  frontend::ActionKind Action = Compiler.getFrontendOpts().ProgramAction;
  if (compat::usesLegacyPassManager(Compiler.getCodeGenOpts()))
    return "kernels can't be renamed under the legacy pass manager; remove "
           "-flegacy-pass-manager";
  if (Compiler.getCodeGenOpts().DisableLLVMPasses &&
      (Action == frontend::EmitObj || Action == frontend::EmitAssembly))
    return "kernels can't be renamed in machine code made with "
           "-disable-llvm-passes; remove that option, or add -emit-llvm";
  return nullptr;
}

Paths pathsOf(const CompilerInstance &Compiler, StringRef MainFile) {
  Paths::PrefixMap Prefixes;
  for (const auto &[From, To] :
       llvm::reverse(Compiler.getCodeGenOpts().DebugPrefixMap))
    Prefixes.emplace_back(From, To);
  llvm::SmallString<256> WorkingDirectory(".");
  Compiler.getFileManager().makeAbsolutePath(WorkingDirectory);
  return {std::move(Prefixes), MainFile, WorkingDirectory};
}

/// For a compile without -fopenmp. Clang has its own handler, which drops the
/// rest of such a pragma.
struct RegionCounter : LexerCallbacks {
  RegionCounter(Preprocessor &Source, std::shared_ptr<unsigned> Count)
      : Source(Source), Count(std::move(Count)) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    auto *Reader = static_cast<Lexer *>(Source.getCurrentLexer());
    if (Reader)
      *Count += beginsRegion(Reader->getBuffer().substr(
          Reader->getBufferLocation() - Reader->getBuffer().data()));
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    StringRef Text =
        Lexer::getSourceText(CharSourceRange::getCharRange(Range),
                             Source.getSourceManager(), Source.getLangOpts());
    if (Source.getSourceManager().isInSystemHeader(Range.getBegin()))
      return;
    for (bool IsForOpenMP = false; !Text.empty();
         Text = Text.split('\n').second) {
      StringRef Line = Text.ltrim(" \t");
      bool IsDirective = Line.consume_front("#");
      Line = Line.ltrim(" \t");
      if (Line.consume_front(IsDirective ? "pragma" : "_Pragma"))
        *Count += IsForOpenMP && beginsRegion(Line.ltrim("( \""));
      else if (IsDirective)
        IsForOpenMP |= Line.split('\n').first.contains("_OPENMP");
    }
  }

  Preprocessor &Source;
  std::shared_ptr<unsigned> Count;
};

void recordUnitWithoutTarget(CompilerInstance &Compiler, std::string File) {
  const LangOptions &Language = Compiler.getASTContext().getLangOpts();
  Preprocessor &Source = Compiler.getPreprocessor();
  auto Ignored = std::make_shared<unsigned>();
  if (!Language.OpenMP || Language.OpenMPSimd)
    Source.addPPCallbacks(std::make_unique<RegionCounter>(Source, Ignored));
  hookIntoPasses(Compiler.getCodeGenOpts(),
                 [File = std::move(File), Ignored](llvm::Module &Code) {
                   addManifestWithoutTarget(Code, File, *Ignored);
                 });
}

std::unique_ptr<ASTConsumer> inTurn(std::unique_ptr<ASTConsumer> First,
                                    std::unique_ptr<ASTConsumer> Second) {
  std::vector<std::unique_ptr<ASTConsumer>> Both;
  Both.push_back(std::move(First));
  Both.push_back(std::move(Second));
  return std::make_unique<MultiplexConsumer>(std::move(Both));
}

class NamingAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Arguments) override {
    if (!isTheActiveCopy() || llvm::is_contained(Arguments, OffOption))
      return false;
    auto Parsed = parseOptions(Arguments);
    if (!Parsed) {
      report(Compiler.getDiagnostics(), Severity::Error, {},
             toString(Parsed.takeError()));
      return false;
    }
    Settings = std::move(*Parsed);
    if (Settings.Help && !Compiler.getFrontendOpts().BuildingImplicitModule &&
        !compat::isDeviceCompile(Compiler.getLangOpts()))
      printOptions(llvm::errs());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef MainFile) override {
    CrashNote Running;
    auto Consumer = setUp(Compiler, MainFile);
    if (Consumer)
      return std::move(*Consumer);
    report(Compiler.getDiagnostics(), Severity::Error, {},
           toString(Consumer.takeError()));
    return std::make_unique<ASTConsumer>();
  }

  Expected<std::unique_ptr<ASTConsumer>> setUp(CompilerInstance &Compiler,
                                               StringRef MainFile) {
    // The pragma is known, and checked, even where it has no effect.
    Labels &Labelled = Labels::install(Compiler.getPreprocessor(), Settings);

    keepEarlierDependencies(Compiler);

    Paths Files = pathsOf(Compiler, MainFile);
    if (generatesCode(Compiler)) {
      restoreHostFile(Compiler);
      if (auto Warner = warnOfMissingKernels(Compiler, Settings, Files))
        return Warner;
    }

    // Up to Clang 16, only the AST has the options of a precompiled input.
    const LangOptions &Language = Compiler.getASTContext().getLangOpts();
    bool OnDevice = compat::isDeviceCompile(Language);
    bool Offloads = OnDevice ? !Language.OMPHostIRFile.empty()
                             : !Language.OMPTargetTriples.empty();
    if (!Offloads && !OnDevice && !Language.CUDAIsDevice && Settings.Manifest &&
        generatesCode(Compiler) && !whyPassesAreOutOfReach(Compiler))
      recordUnitWithoutTarget(Compiler,
                              llvm::sys::path::filename(MainFile).str());
    if (!Language.OpenMP || !Offloads)
      return std::make_unique<ASTConsumer>();
    if (!generatesCode(Compiler))
      return Labelled.createSaver();
    if (const char *Reason = whyPassesAreOutOfReach(Compiler)) {
      if (!Settings.Advisory)
        return makeError(Reason);
      warn(Compiler.getDiagnostics(), Settings, InodeNameWarning, {}, Reason);
      return std::make_unique<ASTConsumer>();
    }

    auto Transient = TransientNames::forThisPlugin();
    if (!Transient)
      return Transient.takeError();
    if (OnDevice)
      return setUpDevice(Compiler, std::make_shared<DeviceJob>(
                                       Settings, std::move(Files), *Transient,
                                       Compiler.getDiagnostics()));
    auto Host = std::make_shared<HostJob>(
        Settings, std::move(Files), *Transient, Compiler.getDiagnostics());
    hookIntoPasses(Compiler.getCodeGenOpts(), [Host](llvm::Module &Code) {
      CrashNote Running;
      nameHostModule(Code, *Host);
    });
    auto Namer = createHostConsumer(Compiler, Host, Labelled);
    if (!Settings.SkipEmpty)
      return Namer;
    return inTurn(std::move(Namer), createHostSurvey(Compiler, Host));
  }

  static Expected<std::unique_ptr<ASTConsumer>>
  setUpDevice(CompilerInstance &Compiler,
              const std::shared_ptr<DeviceJob> &Device) {
    auto HostHadPlugin =
        readHostBitcode(Compiler.getLangOpts().OMPHostIRFile, *Device);
    if (!HostHadPlugin)
      return HostHadPlugin.takeError();
    // Then the host used Clang's own names, and so must we.
    if (!*HostHadPlugin)
      return std::make_unique<ASTConsumer>();

    auto KeyFile = writeTransientKeys(*Device);
    if (!KeyFile)
      return KeyFile.takeError();
    hookIntoPasses(
        Compiler.getCodeGenOpts(),
        [Device](llvm::Module &Code) {
          CrashNote Running;
          nameDeviceModule(Code, *Device);
        },
        [Device](llvm::Module &Code) {
          CrashNote Running;
          markMisreads(Code, *Device);
          warnOfMissingVariables(Code, *Device);
        });
    auto Matcher = createDeviceConsumer(Compiler, Device, std::move(*KeyFile));
    if (!Device->Settings.SkipEmpty)
      return Matcher;
    return inTurn(std::move(Matcher), createDeviceSkipper(Compiler, Device));
  }

  Options Settings;
};

} // namespace

void registerPlugin() {
  static const FrontendPluginRegistry::Add<NamingAction> Registration(
      PluginName, Description);
}

} // namespace ompnames
