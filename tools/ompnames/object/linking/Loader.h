//===- Loader.h - The libraries that a program will be loaded with --------===//
//
// The search is that of glibc's ld.so, and runs nothing: DT_RPATH, unless there
// is a DT_RUNPATH; LD_LIBRARY_PATH; DT_RUNPATH; the cache; the default folders.
// Where it depends on the processor, it is that of this machine. Not modelled:
// LD_PRELOAD and dlopen.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_TOOL_OBJECT_LINKING_LOADER_H
#define OMPNAMES_TOOL_OBJECT_LINKING_LOADER_H

#include "object/HostFile.h"
#include "llvm/Support/FileSystem/UniqueID.h"

namespace ompnames::object {

struct Process {
  /// In the order in which the loader searches them for a symbol.
  HostFiles Files;
  struct Absence {
    const HostFile *Needer;
    llvm::StringRef Name;
  };
  /// The libraries that can't be found or read.
  std::vector<Absence> Missing;

  const HostFile &root() const { return *Files.front(); }
  /// What a library lacks, its program may have.
  bool isWhole() const { return root().isProgram() && Missing.empty(); }
  /// The first file that exports \p Name, or null.
  const HostFile *exporter(llvm::StringRef Name) const;
  /// Where an entry of \p File will point: a file, and an address in it.
  std::pair<const HostFile *, uint64_t> subjectOf(const HostFile &File,
                                                  const Entry &Host) const;
};

/// The Clang that an offload runtime belongs to, or 0 if it doesn't say.
unsigned majorOfRuntime(const HostFile &Runtime);

/// What $PLATFORM stands for on this machine.
std::string loaderPlatform();

/// What the loader appends to each folder that it searches, best first. Each
/// ends in a slash, but for the last, which is empty.
std::vector<std::string> loaderSubfolders();

/// Reads each library once, however many programs need it.
class Loader {
public:
  /// \p Library, which must outlive this, is taken in place of one that only
  /// the system's folders have, or that is nowhere.
  void offer(const HostFile &Library);

  Process load(const HostFile &Root);

private:
  struct Loaded {
    const HostFile *File;
    /// What $ORIGIN stands for.
    std::string Folder;
    /// The index of the file that needed it first.
    size_t Needer;
  };

  const HostFile *open(const std::string &Path, unsigned Machine);
  std::optional<Loaded> find(llvm::StringRef Name, size_t Needer,
                             llvm::ArrayRef<Loaded> Files);
  std::vector<std::string> systemPaths(llvm::StringRef Name);
  std::string expandTokens(llvm::StringRef Text, const Loaded &Owner);

  /// Null for a file that can't be read.
  std::map<llvm::sys::fs::UniqueID, const HostFile *> Opened;
  std::list<Input> Owned;
  /// By file name and by soname; null if several have the name.
  llvm::StringMap<const HostFile *> Offered;
  std::optional<llvm::StringMap<std::vector<std::string>>> Cache;
  std::vector<std::string> Subfolders = loaderSubfolders();
};

/// The paths for each name in the contents of an ld.so.cache.
llvm::StringMap<std::vector<std::string>>
readLoaderCache(llvm::StringRef Bytes);

} // namespace ompnames::object

#endif
