//===- Compat.cpp - What differs between the LLVMs we build with ----------===//

#include "object/format/Compat.h"
#include "ompnames/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace ompnames::object::compat {

Expected<std::vector<Relocation>>
decodeCompactRelocations([[maybe_unused]] StringRef Bytes) {
#if LLVM_VERSION_MAJOR >= 19
  std::vector<Relocation> Found;
  if (Error Failure = llvm::object::decodeCrel</*Is64=*/true>(
          arrayRefFromStringRef(Bytes), [](uint64_t, bool) {},
          [&](const ElfFile::Format::Crel &Each) {
            Found.push_back({Each.r_offset, uint64_t(Each.r_addend),
                             Each.r_symidx, Each.r_type});
          }))
    return Failure;
  return Found;
#else
  return makeError(
      "compact relocations need an ompnames built with LLVM 19 or later");
#endif
}

} // namespace ompnames::object::compat
