//===- Process.h - Run another program ------------------------------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_PROCESS_H
#define OMPNAMES_TOOL_TOOLCHAIN_PROCESS_H

#include "ompnames/Error.h"
#include "llvm/ADT/ArrayRef.h"
#include <functional>
#include <vector>

namespace ompnames {

/// A program's path and its arguments.
using Command = std::vector<std::string>;

/// The words of \p Parts, one after the other.
Command commandOf(std::initializer_list<llvm::ArrayRef<std::string>> Parts);

/// The words of \p Line, with its quotes and backslashes read.
Command splitCommand(llvm::StringRef Line);

/// Leaves an @file that can't be read, as the compiler will complain of it.
Command expandResponseFiles(llvm::ArrayRef<std::string> Words);

struct Outcome {
  std::string Output;
  std::string Errors;
  /// Like "exit status 1"; empty if the program succeeded.
  std::string Failure;
};

/// Searches PATH, unless \p Name has a slash.
llvm::Expected<std::string> findProgram(llvm::StringRef Name);

/// Waits for the program. One that fails, or can't be started, is an Outcome.
llvm::Expected<Outcome> execute(const Command &Words);

/// The same, with this process's input and output. Gives an exit status.
int executeAttached(const Command &Words);

/// Writes what a program wrote, as if it had been attached. Gives an exit
/// status.
int passOn(const Outcome &Ended);

/// \p Words as a shell reads them, quoted only where they must be.
std::string joinForShell(llvm::ArrayRef<std::string> Words);

/// \p Words as a response file for Clang.
std::string joinForResponseFile(llvm::ArrayRef<std::string> Words);

/// A compiler's driver.
struct Driver {
  std::string Path;
  /// The user's arguments for every command.
  std::vector<std::string> ExtraArgs = {};
  /// Gets each command that run() starts, if set, and then its messages.
  std::function<void(llvm::StringRef)> OnCommand = {}, OnMessages = {};

  /// \p Purpose completes "failed to".
  llvm::Error run(const llvm::Twine &Purpose,
                  llvm::ArrayRef<std::string> Args) const;

  /// What it prints for \p Option, without the last line's end.
  llvm::Expected<std::string> ask(llvm::StringRef Option) const;

  /// The last command that it would run.
  llvm::Expected<Command> planLastStep(Command Args) const;
};

} // namespace ompnames

#endif
