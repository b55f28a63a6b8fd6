//===- Process.cpp - Run another program ----------------------------------===//

#include "toolchain/Process.h"
#include "ompnames/Compat.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace ompnames {

Command commandOf(std::initializer_list<ArrayRef<std::string>> Parts) {
  Command Words;
  for (ArrayRef<std::string> Part : Parts)
    append_range(Words, Part);
  return Words;
}

Command splitCommand(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return Command(Words.begin(), Words.end());
}

Command expandResponseFiles(ArrayRef<std::string> Words) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Expanded;
  for (const std::string &Word : Words)
    Expanded.push_back(Word.c_str());
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Expanded);
  return Command(Expanded.begin(), Expanded.end());
}

Expected<std::string> findProgram(StringRef Name) {
  if (!Name.empty())
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      if (sys::fs::can_execute(*Path))
        return *Path;
  return makeError("can't find the program '" + Name + "'");
}

/// Gives the status as waitpid does.
static int waitFor(pid_t Child) {
  int Status = W_EXITCODE(1, 0);
  DeferredInterrupts::forwardTo(Child);
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  DeferredInterrupts::forwardTo(0);
  return Status;
}

int executeAttached(const Command &Words) {
  constexpr int NotStarted = 127, BySignal = 128;
  DeferredInterrupts Interrupts;
  std::vector<StringRef> Args(Words.begin(), Words.end());
  sys::ProcessInfo Child = sys::ExecuteNoWait(Words.front(), Args, {});
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return NotStarted;
  int Status = waitFor(Child.Pid);
  return WIFSIGNALED(Status) ? BySignal + WTERMSIG(Status)
                             : WEXITSTATUS(Status);
}

Expected<Outcome> execute(const Command &Words) {
  Expected<Scratch> Logs = Scratch::create();
  if (!Logs)
    return Logs.takeError();
  std::string OutputPath, ErrorsPath;
  if (Error Failure = Logs->write("output", "").moveInto(OutputPath))
    return Failure;
  if (Error Failure = Logs->write("errors", "").moveInto(ErrorsPath))
    return Failure;

  // The program's own temporary files then go with the folder.
  std::string Temporary = "TMPDIR=" + Logs->path("");
  std::vector<StringRef> Environment = {Temporary};
  for (char **Variable = environ; *Variable; ++Variable)
    if (!hasPrefix(*Variable, "TMPDIR="))
      Environment.emplace_back(*Variable);

  Outcome Result;
  std::vector<StringRef> Args(Words.begin(), Words.end());
  sys::ProcessInfo Child = sys::ExecuteNoWait(
      Words.front(), Args, ArrayRef<StringRef>(Environment),
      {StringRef(""), StringRef(OutputPath), StringRef(ErrorsPath)},
      /*MemoryLimit=*/0, &Result.Failure);
  if (Child.Pid != sys::ProcessInfo::InvalidPid)
    if (int Status = waitFor(Child.Pid))
      Result.Failure = WIFSIGNALED(Status)
                           ? strsignal(WTERMSIG(Status))
                           : "exit status " + itostr(WEXITSTATUS(Status));
  if (DeferredInterrupts::isPending())
    return makeError("interrupted");
  if (Error Failure = Logs->read("output").moveInto(Result.Output))
    return Failure;
  if (Error Failure = Logs->read("errors").moveInto(Result.Errors))
    return Failure;
  return Result;
}

int passOn(const Outcome &Ended) {
  (outs() << Ended.Output).flush();
  errs() << Ended.Errors;
  return !Ended.Failure.empty();
}

static bool needsNoQuotes(StringRef Word) {
  return !Word.empty() && all_of(Word, [](char Byte) {
    return isAlnum(Byte) || !isASCII(Byte) ||
           StringRef("%+,-./:=@_").contains(Byte);
  });
}

std::string joinForShell(ArrayRef<std::string> Words) {
  std::vector<std::string> Quoted;
  for (const std::string &Word : Words) {
    SmallVector<StringRef, 2> Pieces;
    StringRef(Word).split(Pieces, '\'');
    Quoted.push_back(needsNoQuotes(Word) ? Word
                                         : "'" + join(Pieces, "'\\''") + "'");
  }
  return join(Quoted, " ");
}

std::string joinForResponseFile(ArrayRef<std::string> Words) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const std::string &Word : Words) {
    sys::printArg(OS, Word, /*Quote=*/true);
    OS << '\n';
  }
  return OS.str();
}

Error Driver::run(const Twine &Purpose, ArrayRef<std::string> Args) const {
  Command Words = commandOf({Path, Args, ExtraArgs});
  if (OnCommand)
    OnCommand(joinForShell(Words));
  Expected<Outcome> Result = execute(Words);
  if (!Result)
    return Result.takeError();
  if (OnMessages)
    OnMessages(Result->Output + Result->Errors);
  if (Result->Failure.empty())
    return Error::success();
  return makeError(Path + " failed to " + Purpose + ": " + Result->Failure);
}

Expected<std::string> Driver::ask(StringRef Option) const {
  Expected<Outcome> Result =
      execute(commandOf({Path, Option.str(), ExtraArgs}));
  if (!Result)
    return Result.takeError();
  if (!Result->Failure.empty())
    return makeError(Path + " " + Option + " failed: " + Result->Failure +
                     ": " + StringRef(Result->Errors).split('\n').first);
  return StringRef(Result->Output).rtrim('\n').str();
}

Expected<Command> Driver::planLastStep(Command Args) const {
  Args.emplace_back("-###");
  Expected<Outcome> Steps = execute(commandOf({Path, Args, ExtraArgs}));
  if (!Steps)
    return Steps.takeError();
  StringRef Last = StringRef(Steps->Errors).rtrim().rsplit('\n').second;
  if (!Steps->Failure.empty())
    return makeError(Path + " failed to plan a link: " + Last);
  return splitCommand(Last);
}

} // namespace ompnames
