//===- Driver.h - A compiler's driver -------------------------------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_DRIVER_H
#define OMPNAMES_TOOL_TOOLCHAIN_DRIVER_H

#include "toolchain/Process.h"
#include <functional>

namespace ompnames {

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
