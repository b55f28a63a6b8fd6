//===- Process.h - Run another program ------------------------------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_PROCESS_H
#define OMPNAMES_TOOL_TOOLCHAIN_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ompnames {

/// A program's path and its arguments.
using Command = std::vector<std::string>;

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

} // namespace ompnames

#endif
