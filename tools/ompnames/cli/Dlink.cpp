//===- Dlink.cpp - ompnames dlink: a static library for any linker --------===//

#include "cli/Subcommands.h"
#include "dlink/Library.h"

using namespace llvm;

namespace ompnames {

static Error printLinkFlags(const Clang &Compiler) {
  Expected<std::string> Runtime = Compiler.findRuntime();
  if (!Runtime)
    return Runtime.takeError();
  outs() << joinForShell(runtimeLinkFlags(*Runtime)) << '\n';
  return Error::success();
}

int runDlink(Arguments Args) {
  cl::OptionCategory Category("Options");
  cl::list<std::string> Inputs(cl::Positional, cl::desc("INPUT..."),
                               cl::cat(Category));
  cl::opt<std::string> Output("o", cl::desc("The archive to write"),
                              cl::value_desc("ARCHIVE"), cl::cat(Category));
  cl::opt<std::string> ClangName(
      "clang", cl::desc("The Clang that compiled the inputs (default: clang)"),
      cl::value_desc("PROGRAM"), cl::init("clang"), cl::cat(Category));
  cl::list<std::string> Targets(
      "target",
      cl::desc("Link an image for this device; repeatable (default: every "
               "target in the inputs)"),
      cl::value_desc("TRIPLE[:ARCH]"), cl::cat(Category));
  cl::list<std::string> ClangArgs(
      "clang-arg",
      cl::desc("Pass ARG to Clang, such as -LFOLDER or --cuda-path=FOLDER; "
               "repeatable"),
      cl::value_desc("ARG"), cl::cat(Category));
  cl::opt<bool> PrintLinkFlags(
      "print-link-flags",
      cl::desc("Print what a link needs after the archive, and exit"),
      cl::cat(Category));
  cl::opt<bool> Verbose("v", cl::desc("Print the commands run"),
                        cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Device-links objects and archives into a static library that any "
          "compiler can link.\n",
          "  ompnames dlink --clang clang-19 -o libsolver.a grid.o step.o\n"
          "  gcc main.c libsolver.a $(ompnames dlink --clang clang-19 "
          "--print-link-flags)\n"
          "  ompnames dlink --target nvptx64-nvidia-cuda:sm_80 -o libsm80.a "
          "libfat.a\n"))
    return BadInput;

  Expected<Clang> Compiler = Clang::find(ClangName, ClangArgs);
  if (!Compiler)
    return reportError(Compiler.takeError());
  Compiler->OnMessages = [](StringRef Text) { relay(errs(), Text); };
  if (Verbose)
    Compiler->OnCommand = [](StringRef Line) {
      errs() << printable(Line) << '\n';
    };
  if (!PrintLinkFlags && (Output.empty() || Inputs.empty()))
    return reportError(
        makeError("dlink needs -o ARCHIVE and at least one input"));
  dlink::Request Wanted{Inputs, Output, {}};
  for (const std::string &Text : Targets)
    Wanted.Targets.insert(object::Target::parse(Text));

  if (Error Failure = PrintLinkFlags
                          ? printLinkFlags(*Compiler)
                          : dlink::deviceLink(*Compiler, Wanted, reportWarning))
    return reportError(std::move(Failure));
  return Success;
}

} // namespace ompnames
