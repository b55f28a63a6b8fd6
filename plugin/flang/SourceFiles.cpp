//===- SourceFiles.cpp - From an inode back to its file -------------------===//

#include "flang/SourceFiles.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace ompnames {

using namespace llvm;

SourceFiles::SourceFiles(const FlangJob &Job) : Job(Job) { add(Job.Input); }

void SourceFiles::add(StringRef Path) {
  SmallString<256> Clean = Path;
  sys::path::remove_dots(Clean, /*remove_dot_dot=*/true);
  sys::fs::file_status Status;
  if (!sys::fs::status(Path, Status)) {
    sys::fs::UniqueID Id = Status.getUniqueID();
    if (ByInode.try_emplace({Id.getDevice(), Id.getFile()}, Clean).second &&
        sys::fs::is_regular_file(Status))
      Unread.emplace_back(Path);
    return;
  }
  // Flang's key for a file that a line marker names, and that doesn't exist.
  constexpr uint32_t NoDevice = 0xdeadf17e;
  SmallString<256> Absolute = Path;
  if (sys::fs::make_absolute(Absolute))
    return;
  sys::path::remove_dots(Absolute);
  ByInode.try_emplace({NoDevice, hash_value(Absolute.str())}, Clean);
}

const SourceText &SourceFiles::textOf(StringRef Path) {
  auto [Slot, IsNew] = Texts.try_emplace(Path);
  SourceText &Text = Slot->second;
  if (IsNew) {
    if (auto File = MemoryBuffer::getFile(Path))
      Text.All = (*File)->getBuffer();
    erase(Text.All, '\r');
    StringRef(Text.All).split(Text.Lines, '\n');
    Text.Hash = hashOf(Text.All);
  }
  return Text;
}

void SourceFiles::addFilesNamedIn(StringRef Path) {
  for (StringRef Line : textOf(Path).Lines) {
    size_t Open = Line.find_first_of("\"'<");
    StringRef Lead = Line.take_front(Open);
    if (Open == StringRef::npos ||
        (!Lead.contains('#') && !Lead.contains_insensitive("include")))
      continue;
    StringRef Name =
        Line.substr(Open + 1).split(Line[Open] == '<' ? '>' : Line[Open]).first;
    if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
      add((Folder + "/" + Name).str());
    add(Name);
    for (StringRef Folder : Job.IncludeFolders)
      add((Folder + "/" + Name).str());
  }
}

std::string SourceFiles::fileOf(const KernelName &Stock) {
  for (; !ByInode.count({Stock.High, Stock.Low}); Unread.pop_front()) {
    if (Unread.empty())
      return "unknown";
    addFilesNamedIn(Unread.front());
  }
  return ByInode[{Stock.High, Stock.Low}];
}

} // namespace ompnames
