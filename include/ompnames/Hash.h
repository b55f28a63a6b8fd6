//===- Hash.h - The one hash function -------------------------------------===//

#ifndef OMPNAMES_HASH_H
#define OMPNAMES_HASH_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace ompnames {

/// XXH64 with seed 0. It comes from the xxHash library, so that no name depends
/// on the version of LLVM.
uint64_t hashBytes(llvm::StringRef Bytes);

/// All sixteen, in lower case.
std::string hexDigits(uint64_t Hash);

} // namespace ompnames

#endif
