//===- Driver.cpp - A compiler's driver -----------------------------------===//

#include "toolchain/Driver.h"
#include "ompnames/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace ompnames {

static Command commandFor(const Driver &Compiler, ArrayRef<std::string> Args) {
  Command Words = {Compiler.Path};
  append_range(Words, Args);
  append_range(Words, Compiler.ExtraArgs);
  return Words;
}

Error Driver::run(const Twine &Purpose, ArrayRef<std::string> Args) const {
  Command Words = commandFor(*this, Args);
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
  Expected<Outcome> Result = execute(commandFor(*this, Option.str()));
  if (!Result)
    return Result.takeError();
  if (!Result->Failure.empty())
    return makeError(Path + " " + Option + " failed: " + Result->Failure +
                     ": " + StringRef(Result->Errors).split('\n').first);
  return StringRef(Result->Output).rtrim('\n').str();
}

Expected<Command> Driver::planLastStep(Command Args) const {
  Args.emplace_back("-###");
  Expected<Outcome> Steps = execute(commandFor(*this, Args));
  if (!Steps)
    return Steps.takeError();
  StringRef Last = StringRef(Steps->Errors).rtrim().rsplit('\n').second;
  if (!Steps->Failure.empty())
    return makeError(Path + " failed to plan a link: " + Last);
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Last, Saver, Words);
  return Command(Words.begin(), Words.end());
}

} // namespace ompnames
