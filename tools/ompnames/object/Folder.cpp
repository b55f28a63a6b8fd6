//===- Folder.cpp - The binaries of a build tree --------------------------===//

#include "object/Folder.h"
#include "object/format/Bitcode.h"
#include "ompnames/ClangNames.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ompnames::object {

static bool mayMatter(StringRef Bytes) {
  file_magic Kind = identify_magic(Bytes);
  return Kind == file_magic::elf_executable ||
         Kind == file_magic::elf_shared_object ||
         Kind == file_magic::elf_relocatable || Kind == file_magic::archive ||
         Kind == file_magic::bitcode || hasPrefix(Bytes, BundleMagic);
}

static bool leadsOut(StringRef Link, StringRef Root) {
  SmallString<128> Inside, Target;
  if (sys::fs::real_path(Root, Inside) || sys::fs::real_path(Link, Target) ||
      hasPrefix((Target + "/").str(), (Inside + "/").str()))
    return false;
  if (!sys::fs::is_regular_file(Target))
    return sys::fs::is_directory(Target);
  auto Bytes = MemoryBuffer::getFile(Target, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  return Bytes && mayMatter((*Bytes)->getBuffer());
}

static void listFiles(StringRef Root, std::vector<std::string> &Files,
                      Folder &Into) {
  std::vector<std::string> Folders = {Root.str()};
  while (!Folders.empty()) {
    std::string Path = std::move(Folders.back());
    Folders.pop_back();
    std::error_code Failure;
    for (sys::fs::directory_iterator
             Entry(Path, Failure, /*follow_symlinks=*/false),
         End;
         !Failure && Entry != End; Entry.increment(Failure)) {
      // Not every file system says so in the listing.
      sys::fs::file_type Type =
          sys::fs::get_file_type(Entry->path(), /*Follow=*/false);
      if (Type == sys::fs::file_type::directory_file)
        Folders.push_back(Entry->path());
      else if (Type == sys::fs::file_type::regular_file)
        Files.push_back(Entry->path());
      else if (Type == sys::fs::file_type::symlink_file &&
               leadsOut(Entry->path(), Root))
        Into.LinksOut.push_back(Entry->path());
    }
    if (Failure)
      Into.Unreadable.emplace_back(Path, Path + ": " + Failure.message());
  }
}

/// -save-temps leaves a CPU's image, which looks like a library. On the host,
/// no kernel is exported.
static bool isDeviceImage(const HostFile &File) {
  return File.IsLinked && File.Images.empty() &&
         any_of(File.Symbols, [&](const Symbol &Each) {
           return Each.IsFunction && hasPrefix(Each.Name, KernelPrefix) &&
                  File.Dynamic.Exports.count(Each.Name);
         });
}

Folder readFolder(StringRef Path) {
  Folder Tree;
  std::vector<std::string> Files;
  listFiles(Path, Files, Tree);
  sort(Files);
  sort(Tree.LinksOut);
  for (const std::string &File : Files) {
    auto Bytes = MemoryBuffer::getFile(File, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
    if (!Bytes) {
      Tree.Unreadable.emplace_back(File,
                                   File + ": " + Bytes.getError().message());
      continue;
    }
    if (!mayMatter((*Bytes)->getBuffer()))
      continue;
    Expected<Input> Read = readInput(File);
    if (!Read) {
      if (std::string Why = toString(Read.takeError());
          mentionsOffloading((*Bytes)->getBuffer()) &&
          !isBitcode((*Bytes)->getBuffer()))
        Tree.Unreadable.emplace_back(File, Why);
    } else if (any_of(Read->Files, isDeviceImage)) {
      continue;
    } else if (!Read->offloading().empty() ||
               any_of(Read->Files, [](const HostFile &Binary) {
                 return Binary.IsLinked || Binary.hasAnyForeignCode();
               })) {
      Tree.Inputs.push_back(std::move(*Read));
    }
  }
  return Tree;
}

} // namespace ompnames::object
