//===- Fingerprint.h - Tell whether two kernels are the same code ---------===//
//
// Equal bytes are neither needed nor enough. A kernel's bytes hold distances
// that depend on the rest of its unit, and equal bytes may call a static
// function that differs. So a fingerprint covers the kernel and everything of
// its own that it can reach, with references in place of addresses. What the
// linker shares between units counts by its name.
//
// Different code is no proof of different source either: -O1 and -O3 differ
// too, and no object says which it was. So a fingerprint also has what flags
// usually change (Flow, Build) apart from what source changes (Operations).
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_CODE_FINGERPRINT_H
#define OMPNAMES_TOOL_VERIFY_CODE_FINGERPRINT_H

#include "ompnames/Manifest.h"
#include "llvm/ADT/ArrayRef.h"

namespace ompnames::verify {

struct VariableUse {
  std::string Name;
  /// The most that any code of the file does to it.
  Access Most;
  /// The same, without the guess that one which starts as zero is written.
  Access Seen = Access::Read;
};

/// Comparable only within one run of the tool.
struct Fingerprint {
  /// Of everything.
  uint64_t Hash = 0;
  /// Of the branches and calls, in order. In a function with a loop, which
  /// optimisers rewrite in many ways, of the kind of every instruction.
  uint64_t Flow = 0;
  /// Of the set of operations, constants and callees, without registers, order
  /// or moves.
  uint64_t Operations = 0;
  /// Of the signs of flags: instruction sets, hardening, instrumentation, -g.
  uint64_t Build = 0;
  /// False in a linked file, which has lost the bounds of its constants.
  bool IsComplete = true;
  /// Those that are not constant.
  std::vector<VariableUse> Variables;
  /// The symbols that count by their names.
  std::vector<std::string> Externals;
};

struct CodeRequest {
  /// A device image, or a host's own file: ELF or bitcode.
  llvm::StringRef Bytes;
  llvm::StringRef Name;
  /// Set for a host's function, several of which may have the name.
  uint64_t HostAddress = 0;
  /// In ELF, more functions to take in. What they share is then read once.
  std::vector<llvm::StringRef> Others = {};
  /// Nothing where the code can't be read.
  std::optional<Fingerprint> Result = {};
};

/// Reads each distinct file once.
void takeFingerprints(llvm::ArrayRef<CodeRequest *> Requests);

} // namespace ompnames::verify

#endif
