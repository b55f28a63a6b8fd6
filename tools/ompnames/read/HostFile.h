//===- HostFile.h - What a binary says about offloading -------------------===//
//
// The runtime gets a table of host entries together with device images, and
// finds each entry in an image: by name for Clang, by position for GCC. An
// object has one table, which its link is still to register. A linked file has
// one for each registration, and one for any entries that none of them covers.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_READ_HOSTFILE_H
#define OMPNAMES_TOOL_READ_HOSTFILE_H

#include "ompnames/Manifest.h"
#include "read/DeviceImage.h"
#include "llvm/Support/MemoryBuffer.h"
#include <list>

namespace ompnames::inspect {

enum class Compiler { Clang, Gcc };

struct Entry {
  EntryKind Kind = EntryKind::Kernel;
  /// Empty if GCC's entry has a name on neither side.
  llvm::StringRef Name;
  /// Clang's region ID, GCC's host function, or the variable. 0 in an object.
  uint64_t Address = 0;
  uint64_t Size = 0;
  /// In GCC's table of this kind.
  size_t Position = 0;
};

struct Table {
  Compiler Producer = Compiler::Clang;
  /// In an object: whether it has a constructor to register the images.
  bool IsRegistered = false;
  std::vector<Entry> Entries;
  /// Indices into HostFile::Images.
  std::vector<unsigned> Images;
};

/// Something that the readers could not see through.
struct Doubt {
  std::string Id;
  std::string Message;
  std::string Remedy;
};

/// An object, a member of an archive, a shared library or an executable.
struct HostFile {
  /// The path, or archive(member).
  std::string Name;
  bool IsLinked = false;
  /// Of the host's object or bitcode.
  llvm::StringRef Bytes;
  std::vector<Table> Tables;
  std::vector<DeviceImage> Images;
  std::vector<Manifest> Manifests;
  std::vector<Symbol> Symbols;
  /// The compilers whose functions for launching a kernel the file uses.
  std::vector<Compiler> Launches;
  /// GCC's device code stays intermediate language until the link.
  bool HasGccBytecode = false;
  std::vector<Doubt> Doubts;
  /// Decoded data that the fields above refer to.
  std::list<std::string> Storage;

  bool offloads() const {
    return !Tables.empty() || !Launches.empty() || !Doubts.empty();
  }

  /// Reads \p Code as one more image of \p Owner.
  DeviceImage &addImage(Table &Owner, const PackedCode &Code, Guard &Limits);
};

/// A file named by the user.
struct Input {
  std::string Path;
  /// Only those that offload.
  std::vector<HostFile> Files;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Mappings;
};

/// Maps the file and reads its tables. Never runs it.
llvm::Expected<Input> readInput(llvm::StringRef Path);

/// The same for a file in memory, which must outlive the result.
llvm::Expected<Input> readInput(llvm::MemoryBufferRef Contents);

} // namespace ompnames::inspect

#endif
