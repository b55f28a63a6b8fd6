//===- FlangJob.cpp - One of the jobs of a Flang compile ------------------===//

#include "flang/FlangJob.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace ompnames {

using namespace llvm;

FlangJob FlangJob::read(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words(Arguments);
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Words);

  FlangJob Job;
  Job.Input = Words.back();
  StringRef Previous;
  for (StringRef Word : Words) {
    if (Previous == "-x")
      Job.InputIsIr = Word == "ir";
    else if (Previous == "-fopenmp-host-ir-file-path")
      Job.HostBitcode = Word;
    else if (Previous == "-I" || Previous == "-module-dir" ||
             Previous == "-fintrinsic-modules-path" ||
             (Word != "-I" && Word.consume_front("-I")))
      Job.IncludeFolders.emplace_back(Word);
    Job.HasTargets |= Word.starts_with("--offload-targets=");
    Previous = Word;
  }
  return Job;
}

} // namespace ompnames
