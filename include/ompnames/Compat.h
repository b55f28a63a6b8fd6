//===- Compat.h - What differs between the LLVMs we build with ------------===//

#ifndef OMPNAMES_COMPAT_H
#define OMPNAMES_COMPAT_H

#include "llvm/ADT/StringRef.h"

namespace ompnames {

/// LLVM 16 added starts_with and ends_with, and 19 dropped the old spellings.
inline bool hasPrefix(llvm::StringRef Text, llvm::StringRef Prefix) {
  return Text.consume_front(Prefix);
}
inline bool hasSuffix(llvm::StringRef Text, llvm::StringRef Suffix) {
  return Text.consume_back(Suffix);
}

} // namespace ompnames

#endif
