//===- ReadersFuzzer.cpp - libFuzzer target for all that meets a file -----===//

#include "dlink/Library.h"
#include "dlink/clang/Steps.h"
#include "object/linking/Loader.h"
#include "verify/Verifier.h"

using namespace llvm;
using namespace ompnames;
using namespace ompnames::object;

/// All that dlink does without a compiler.
static Error editAsDlink(ArrayRef<Part> Parts, unsigned ClangMajor) {
  ClangAbi Abi = ClangAbi::forMajor(ClangMajor);
  dlink::MemberReader Reader(ClangMajor ? &Abi : nullptr, /*IsForced=*/false);
  std::vector<dlink::Member> Members;
  if (Error Failure = Reader.addParts(Parts, Members))
    return Failure;
  auto Ignore = [](const Twine &) {};
  Members = dlink::join(Reader, std::move(Members), {}, Ignore).Members;
  if (Error Failure = dlink::assignImages(Members, {}, Abi, Ignore).takeError())
    return Failure;
  dlink::NewMembers Output =
      dlink::editMembers(Members, dlink::makeFixedTable(Members),
                         {"0", "entries"}, /*IsClosed=*/false);
  return Output ? writeArchive(nulls(), *Output) : Output.takeError();
}

static Error readAndCheck(StringRef Bytes) {
  Input Read{"input", {}, {}};
  auto Parts = splitIntoParts({Bytes, Read.Path}, Read.Memory);
  if (!Parts)
    return Parts.takeError();
  std::set<unsigned> Majors;
  for (const Part &Each : *Parts) {
    Expected<HostFile> File = readHostFile(Each);
    if (!File)
      return File.takeError();
    Majors.insert(File->ClangMajors.begin(), File->ClangMajors.end());
    for (const DeviceImage &Image : File->Images) {
      packOffloadBinary(Image);
      readResources(Image);
    }
    Read.Files.push_back(std::move(*File));
  }
  readLoaderCache(Bytes);
  // The libraries that a damaged file names are not ours to open.
  verify::verifyInputs(Read, {{Target::parse("sm_80")},
                              verify::Required::All,
                              /*FollowNeeded=*/false});
  return editAsDlink(*Parts, Majors.empty() ? 0 : *Majors.begin());
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  consumeError(readAndCheck({reinterpret_cast<const char *>(Data), Size}));
  return 0;
}
