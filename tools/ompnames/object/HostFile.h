//===- HostFile.h - What a binary says about offloading -------------------===//
//
// The runtime gets a table of host entries together with device images, and
// finds each entry in an image: by name for Clang, by position for GCC. An
// object has one table, which its link is still to register. A linked file has
// one for each registration, and one for any entries that none of them covers.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_HOSTFILE_H
#define OMPNAMES_TOOL_OBJECT_HOSTFILE_H

#include "object/FindingId.h"
#include "object/format/AddressSpace.h"
#include "object/format/Archive.h"
#include "object/format/ClangAbi.h"
#include "object/format/DeviceImage.h"
#include "ompnames/Manifest.h"
#include "ompnames/SharedLaunch.h"
#include <list>

namespace ompnames::object {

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

  // Of Clang's entry in an ELF object: where its record is, and whether another
  // unit's entry of this name is for the same thing.
  uint32_t Flags = 0;
  uint32_t Section = 0;
  uint64_t Offset = 0;
  bool IsShared = false;
  /// In a linked file, the symbol through which the loader finds Address.
  llvm::StringRef BoundSymbol = {};
};

struct Table {
  Compiler Producer = Compiler::Clang;
  /// In an object: whether it has a constructor to register the images.
  bool IsRegistered = false;
  std::vector<Entry> Entries;
  /// Indices into HostFile::Images.
  std::vector<unsigned> Images;
  TargetSet Targets = {};
};

/// Something that the readers could not see through.
struct Doubt {
  Id Kind;
  std::string Message;
  std::string Remedy;
};

/// How a launch may go to another file: see ompnames/SharedLaunch.h.
struct SharedLaunch {
  struct Pointer {
    /// Empty if the file keeps it to itself.
    llvm::StringRef Symbol;
    bool IsLookedUp = false;
  } Namesakes, Parent;
  /// Nothing in a file from release 0.3.
  std::optional<launch::Build> Built;
  llvm::SmallVector<llvm::StringRef, 1> Released;
};

/// An object, a member of an archive, a shared library or an executable.
struct HostFile : Part {
  explicit HostFile(Part From) : Part(std::move(From)) {}
  HostFile(HostFile &&) = default;
  HostFile &operator=(HostFile &&) = default;

  bool IsLinked = false;
  /// Has no sections unless the file is ELF.
  ElfFile Elf;
  std::vector<Table> Tables;
  std::vector<DeviceImage> Images;
  std::vector<Manifest> Manifests;
  std::vector<Symbol> Symbols;
  /// The compilers whose functions for launching a kernel the file uses.
  std::vector<Compiler> Launches;
  /// GCC's device code stays intermediate language until the link.
  bool HasGccBytecode = false;
  /// It holds CUDA, HIP or SYCL device code that is yet to be linked.
  bool HasForeignCode = false;
  /// Of the Clangs that signed it.
  std::set<unsigned> ClangMajors;
  /// Of Clang's entries, if it is ELF and has any.
  const EntryLayout *EntryFormat = nullptr;
  /// The flags of `requires` that its units give the runtime.
  std::set<uint32_t> Requirements;
  DynamicInfo Dynamic;
  /// By a region ID's address.
  llvm::DenseMap<uint64_t, SharedLaunch> SharedLaunches;
  bool IsLinkerScript = false;
  std::vector<Doubt> Doubts;
  /// Decoded data that the fields above refer to.
  std::list<std::string> Storage;

  bool offloads() const {
    return !Tables.empty() || !Launches.empty() || !Doubts.empty();
  }

  /// Clang links an image even for a program that has no region.
  bool hasOnlyEmptyImages() const {
    return IsLinked && Launches.empty() &&
           llvm::all_of(Tables,
                        [](const Table &Own) { return Own.Entries.empty(); });
  }

  bool registersTable() const {
    return llvm::any_of(Tables, std::mem_fn(&Table::IsRegistered));
  }

  bool requiresSharedMemory() const {
    return llvm::any_of(Requirements,
                        [](uint32_t Flags) { return Flags & UnifiedMemory; });
  }

  auto imagesAt(llvm::ArrayRef<unsigned> Indices) const {
    return llvm::map_range(Indices, [this](unsigned At) -> const DeviceImage & {
      return Images[At];
    });
  }

  /// Whether it has CUDA, HIP or SYCL device code, linked or not.
  bool hasAnyForeignCode() const;
  bool hasClangKernels() const;
  bool isProgram() const;
  bool definesMain() const;
  /// Defined or not. This searches all its symbols.
  const Symbol *findSymbol(llvm::StringRef Name) const;

  /// Reads \p Code as one more image of \p Owner.
  DeviceImage &addImage(Table &Owner, const PackedCode &Code, ReadGuard &Guard);
  /// The same for each piece of \p Code that is OpenMP's.
  void addImages(Table &Owner, llvm::ArrayRef<PackedCode> Code, bool AreLinked,
                 ReadGuard &Guard);
};

using HostFiles = std::vector<const HostFile *>;

/// Never runs the file. The result refers to the bytes of \p File.
llvm::Expected<HostFile> readHostFile(const Part &File);

/// A file named by the user.
struct Input {
  std::string Path;
  std::vector<HostFile> Files;
  Mappings Memory;

  bool isLinked() const {
    return Files.size() == 1 && Files.front().IsLinked &&
           Files.front().MemberName.empty();
  }
  auto offloading() const {
    return llvm::make_filter_range(Files, std::mem_fn(&HostFile::offloads));
  }
};

llvm::Expected<Input> readInput(llvm::StringRef Path);

/// Those that offload.
HostFiles filesOf(llvm::ArrayRef<Input> Inputs);

/// For files that no reader understands.
bool mentionsOffloading(llvm::StringRef Bytes);

/// `clang -r` and dlink give the section of a library's entries a suffix.
bool isClaimedEntrySection(llvm::StringRef Name);

/// Whether \p Section is for a device link alone.
bool holdsUnlinkedCode(const ElfFile::Section &Section);

} // namespace ompnames::object

#endif
