//===- Hash.cpp - The one hash function -----------------------------------===//

#include "ompnames/Hash.h"
#include "llvm/ADT/StringExtras.h"

// Compiled in, so that the compiler needs no further library to load a plugin.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

namespace ompnames {

uint64_t hashBytes(llvm::StringRef Bytes) {
  return XXH64(Bytes.data(), Bytes.size(), 0);
}

std::string hexDigits(uint64_t Hash) {
  std::string Digits = llvm::utohexstr(Hash, /*LowerCase=*/true);
  return std::string(16 - Digits.size(), '0') + Digits;
}

} // namespace ompnames
