//===- Compat.cpp - What differs between the LLVMs we build with ----------===//

#include "dlink/Compat.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace ompnames::dlink {

Error writeIndexedArchive(StringRef Path, ArrayRef<NewArchiveMember> Members) {
  // LLVM 18 turned the flag into an enumeration.
#if LLVM_VERSION_MAJOR >= 18
  auto WithIndex = SymtabWritingMode::NormalSymtab;
#else
  bool WithIndex = true;
#endif
  return writeArchive(Path, Members, WithIndex, object::Archive::K_GNU,
                      /*Deterministic=*/true, /*Thin=*/false);
}

} // namespace ompnames::dlink
