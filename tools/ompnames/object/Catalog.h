//===- Catalog.h - Entries, joined with where they came from --------------===//

#ifndef OMPNAMES_TOOL_OBJECT_CATALOG_H
#define OMPNAMES_TOOL_OBJECT_CATALOG_H

#include "object/HostFile.h"

namespace ompnames::object {

struct Origin {
  const Manifest *Unit;
  const ManifestRecord *Record;
};

/// Who made a name of the shape that Clang gives to kernels.
enum class Namer {
  /// The name has another shape.
  None,
  Plugin,
  Clang,
  Flang,
  /// No manifest has it, and it looks like the plugin's; but so does Clang's on
  /// a file system whose device number has its top bit set, as Lustre's may.
  Unsure,
};

/// An entry, once, however often its table repeats it.
struct Item {
  const HostFile *File;
  const Table *Owner;
  const Entry *Host;
  /// Counts the file's kernels from 0, in the order of its tables.
  std::optional<size_t> Index;
  /// One for each unit that emitted it; none without a manifest.
  llvm::ArrayRef<Origin> Origins;
  /// The function around a kernel, or else the variable or function itself.
  std::string Parent;
  /// Parent, for people; empty until demangleParents().
  std::string ReadableParent;
  /// From the name; 0 if it has none.
  unsigned Line = 0;
  /// Those of its table's images that have it.
  std::vector<unsigned> Images = {};
  /// How often its table has it: once for each unit that emitted it.
  size_t Repeats = 1;
  Namer Named = Namer::None;
  /// What a kernel is known by from build to build.
  std::string Identity = {};
  /// Then it is shown under none of them.
  bool HasSeveralTitles = false;
  /// Of a kernel from GCC, after readDebugLines().
  SourcePoint DebugLine = {};

  const SourceTrace *trace() const {
    return Origins.empty() ? nullptr : &Origins.front().Record->Trace;
  }
  const KernelDetails *details() const {
    return Origins.empty() || !Origins.front().Record->Details
               ? nullptr
               : &*Origins.front().Record->Details;
  }
  /// Where the lambda or functor is written that a template made it from.
  const SourcePoint *source() const {
    return details() && details()->Source.Line ? &details()->Source : nullptr;
  }
  /// The source, or else the site; null if nothing tells.
  const SourcePoint *authorsLine() const {
    return source()         ? source()
           : trace()        ? &trace()->Site
           : DebugLine.Line ? &DebugLine
                            : nullptr;
  }
  /// Those that pass its lambda or functor to a template.
  std::vector<KernelCall> calls() const;
  /// Whether it is a kernel whose parent has a name in Flang's manner.
  bool isFortran() const;
  /// The label, or else the title, or nothing.
  std::string title() const;
  /// "TITLE in FUNCTION", with the function that its author wrote.
  std::string headline() const;
  /// file:line:column, or as much of it as is known.
  std::string site() const;
  bool isIn(const DeviceImage &Image) const;
  /// Null if \p Image lacks it, or has no symbol for it.
  const Symbol *symbolIn(const DeviceImage &Image) const;
};

/// Refers to the files, which must outlive it.
class Catalog {
public:
  explicit Catalog(const HostFiles &Files);
  Catalog(const Catalog &) = delete;

  void demangleParents();
  void readDebugLines();

  llvm::ArrayRef<Item> items() const { return Items; }
  llvm::ArrayRef<Item> itemsOf(const HostFile &File) const;

private:
  void add(const HostFile &File);

  std::vector<Item> Items;
  llvm::DenseMap<const HostFile *, std::pair<size_t, size_t>> Ranges;
  std::list<llvm::DenseMap<llvm::StringRef, std::vector<Origin>>> Origins;
};

llvm::StringRef spell(EntryKind Kind);
llvm::StringRef spell(Compiler Producer);
std::string spell(const SourcePoint &Point);
std::string hexAddress(uint64_t Address);

} // namespace ompnames::object

#endif
