//===- Interrupts.cpp - Clean up before a signal ends the command ---------===//

#include "toolchain/Interrupts.h"
#include <array>
#include <atomic>
#include <csignal>

namespace ompnames {

static constexpr std::array<int, 3> Signals = {SIGINT, SIGTERM, SIGHUP};
static std::array<struct sigaction, Signals.size()> EarlierActions;
static std::atomic<unsigned> Deferrals;
static std::atomic<int> PendingSignal;
static std::atomic<pid_t> Running;

static void defer(int Signal) {
  PendingSignal = Signal;
  if (pid_t Child = Running)
    kill(Child, Signal);
}

DeferredInterrupts::DeferredInterrupts() {
  if (Deferrals++)
    return;
  struct sigaction Deferring = {};
  Deferring.sa_handler = defer;
  Deferring.sa_flags = SA_RESTART;
  for (size_t I = 0; I != Signals.size(); ++I)
    sigaction(Signals[I], &Deferring, &EarlierActions[I]);
}

DeferredInterrupts::~DeferredInterrupts() {
  if (--Deferrals)
    return;
  for (size_t I = 0; I != Signals.size(); ++I)
    sigaction(Signals[I], &EarlierActions[I], nullptr);
  if (PendingSignal)
    raise(PendingSignal);
}

bool DeferredInterrupts::isPending() { return PendingSignal; }

void DeferredInterrupts::forwardTo(pid_t Child) {
  Running = Child;
  if (Child && PendingSignal)
    kill(Child, PendingSignal);
}

} // namespace ompnames
