//===- LinkCommand.cpp - Do the device's part of another program's link ---===//

#include "dlink/LinkCommand.h"
#include "toolchain/Scratch.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::dlink {

/// The archive that \p Word stands for, or nothing.
static std::string archiveOf(StringRef Word, const Command &Words) {
  if (!Word.consume_front("-l"))
    return hasSuffix(Word, ".a") ? Word.str() : "";
  for (StringRef Folder : Words) {
    if (!Folder.consume_front("-L") || hasPrefix(Word, "omp"))
      continue;
    std::string Stem = (Folder + "/lib" + Word).str();
    if (sys::fs::exists(Stem + ".so"))
      break;
    if (sys::fs::exists(Stem + ".a"))
      return Stem + ".a";
  }
  return "";
}

static bool hasOffloading(const std::string &Archive) {
  Mappings Memory;
  std::vector<Part> Members;
  consumeError(readParts(Archive, Memory).moveInto(Members));
  return any_of(Members, [](const Part &Object) {
    return mentionsOffloading(Object.Bytes);
  });
}

LinkCommand::LinkCommand(const Command &Words) {
  StringRef Previous;
  for (StringRef Word : Words) {
    bool IsValue =
        is_contained(std::array{"-o", "-Xlinker", "-Xoffload-linker"},
                     std::exchange(Previous, Word));
    bool IsFile = !IsValue && !hasPrefix(Word, "-");
    if (IsFile && hasSuffix(Word, ".o")) {
      Objects.push_back(Word.str());
      continue;
    }
    (Objects.empty() ? Before : After).push_back(Word.str());
    if (IsValue || !(IsFile || hasPrefix(Word, "-l") || hasPrefix(Word, "-L")))
      continue;
    std::string Archive = archiveOf(Word, Words);
    if (!Archive.empty() && !StringRef(Archive).contains("libomptarget") &&
        hasOffloading(Archive))
      Dependencies.push_back(Archive);
    else if (!IsFile || !Archive.empty() || hasSuffix(Word, ".so") ||
             Word.contains(".so."))
      Libraries.push_back(Word.str());
  }
}

Error LinkCommand::run(const std::string &Archive, Driver Settings) const {
  if (Error Failure = findProgram(Before.empty() ? "" : Before.front())
                          .moveInto(Settings.Path))
    return Failure;
  Mappings Memory;
  Expected<std::vector<Part>> Members = readParts(Archive, Memory);
  if (!Members)
    return Members.takeError();
  Expected<Scratch> Folder = Scratch::create();
  if (!Folder)
    return Folder.takeError();
  Command Paths;
  for (const Part &Object : *Members) {
    std::string Name = scratchName(Paths.size(), Object.MemberName);
    if (Error Failure =
            Folder->write(Name, Object.Bytes).moveInto(Paths.emplace_back()))
      return Failure;
  }
  Expected<std::string> List =
      Folder->write("objects", joinForResponseFile(Paths));
  if (!List)
    return List.takeError();
  Command Args(Before.begin() + 1, Before.end());
  Args.push_back("@" + *List);
  Settings.ExtraArgs = After;
  return Settings.run("link", Args);
}

} // namespace ompnames::dlink
