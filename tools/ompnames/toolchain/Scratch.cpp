//===- Scratch.cpp - Temporary files, which go even on a signal -----------===//

#include "toolchain/Scratch.h"
#include "ompnames/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <array>
#include <atomic>
#include <csignal>

using namespace llvm;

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

Expected<Scratch> Scratch::create() {
  DeferredInterrupts Interrupts;
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("ompnames", Folder))
    return createFileError("can't create a folder under $TMPDIR", Failure);
  return Scratch(Folder.str().str());
}

Scratch::~Scratch() {
  if (!Folder.empty())
    (void)sys::fs::remove_directories(Folder);
}

std::string Scratch::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

/// A full disk may show only now.
static Error closeFile(raw_fd_ostream &File, const std::string &Path) {
  File.close();
  std::error_code Failure = File.error();
  File.clear_error();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

Expected<std::string> Scratch::write(const Twine &Name,
                                     StringRef Contents) const {
  std::string Path = path(Name);
  std::error_code Failure;
  raw_fd_ostream File(Path, Failure);
  if (Failure)
    return createFileError(Path, Failure);
  File << Contents;
  if (Error Unwritten = closeFile(File, Path))
    return Unwritten;
  return Path;
}

Error replaceFile(const std::string &Path,
                  function_ref<Error(raw_ostream &)> Write) {
  DeferredInterrupts Interrupts;
  int Descriptor = -1;
  SmallString<128> Partial;
  // LLVM would take each % of the path for a random digit.
  for (std::error_code Failure = make_error_code(std::errc::file_exists);
       Failure;) {
    if (Failure != std::errc::file_exists)
      return createFileError(Path, Failure);
    Partial = Path + ".partial-" + utohexstr(sys::Process::GetRandomNumber());
    Failure =
        sys::fs::openFileForWrite(Partial, Descriptor, sys::fs::CD_CreateNew);
  }
  FileRemover Remover(Partial);
  raw_fd_ostream File(Descriptor, /*shouldClose=*/true);
  Error Failure = Write(File);
  if (Error Unwritten = joinErrors(std::move(Failure), closeFile(File, Path)))
    return Unwritten;
  if (DeferredInterrupts::isPending())
    return makeError("interrupted");
  std::error_code Unmoved = sys::fs::rename(Partial, Path);
  return Unmoved ? createFileError(Path, Unmoved) : Error::success();
}

Expected<std::string> Scratch::read(const Twine &Name) const {
  auto File = MemoryBuffer::getFile(path(Name));
  if (!File)
    return createFileError(path(Name), File.getError());
  return (*File)->getBuffer().str();
}

std::string scratchName(size_t Number, StringRef MemberName) {
  std::string Name = std::to_string(Number) + '-';
  StringRef Stem = MemberName.rsplit('.').first.take_front(64);
  for (char Byte : Stem)
    Name += isAlnum(Byte) ? Byte : '_';
  return Name + ".o";
}

} // namespace ompnames
