//===- FlangJob.cpp - One of the jobs of a Flang compile ------------------===//

#include "flang/FlangJob.h"
#include "llvm/ADT/StringExtras.h"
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
  Job.IsOfFlang = Words.size() > 1 && StringRef(Words[1]) == "-fc1";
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
    else if (Word.starts_with("-O"))
      Job.Level = Word == "-O0" ? 0 : Word.back();
    else if (StringRef List = Word; List.consume_front("--offload-targets="))
      for (StringRef Triple : split(List, ','))
        Job.Targets.emplace_back(Triple.split('-').first);
    Job.HasOpenMP |= Word == "-fopenmp";
    Previous = Word;
  }
  return Job;
}

} // namespace ompnames
