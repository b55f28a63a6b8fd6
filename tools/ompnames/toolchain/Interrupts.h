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
  /// From now on a signal goes on to \p Child, unless that is 0.
  static void forwardTo(pid_t Child);
};

} // namespace ompnames

#endif
