//===- Scratch.h - Temporary files, which go even on a signal -------------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_SCRATCH_H
#define OMPNAMES_TOOL_TOOLCHAIN_SCRATCH_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include <sys/types.h>

namespace ompnames {

/// While one lives, SIGINT, SIGTERM and SIGHUP only make the work fail. The
/// last one to go then ends the process with that signal.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts &) : DeferredInterrupts() {}
  ~DeferredInterrupts();

  static bool isPending();
  /// From now on a signal goes on to \p Child, unless that is 0.
  static void forwardTo(pid_t Child);
};

/// Goes away with all that is in it, even on an interrupt.
class Scratch {
public:
  static llvm::Expected<Scratch> create();
  Scratch(Scratch &&Other) noexcept { Folder.swap(Other.Folder); }
  ~Scratch();

  std::string path(const llvm::Twine &Name) const;
  /// Returns the file's path.
  llvm::Expected<std::string> write(const llvm::Twine &Name,
                                    llvm::StringRef Contents) const;
  llvm::Expected<std::string> read(const llvm::Twine &Name) const;

private:
  explicit Scratch(std::string Folder) : Folder(std::move(Folder)) {}

  DeferredInterrupts Interrupts;
  std::string Folder;
};

/// Has \p Write fill a new file, which takes the place of \p Path only if it is
/// whole.
llvm::Error
replaceFile(const std::string &Path,
            llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

/// A name for an object that is recognisable in a linker's message, and safe in
/// the comma-separated lists that Clang passes between its tools.
std::string scratchName(size_t Number, llvm::StringRef MemberName);

} // namespace ompnames

#endif
