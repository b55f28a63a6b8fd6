//===- CompileCommand.h - A compiler's command, with its launchers --------===//
//
//   env LC_ALL=C ccache mpicc -cc=clang-19 -c main.c
//   `- launchers -----' `- compiler ------'
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_COMPILECOMMAND_H
#define OMPNAMES_TOOL_TOOLCHAIN_COMPILECOMMAND_H

#include "ompnames/Vendor.h"
#include "toolchain/Process.h"
#include <optional>

namespace ompnames {

class CompileCommand {
public:
  /// Fails if there is no compiler after the launchers.
  static llvm::Expected<CompileCommand> parse(Command Words);

  const Command &words() const { return Words; }
  const std::string &compiler() const { return Words[Compiler]; }

  /// Nothing if the compiler is neither Clang nor Flang underneath.
  llvm::Expected<std::optional<ClangKind>> identify() const;
  /// The error for a compiler that identify() gave nothing for.
  llvm::Error notClang() const;

  bool loadsPlugin() const;
  /// For a compiler that is not Clang: whether it is a launcher in front of
  /// one.
  bool hidesClang() const;
  bool mayBeCached() const;

  /// \p Program, in the environment and the folder that the launchers set.
  Command inEnvironment(llvm::ArrayRef<std::string> Program) const {
    return commandOf({Environment, Program});
  }
  llvm::ArrayRef<std::string> arguments() const {
    return llvm::ArrayRef<std::string>(Words).drop_front(Compiler + 1);
  }
  void add(const std::string &Flag) {
    Words.insert(Words.begin() + Compiler + 1, Flag);
  }
  /// Clang 14 to 16 would warn of \p Flag when they only assemble.
  /// At the end it also passes a launcher that ompnames doesn't know.
  void addQuietly(const std::string &Flag, bool AtEnd = false);

  /// ccache sorts the arguments, and would part `-Xarch_device -DX`. Returns
  /// false if it can't be told not to, being behind a script or a link.
  bool keepOneSidedFlags();

private:
  bool compilesC() const;
  llvm::Expected<std::optional<ClangKind>> ask(const Command &Start) const;

  Command Words;
  size_t Compiler = 0;
  /// The words of each `env` among the launchers.
  Command Environment;
  /// The arguments, with each @file expanded.
  Command Expanded;
};

/// CompileCommand::identify() for the compiler that \p Words run.
llvm::Expected<std::optional<ClangKind>> identifyCompiler(Command Words);

/// The flag that loads the plugin into the compiler that \p Words run.
llvm::Expected<std::string> findPluginFlag(Command Words, bool IsFlang);

/// Nothing unless \p Banner is what Flang prints for --version.
std::optional<ClangKind> parseFlangBanner(llvm::StringRef Banner);

/// Runs each device's preprocessor. Empty if the command has no device compile.
llvm::Expected<std::string> hashDeviceText(const CompileCommand &Compile);

} // namespace ompnames

#endif
