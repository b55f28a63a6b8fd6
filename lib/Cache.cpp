//===- Cache.cpp - Keep what a link made, for the next one ----------------===//

#include "ompnames/Cache.h"
#include "ompnames/Hasher.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <utime.h>

using namespace llvm;

namespace ompnames {

/// A file begins with this, which fails if it is damaged or under another name.
static std::string sealOf(uint64_t Key, StringRef Bytes) {
  return hexDigits(Key ^ hashBytes(Bytes));
}

static std::string pathOf(const Cache &Kept, uint64_t Key) {
  return Kept.Folder + "/llvmcache-" + hexDigits(Key);
}

std::optional<std::string> Cache::load(uint64_t Key) const {
  std::string Path = pathOf(*this, Key);
  if (!sys::fs::is_regular_file(Path))
    return std::nullopt;
  // Volatile: another process may cut the file short while it is read.
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/true,
                                    /*IsVolatile=*/true);
  StringRef Kept = File ? (*File)->getBuffer() : "", Bytes = Kept.substr(16);
  if (Kept.take_front(16) != sealOf(Key, Bytes))
    return std::nullopt;
  // Pruning goes by the time of access, which many file systems don't keep.
  utime(Path.c_str(), nullptr);
  return Bytes.str();
}

void Cache::store(uint64_t Key, StringRef Bytes) const {
  std::string Path = pathOf(*this, Key);
  std::string Partial = Path + "-" + hexDigits(sys::Process::GetRandomNumber());
  if (sys::fs::create_directories(Folder) ||
      !writeFile(Partial, sealOf(Key, Bytes) + Bytes.str()) ||
      sys::fs::rename(Partial, Path))
    (void)sys::fs::remove(Partial);
}

bool writeFile(const std::string &Path, StringRef Bytes) {
  std::error_code Unopened;
  raw_fd_ostream File(Path, Unopened);
  if (Unopened)
    return false;
  File << Bytes;
  File.close();
  bool IsWhole = !File.has_error();
  File.clear_error();
  return IsWhole;
}

uint64_t hashOfFileStatus(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return 0;
  return hashOf(Status.getSize(),
                Status.getLastModificationTime().time_since_epoch().count());
}

} // namespace ompnames
