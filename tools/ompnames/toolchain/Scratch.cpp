//===- Scratch.cpp - A temporary folder for other programs' files ---------===//

#include "toolchain/Scratch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ompnames {

Expected<Scratch> Scratch::create() {
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("ompnames", Folder))
    return createFileError("can't create a folder under $TMPDIR", Failure);
  return Scratch(Folder.str().str());
}

Scratch::~Scratch() {
  if (!Folder.empty())
    (void)sys::fs::remove_directories(Folder);
}

std::string Scratch::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Expected<std::string> Scratch::write(const Twine &Name,
                                     StringRef Contents) const {
  std::string Path = path(Name);
  std::error_code Failure;
  raw_fd_ostream File(Path, Failure);
  if (Failure)
    return createFileError(Path, Failure);
  File << Contents;
  File.close();
  Failure = File.error();
  File.clear_error();
  if (Failure)
    return createFileError(Path, Failure);
  return Path;
}

Expected<std::string> Scratch::read(const Twine &Name) const {
  auto File = MemoryBuffer::getFile(path(Name));
  if (!File)
    return createFileError(path(Name), File.getError());
  return (*File)->getBuffer().str();
}

std::string scratchName(size_t Number, StringRef MemberName) {
  std::string Name = std::to_string(Number) + '-';
  StringRef Stem = MemberName.rsplit('.').first.take_front(64);
  for (char Byte : Stem)
    Name += isAlnum(Byte) ? Byte : '_';
  return Name + ".o";
}

} // namespace ompnames
