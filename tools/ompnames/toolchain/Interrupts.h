//===- Interrupts.h - Clean up before a signal ends the command -----------===//

#ifndef OMPNAMES_TOOL_TOOLCHAIN_INTERRUPTS_H
#define OMPNAMES_TOOL_TOOLCHAIN_INTERRUPTS_H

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
  /// From now on a signal goes on to \p Child, and no longer to \p Ended. One
  /// of them is 0.
  static void forwardTo(pid_t Child, pid_t Ended);

  /// Threads may have one each, while the main thread holds its own.
  static constexpr unsigned MaxChildren = 64;
};

} // namespace ompnames

#endif
