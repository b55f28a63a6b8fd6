//===- Compat.h - What differs between the LLVMs we build with ------------===//

#ifndef OMPNAMES_COMPAT_H
#define OMPNAMES_COMPAT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/DataExtractor.h"

namespace ompnames {

/// LLVM 16 added starts_with and ends_with, and 19 dropped the old spellings.
inline bool hasPrefix(llvm::StringRef Text, llvm::StringRef Prefix) {
  return Text.consume_front(Prefix);
}
inline bool hasSuffix(llvm::StringRef Text, llvm::StringRef Suffix) {
  return Text.consume_back(Suffix);
}

/// LLVM 23 dropped the size of an address.
inline llvm::DataExtractor extractorOf(llvm::StringRef Bytes,
                                       bool IsLittleEndian = true) {
#if LLVM_VERSION_MAJOR >= 23
  return {Bytes, IsLittleEndian};
#else
  return {Bytes, IsLittleEndian, /*AddressSize=*/8};
#endif
}

} // namespace ompnames

#endif
