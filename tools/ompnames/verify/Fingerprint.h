//===- Fingerprint.h - Tell whether two kernels are the same code ---------===//
//
// Equal bytes are neither needed nor enough. A kernel's bytes hold distances
// that depend on the rest of its unit, and equal bytes may call a static
// function that differs. So a fingerprint covers the kernel and everything
// local to the unit that it can reach, with references in place of addresses.
// What the linker shares between units counts by its name.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_FINGERPRINT_H
#define OMPNAMES_TOOL_VERIFY_FINGERPRINT_H

#include "object/HostFile.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringSet.h"
#include <unordered_map>

namespace ompnames::verify {

using namespace object;

/// Comparable only within one run of the tool.
struct Fingerprint {
  uint64_t Hash = 0;
  /// Evidence of the flags, which change code but not its meaning.
  bool IsUnoptimised = false;
  bool HasDebugInfo = false;
  /// A static variable that the code uses and that starts as zero, so that it
  /// can only be there to be written.
  std::string PrivateState;
};

/// One for each of \p Names, which \p Image must define; nothing where the code
/// can't be read.
using Fingerprints = std::vector<std::optional<Fingerprint>>;
Fingerprints takeFingerprints(const HostFile &File, const DeviceImage &Image,
                              llvm::ArrayRef<llvm::StringRef> Names);

// The rest is for the readers of each format.

/// A function or a piece of data.
struct CodeNode {
  llvm::hash_code Hash = llvm::hash_code(0);
  /// The local nodes that it refers to, in order.
  std::vector<uint64_t> References;
  /// Its name, if it is a local variable that starts as zero.
  llvm::StringRef ZeroedVariable;

  template <typename... T> void add(const T &...Parts) {
    Hash = llvm::hash_combine(Hash, Parts...);
  }
};

class CodeGraph {
public:
  /// \p HostStatics tells the user's variables from the compiler's.
  CodeGraph(const llvm::StringSet<> &HostStatics, ReadGuard &Guard)
      : Guard(Guard), HostStatics(HostStatics) {}
  virtual ~CodeGraph() = default;

  std::optional<Fingerprint> fingerprint(uint64_t Root);

protected:
  virtual CodeNode describe(uint64_t Key) = 0;

  /// Clang's record of a position, which spells the path as the unit saw it.
  static bool isLocationString(llvm::StringRef Bytes);

  ReadGuard &Guard;

private:
  const llvm::StringSet<> &HostStatics;
  std::unordered_map<uint64_t, CodeNode> Described;
};

Fingerprints fingerprintElf(const HostFile &File, const DeviceImage &Image,
                            llvm::ArrayRef<llvm::StringRef> Names,
                            const llvm::StringSet<> &HostStatics);
Fingerprints fingerprintBitcode(const DeviceImage &Image,
                                llvm::ArrayRef<llvm::StringRef> Names,
                                const llvm::StringSet<> &HostStatics);

} // namespace ompnames::verify

#endif
