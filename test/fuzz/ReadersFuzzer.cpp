//===- ReadersFuzzer.cpp - libFuzzer target for the readers and checks ----===//

#include "inspect/Checks.h"

using namespace llvm;
using namespace ompnames::inspect;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  Expected<Input> Read = readInput(MemoryBufferRef(Bytes, "input"));
  if (Read)
    runChecks(*Read, std::string("nvptx64-nvidia-cuda:sm_80"));
  else
    consumeError(Read.takeError());
  return 0;
}
