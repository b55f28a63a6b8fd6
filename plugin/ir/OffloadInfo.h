//===- OffloadInfo.h - Read and write !omp_offload.info -------------------===//

#ifndef OMPNAMES_PLUGIN_IR_OFFLOADINFO_H
#define OMPNAMES_PLUGIN_IR_OFFLOADINFO_H

#include "ompnames/KernelName.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace ompnames {

/// One entry that the host expects of each device.
struct OffloadKey {
  bool IsVariable = false;
  /// The name of a variable or an indirect function is all in Parent. Clang
  /// files a variable's constructor as a region, with its whole name there.
  KernelName Name;
  unsigned Count = 0;
  unsigned Flags = 0;

  bool parentIsWholeName() const;
  /// The symbol that the key stands for.
  std::string symbol() const;
};

/// In the order of the offload entries.
std::vector<OffloadKey> readOffloadKeys(const llvm::Module &Code);
void writeOffloadKeys(llvm::Module &Code, llvm::ArrayRef<OffloadKey> Keys);

} // namespace ompnames

#endif
