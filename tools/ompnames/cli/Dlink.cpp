//===- Dlink.cpp - ompnames dlink: a static library for any linker --------===//

#include "cli/RelinkOptions.h"
#include "dlink/Library.h"

using namespace llvm;

namespace ompnames {

// Without a library to make, these print the flags for a link.

static Error useClang(StringRef Name, const Driver &Settings,
                      const dlink::Request *Library) {
  Expected<Clang> Compiler = Clang::find(Name, Settings.ExtraArgs);
  if (!Compiler)
    return Compiler.takeError();
  Compiler->OnCommand = Settings.OnCommand;
  Compiler->OnMessages = Settings.OnMessages;
  if (Library)
    return dlink::linkWithClang(*Compiler, *Library);
  Expected<std::string> Runtime = Compiler->findRuntime();
  if (!Runtime)
    return Runtime.takeError();
  outs() << joinForShell(runtimeLinkFlags(*Runtime)) << '\n';
  return Error::success();
}

static Error useGcc(StringRef Name, Driver Compiler,
                    const dlink::Request *Library) {
  if (Error Failure = findProgram(Name).moveInto(Compiler.Path))
    return Failure;
  if (Library)
    return dlink::linkWithGcc(Compiler, *Library);
  outs() << "-lgomp\n";
  return Error::success();
}

Expected<int> runDlink(Arguments Args) {
  cl::list<std::string> Inputs(cl::Positional, cl::desc("INPUT..."));
  cl::opt<std::string> Output("o", cl::desc("The archive to write"),
                              cl::value_desc("ARCHIVE"));
  cl::opt<std::string> ClangName(
      "clang", cl::desc("The Clang that compiled the inputs (default: clang)"),
      cl::value_desc("PROGRAM"), cl::init("clang"));
  cl::list<std::string> Targets(
      "target",
      cl::desc("Link an image for this device; repeatable (default: every "
               "target in the inputs; for GCC, all that are installed)"),
      cl::value_desc("TRIPLE[:ARCH]"));
  cl::list<std::string> ClangArgs(
      "clang-arg",
      cl::desc("Pass ARG to Clang, such as -LFOLDER or --cuda-path=FOLDER; "
               "repeatable"),
      cl::value_desc("ARG"));
  cl::opt<std::string> GccName(
      "gcc", cl::desc("Link GCC's device code, with this gcc, and not Clang's"),
      cl::value_desc("PROGRAM"));
  cl::list<std::string> GccArgs(
      "gcc-arg",
      cl::desc("Pass ARG to GCC, such as -foffload-options=-lm; repeatable"),
      cl::value_desc("ARG"));
  cl::list<std::string> Dependencies(
      "dependency",
      cl::desc("Take from this archive only the device code that the inputs "
               "need; repeatable"),
      cl::value_desc("ARCHIVE"));
  cl::opt<bool> Closed("closed",
                       cl::desc("Leave out the code that a later dlink would "
                                "need to join the library"));
  cl::opt<bool> Force("force",
                      cl::desc("Carry on where a refusal rests on a guess"));
  cl::opt<bool> PrintLinkFlags(
      "print-link-flags",
      cl::desc("Print what a link needs after the archive, and exit"));
  RelinkOptions Relink;
  cl::opt<bool> IsLink(
      "link",
      cl::desc("Make no archive: run the link command that follows --"));
  if (!parseArguments(
          Args, "Options",
          "Device-links objects and archives into a static library that any "
          "compiler can link.\n",
          "  ompnames dlink --clang clang-19 -o libsolver.a grid.o step.o\n"
          "  gcc main.c libsolver.a $(ompnames dlink --clang clang-19 "
          "--print-link-flags)\n"
          "  ompnames dlink --target nvptx64-nvidia-cuda:sm_80 -o libsm80.a "
          "libfat.a\n"
          "  ompnames dlink --gcc gcc --target amdgcn-amdhsa:gfx906 -o "
          "libpart.a part.o\n"))
    return BadInput;

  bool IsForGcc = GccName.getNumOccurrences();
  if (IsForGcc ? ClangName.getNumOccurrences() || !ClangArgs.empty()
               : !GccArgs.empty())
    return makeError("give --gcc and --gcc-arg, or --clang and --clang-arg");
  if (IsForGcc && (IsLink || !Relink.Cache.empty()))
    return makeError("--cache and --link don't serve --gcc");
  if (IsLink && (PrintLinkFlags || !Output.empty()))
    return makeError("--link takes its output from the command");
  if (!PrintLinkFlags && !IsLink && (Output.empty() || Inputs.empty()))
    return makeError("dlink needs -o ARCHIVE and at least one input");
  dlink::RelinkSettings Kept = Relink.settings();
  if (IsLink) {
    Kept.Clang = ClangName;
    Kept.ClangArgs = ClangArgs;
    if (Error Failure = dlink::runLinkCommand(commandOf({Inputs, Dependencies}),
                                              Kept, reportNote))
      return Failure;
    return Success;
  }

  dlink::Request Wanted{Inputs, Dependencies, Output,       {},
                        Closed, Force,        reportWarning};
  for (const std::string &Text : Targets)
    Wanted.Targets.insert(object::Target::parse(Text));
  if (!Kept.Cache.empty())
    if (Error Failure = dlink::relinkFlags(Kept).moveInto(Wanted.CacheFlags))
      return Failure;

  Driver Settings{"", IsForGcc ? GccArgs : ClangArgs};
  Settings.OnMessages = [](StringRef Text) { relay(errs(), Text); };
  if (Kept.IsVerbose)
    Settings.OnCommand = [](StringRef Line) { relay(errs(), printable(Line)); };
  const dlink::Request *Library = PrintLinkFlags ? nullptr : &Wanted;
  if (Error Failure = IsForGcc ? useGcc(GccName, Settings, Library)
                               : useClang(ClangName, Settings, Library))
    return Failure;
  return Success;
}

} // namespace ompnames
