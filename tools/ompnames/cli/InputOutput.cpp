//===- InputOutput.cpp - What the reading subcommands share ---------------===//

#include "cli/InputOutput.h"
#include "cli/Terminal.h"
#include "object/Folder.h"
#include "object/linking/Loader.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

static bool hasEntries(const HostFile &File) {
  return File.offloads() && !File.hasOnlyEmptyImages();
}

static std::vector<std::string> findNeeded(ArrayRef<Input> Inputs) {
  Loader Libraries;
  std::set<sys::fs::UniqueID> Listed;
  auto IsNew = [&](const std::string &Path) {
    sys::fs::UniqueID File;
    return !sys::fs::getUniqueID(Path, File) && Listed.insert(File).second;
  };
  for (const Input &Read : Inputs)
    if (Read.isLinked() && IsNew(Read.Path))
      Libraries.offer(Read.Files.front());
  std::vector<std::string> Needed;
  std::set<StringRef> Missing;
  for (const Input &Read : Inputs) {
    if (!Read.isLinked())
      continue;
    Process Loaded = Libraries.load(Read.Files.front());
    for (const HostFile *Library : Loaded.Files)
      if (hasEntries(*Library) && IsNew(Library->Path))
        Needed.push_back(Library->Path);
    // OpenMP's own libraries have no kernels.
    for (auto [Needer, Name] : Loaded.Missing)
      if (!hasPrefix(Name, "libomp") && Missing.insert(Name).second)
        reportWarning(Needer->Name + ": can't find " + Name +
                      ", so any kernels of that library are left out");
  }
  return Needed;
}

Expected<std::vector<Input>> readInputs(ArrayRef<std::string> Paths,
                                        bool WithNeeded) {
  std::vector<Input> Inputs;
  Error Problems = Error::success();
  auto Add = [&](const std::string &Path) {
    if (Expected<Input> Read = readInput(Path))
      Inputs.push_back(std::move(*Read));
    else
      Problems = joinErrors(std::move(Problems), Read.takeError());
  };
  DenseSet<size_t> FromFolders;
  for (const std::string &Path : Paths) {
    if (!sys::fs::is_directory(Path)) {
      Add(Path);
      continue;
    }
    Folder Tree = readFolder(Path);
    for (const std::string &Why : make_second_range(Tree.Unreadable))
      reportWarning(Why);
    for (Input &Read : Tree.Inputs) {
      FromFolders.insert(Inputs.size());
      Inputs.push_back(std::move(Read));
    }
  }
  if (WithNeeded)
    for_each(findNeeded(Inputs), Add);
  if (Problems)
    return Problems;
  std::vector<Input> Kept;
  for (size_t Index = 0; Index != Inputs.size(); ++Index)
    if (!FromFolders.count(Index) || any_of(Inputs[Index].Files, hasEntries))
      Kept.push_back(std::move(Inputs[Index]));
  return Kept;
}

void warnOfDoubts(ArrayRef<Input> Inputs) {
  for (const Input &Read : Inputs)
    for (const HostFile &File : Read.Files)
      for (const Doubt &Why : File.Doubts)
        reportWarning(File.Name +
                      ": the list may be incomplete: " + Why.Message);
}

void printJson(function_ref<void(json::OStream &)> Fields) {
  json::OStream Json(outs(), /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("schema_version", JsonSchemaVersion);
    Fields(Json);
  });
  outs() << '\n';
}

json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value jsonTextOrNull(StringRef Text) {
  return Text.empty() ? nullptr : jsonText(Text);
}

} // namespace ompnames
