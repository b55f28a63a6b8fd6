//===- Main.cpp - The ompnames command: pick a subcommand -----------------===//

#include "cli/Subcommands.h"
#include "dlink/relink/Relink.h"
#include "ompnames/KernelName.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <cstdlib>

using namespace llvm;
using namespace ompnames;

namespace {

struct Subcommand {
  StringLiteral Name;
  StringLiteral Summary;
  Expected<int> (*Run)(Arguments);
};

const std::initializer_list<Subcommand> Subcommands = {
    // Read binaries.
    {"list", "List the kernels and variables of a binary", runList},
    {"explain", "Show where a kernel is written", runExplain},
    {"filter", "Replace kernel names in a log with their sites", runFilter},
    {"lookup", "Map between host and device addresses", runLookup},
    {"diff", "Compare the kernels of two builds", runDiff},
    {"verify", "Check that a binary will launch the right kernels", runVerify},
    // Make libraries.
    {"dlink", "Make a static library that any compiler can link", runDlink},
    // Set up a build.
    {"flags", "Print the flags that load the plugin", runFlags},
    {"run", "Run a compiler with the plugin", runLauncher},
    {"doctor", "Say what this machine lacks for offloading", runDoctor},
};

void printVersion(raw_ostream &OS) {
  OS << "ompnames " OMPNAMES_VERSION " (naming scheme " << NamingSchemeVersion
     << ", built with LLVM " LLVM_VERSION_STRING ")\n";
}

void printUsage(raw_ostream &OS) {
  OS << "Explains, verifies and device-links OpenMP offloading programs.\n\n"
        "USAGE: ompnames SUBCOMMAND [options]\n\n";
  for (const Subcommand &Command : Subcommands)
    OS << "  " << left_justify(Command.Name, 9) << Command.Summary << '\n';
  OS << "\n`ompnames SUBCOMMAND --help` gives options and examples;\n"
        "`ompnames --version` gives the version.\n";
}

/// LLVM 14's bitstream reader has no other way to refuse a damaged file.
void giveUp(void *, const char *Reason, bool) {
  reportError(makeError(Twine("an input is corrupt or too large: ") + Reason));
  std::_Exit(BadInput);
}

Expected<int> dispatch(int Argc, char **Argv) {
  if (sys::path::filename(Argv[0]) == dlink::WrapperName)
    return runLinkerWrapper(std::vector<const char *>(Argv, Argv + Argc));
  if (Argc < 2) {
    printUsage(errs());
    return BadInput;
  }
  StringRef Name = Argv[1];
  if (Name == "--help" || Name == "-h" || Name == "help") {
    printUsage(outs());
    return Success;
  }
  if (Name == "--version") {
    printVersion(outs());
    return Success;
  }
  for (const Subcommand &Command : Subcommands) {
    if (Name != Command.Name)
      continue;
    std::string Invocation = ("ompnames " + Name).str();
    std::vector<const char *> Args(Argv + 1, Argv + Argc);
    Args.front() = Invocation.c_str();
    return Command.Run(Args);
  }
  return makeError("unknown subcommand '" + Name +
                   "'; `ompnames --help` lists them");
}

} // namespace

bool ompnames::parseArguments(Arguments Args, StringRef Heading,
                              StringRef Overview, StringRef Examples) {
  std::string Epilogue = ("\nEXAMPLES:\n\n" + Examples).str();
  cl::extrahelp Help(Epilogue);
  cl::OptionCategory Category(Heading);
  for (const auto &Entry : cl::getRegisteredOptions())
    if (cl::Option &Option = *Entry.second;
        Option.getOptionHiddenFlag() == cl::NotHidden &&
        Option.Categories.front() == &cl::getGeneralCategory())
      Option.addCategory(Category);
  cl::SetVersionPrinter(printVersion);
  return cl::ParseCommandLineOptions(static_cast<int>(Args.size()), Args.data(),
                                     Overview, &errs());
}

int ompnames::finishOutput(int Status) {
  outs().flush();
  std::error_code Failure = outs().error();
  if (!Failure)
    return Status;
  outs().clear_error();
  reportError(makeError("can't write the output: " + Failure.message()));
  return BadInput;
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  install_fatal_error_handler(giveUp);
  // A write past the limit on a file's size then fails, as on a full disk.
  std::signal(SIGXFSZ, [](int) {});
  // All options so far are LLVM's own.
  cl::HideUnrelatedOptions({});
  int Status = BadInput;
  reportError(dispatch(Argc, Argv).moveInto(Status));
  return finishOutput(Status);
}
