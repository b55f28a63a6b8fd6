//===- Cache.cpp - Keep what Clang made, for the next dlink ---------------===//

#include "dlink/Cache.h"
#include "ompnames/Hash.h"
#include "toolchain/Scratch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <utime.h>

using namespace llvm;

namespace ompnames::dlink {

/// A file begins with this, which fails if it is damaged or under another name.
static std::string sealOf(uint64_t Key, StringRef Bytes) {
  return hexDigits(Key ^ hashBytes(Bytes));
}

Expected<std::string>
Cache::get(uint64_t Key, function_ref<Expected<std::string>()> Make) const {
  if (Folder.empty())
    return Make();
  std::string Path = Folder + "/llvmcache-" + hexDigits(Key);
  // Volatile: another process may cut the file short while it is read.
  if (sys::fs::is_regular_file(Path))
    if (auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true)) {
      StringRef Kept = (*File)->getBuffer(), Bytes = Kept.substr(16);
      if (Kept.take_front(16) == sealOf(Key, Bytes)) {
        // Pruning goes by the time of access, which many file systems don't
        // keep.
        utime(Path.c_str(), nullptr);
        return Bytes.str();
      }
    }
  Expected<std::string> Made = Make();
  if (Made && !sys::fs::create_directories(Folder))
    consumeError(replaceFile(Path, [&](raw_ostream &OS) {
      OS << sealOf(Key, *Made) << *Made;
      return Error::success();
    }));
  return Made;
}

/// LLVM 23 made it an Expected.
template <typename Outcome>
static void dropOutcome([[maybe_unused]] Outcome Pruned) {
  if constexpr (!std::is_same_v<Outcome, bool>)
    consumeError(Pruned.takeError());
}

void Cache::prune() const {
  if (!Folder.empty())
    dropOutcome(pruneCache(Folder, Policy));
}

} // namespace ompnames::dlink
