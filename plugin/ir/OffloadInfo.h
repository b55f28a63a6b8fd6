//===- OffloadInfo.h - Read and write !omp_offload.info -------------------===//

#ifndef OMPNAMES_PLUGIN_IR_OFFLOADINFO_H
#define OMPNAMES_PLUGIN_IR_OFFLOADINFO_H

#include "core/OffloadKey.h"
#include "llvm/IR/Module.h"

namespace ompnames {

/// In the order of the offload entries.
std::vector<OffloadKey> readOffloadKeys(const llvm::Module &Code);
void writeOffloadKeys(llvm::Module &Code, llvm::ArrayRef<OffloadKey> Keys);

} // namespace ompnames

#endif
