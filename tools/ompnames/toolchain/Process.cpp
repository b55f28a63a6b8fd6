//===- Process.cpp - Run another program ----------------------------------===//

#include "toolchain/Process.h"
#include "ompnames/Error.h"
#include "toolchain/Scratch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace ompnames {

Expected<std::string> findProgram(StringRef Name) {
  if (!Name.empty())
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      if (sys::fs::can_execute(*Path))
        return *Path;
  return makeError("can't find the program '" + Name + "'");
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

  Outcome Result;
  std::vector<StringRef> Args(Words.begin(), Words.end());
  int Status = sys::ExecuteAndWait(
      Words.front(), Args, /*Env=*/{},
      {StringRef(""), StringRef(OutputPath), StringRef(ErrorsPath)},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Result.Failure);
  if (Status != 0 && Result.Failure.empty())
    Result.Failure = "exit status " + std::to_string(Status);
  if (Error Failure = Logs->read("output").moveInto(Result.Output))
    return Failure;
  if (Error Failure = Logs->read("errors").moveInto(Result.Errors))
    return Failure;
  return Result;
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

} // namespace ompnames
