//===- Workers.cpp - Run tasks in copies of this process ------------------===//

#include "link/Workers.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/Threading.h"
#include <atomic>
#include <csignal>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace ompnames::relink {

using namespace llvm;

[[noreturn]] static void work(std::atomic<size_t> &Next, size_t Count,
                              function_ref<bool(size_t)> Task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The linker's handlers would remove its files, and report what it will
  // report again by itself.
  sys::unregisterHandlers();
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { _exit(1); });
  // Otherwise each task's memory goes back to the system, and faults in again.
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  for (size_t Index = Next++; Index < Count; Index = Next++)
    if (!Task(Index))
      _exit(1);
  _exit(0);
}

void runInChildren(size_t Count, unsigned Jobs,
                   function_ref<bool(size_t)> Task) {
  void *Memory =
      mmap(nullptr, sizeof(std::atomic<size_t>), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Memory == MAP_FAILED)
    return;
  auto &Next = *new (Memory) std::atomic<size_t>(0);
  std::vector<pid_t> Children(std::min<size_t>(
      Count, hardware_concurrency(Jobs).compute_thread_count()));
  for (pid_t &Child : Children)
    if (Child = fork(); !Child)
      work(Next, Count, Task);
  for (pid_t Child : Children)
    if (int Status = 0;
        Child > 0 &&
        sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) == Child &&
        Status)
      Next = Count;
  munmap(Memory, sizeof(Next));
}

} // namespace ompnames::relink
