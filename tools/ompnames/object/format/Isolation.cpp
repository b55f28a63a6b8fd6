//===- Isolation.cpp - Run LLVM's parsers where they can do no harm -------===//

#include "object/format/Isolation.h"
#include "object/format/ReadGuard.h"
#include "ompnames/Compat.h"
#include "ompnames/FlangNames.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace ompnames::object {

static void restrict(int Resource, uint64_t Amount) {
  rlimit Limit = {Amount, Amount};
  setrlimit(Resource, &Limit);
}

[[noreturn]] static void runChild(int Pipe, uint64_t InputSize,
                                  function_ref<void(Reply)> Work) {
  // A failure is the parent's to report: no stack trace and no core dump.
  close(STDERR_FILENO);
  for (int Signal :
       {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU})
    std::signal(Signal, SIG_DFL);
  restrict(RLIMIT_CORE, 0);
  constexpr uint64_t MiB = 1 << 20;
  restrict(RLIMIT_CPU, 2 + InputSize / MiB);
  restrict(RLIMIT_DATA,
           sys::Process::GetMallocUsage() * 2 + 256 * MiB + InputSize * 100);

  raw_fd_ostream OS(Pipe, /*shouldClose=*/false);
  Work([&](StringRef Text) {
    OS << bytesOf(support::ulittle64_t(Text.size())) << Text;
    OS.flush();
  });
  _exit(0);
}

std::vector<std::string> runIsolated(uint64_t InputSize,
                                     function_ref<void(Reply)> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return {};
  pid_t Child = fork();
  if (Child == 0)
    runChild(Ends[1], InputSize, Work);
  close(Ends[1]);
  SmallVector<char, 0> Received;
  consumeError(sys::fs::readNativeFileToEOF(Ends[0], Received));
  close(Ends[0]);
  if (Child > 0)
    waitpid(Child, nullptr, 0);

  std::vector<std::string> Replies;
  for (StringRef Rest(Received.data(), Received.size()); Rest.size() >= 8;) {
    uint64_t Size = numberAt<uint64_t>(Rest, 0);
    if (Size > Rest.size() - 8)
      break;
    Replies.push_back(Rest.substr(8, Size).str());
    Rest = Rest.substr(8 + Size);
  }
  return Replies;
}

std::vector<std::string> demangleAll(std::vector<std::string> Names) {
  std::vector<std::string *> Mangled;
  uint64_t Size = 0;
  for (std::string &Name : Names)
    if (hasPrefix(Name, "_Z")) {
      Mangled.push_back(&Name);
      Size += Name.size();
    } else {
      Name = demangleFortran(Name);
    }
  if (Mangled.empty())
    return Names;

  std::vector<std::string> Replies = runIsolated(Size, [&](Reply Send) {
    constexpr size_t MaxGrowth = 200;
    for (const std::string *Name : Mangled) {
      std::string Readable = demangle(*Name);
      Send(Readable.size() / MaxGrowth > Name->size() ? *Name : Readable);
    }
  });
  for (size_t Index = 0; Index != Replies.size(); ++Index)
    *Mangled[Index] = std::move(Replies[Index]);
  return Names;
}

} // namespace ompnames::object
