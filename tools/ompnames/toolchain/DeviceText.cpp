//===- DeviceText.cpp - Hash what a compile's devices will see ------------===//
//
// A compiler cache keys an object by what `clang -E` prints, which is the
// host's text alone. After an edit under `#ifdef __NVPTX__` it gives the old
// object.
//
//===----------------------------------------------------------------------===//

#include "ompnames/Compat.h"
#include "ompnames/Hash.h"
#include "toolchain/CompileCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames {

/// Clang's job on one line of `-###`, turned into a run of its preprocessor; or
/// nothing, if that job reads no source for a device.
static Command preprocessorOf(StringRef Line) {
  Command Parts = splitCommand(Line);
  Command Job;
  bool IsForDevice = false;
  for (size_t At = 0; At < Parts.size(); ++At) {
    StringRef Word = Parts[At];
    IsForDevice |= hasPrefix(Word, "-fopenmp-is-");
    if (Word == "-x" && At + 1 < Parts.size() && Parts[At + 1] == "ir")
      return {};
    // Files that the real compile will write.
    if (is_contained(std::array<StringRef, 5>{"-o", "-dependency-file",
                                              "-fopenmp-host-ir-file-path",
                                              "-header-include-file",
                                              "-serialize-diagnostic-file"},
                     Word))
      ++At;
    else if (Word != "-S" && !hasPrefix(Word, "-emit-"))
      Job.push_back(Word.str());
  }
  if (!IsForDevice || Job.size() < 2 || Job[1] != "-cc1")
    return {};
  // Macros are part of a name.
  append_range(Job, Command{"-E", "-dD", "-w"});
  return Job;
}

/// The paths in `# 12 "path"` would keep two checkouts from sharing.
static std::string withoutFolders(StringRef Text) {
  std::string Kept;
  Kept.reserve(Text.size());
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    if (hasPrefix(Line, "# ")) {
      Kept += Line.split('"').first;
      Line = Line.substr(std::max(Line.find('"') + 1, Line.rfind('/') + 1));
    }
    (Kept += Line) += '\n';
    Text = Rest;
  }
  return Kept;
}

static Expected<Outcome> mustSucceed(Command Words) {
  if (Error Failure = findProgram(Words.front()).moveInto(Words.front()))
    return Failure;
  Expected<Outcome> Result = execute(Words);
  if (Result && !Result->Failure.empty())
    return makeError(Result->Failure);
  return Result;
}

Expected<std::string> hashDeviceText(const CompileCommand &Compile) {
  // A ccache behind the compiler's name would reorder the arguments.
  Command Query = {"env", "CCACHE_DISABLE=1", Compile.compiler()};
  append_range(Query, Compile.arguments());
  Query.insert(find(Query, "--"), "-###");
  Expected<Outcome> Plan = mustSucceed(Compile.inEnvironment(Query));
  if (!Plan)
    return Plan.takeError();
  std::string Hashes;
  for (StringRef Line : split(Plan->Errors, '\n')) {
    Command Job = preprocessorOf(Line);
    if (Job.empty())
      continue;
    Expected<Outcome> Text = mustSucceed(Compile.inEnvironment(Job));
    if (!Text)
      return Text.takeError();
    Hashes += hexDigits(hashBytes(withoutFolders(Text->Output)));
  }
  return Hashes;
}

} // namespace ompnames
