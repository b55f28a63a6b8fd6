//===- Copies.h - Compare the copies of a kernel that share a name --------===//
//
// Only one of them will run. That is harmless if they are the same code over
// the same variables. Here they are not:
//
//   static int scale(int V) {       // compiled with -DFACTOR=2 and -DFACTOR=3
//   #pragma omp target map(V)
//     V *= FACTOR;
//
// Copies are taken for different source only if they compute with other
// operations or constants, and nothing suggests other flags: they show the same
// signs of a build, and are unoptimised or have the same flow.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_COPIES_H
#define OMPNAMES_TOOL_VERIFY_COPIES_H

#include "verify/Findings.h"
#include "verify/code/Fingerprint.h"

namespace ompnames::verify {

/// One unit's code for a kernel: on one device, or the host's own version.
struct Copy {
  const Item *Listed;
  /// Null for the host's.
  const DeviceImage *Image;
  CodeRequest Code;
  /// Tells apart the units of one file.
  size_t Unit = 0;
  bool IsUnoptimised = false;

  const HostFile &file() const { return *Listed->File; }
};
using Copies = std::vector<Copy>;

void addDeviceCopies(Context &Audit, const Item &Kernel, Copies &Into);
/// The functions that run where there is no device, if their symbols are left.
void addHostCopies(Context &Audit, const Item &Kernel, Copies &Into);

/// From the least alarming to the most.
enum class Difference {
  None,
  Unreadable,
  Unexplained,
  MaybeInState,
  InState,
  InCode
};

struct Clash {
  Difference Kind;
  const Copy *Earlier;
  const Copy *Later;
  /// For a difference in state.
  std::string Variable = {};
};

/// The worst difference of each unit from those before it in its group.
std::vector<Clash> compareCopies(Context &Audit,
                                 llvm::MutableArrayRef<Copies> Groups);

/// Whether the kernel's parent is inline or a template, so that the language
/// promises that all its copies agree.
bool hasOneDefinition(Context &Audit, const Item &Kernel);

/// \p Consequence says what becomes of the two kernels. It is a \p Doubt unless
/// the difference is proven, and each copy \p IsInUse.
void reportClash(Context &Audit, const Clash &Conflict,
                 llvm::StringRef Consequence, Weight Doubt,
                 bool IsInUse = true);

} // namespace ompnames::verify

#endif
