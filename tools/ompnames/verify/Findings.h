//===- Findings.h - What a check reports ----------------------------------===//

#ifndef OMPNAMES_TOOL_VERIFY_FINDINGS_H
#define OMPNAMES_TOOL_VERIFY_FINDINGS_H

#include "object/linking/DeviceState.h"
#include "object/linking/DeviceUses.h"

namespace ompnames::verify {

using namespace object;

/// From the mildest to the one that decides the exit status.
enum class Severity { Note, Unknown, Fault, Unreadable };

/// Whose kernels the plugin must have named.
enum class Required { None, Clang, All };

/// How much a finding counts. A note may name what it leaves unchecked.
struct Weight {
  Weight(Severity Level, llvm::StringRef Gap = "") : Level(Level), Gap(Gap) {}
  Severity Level;
  llvm::StringRef Gap;
};
inline Weight unchecked(llvm::StringRef Gap) { return {Severity::Note, Gap}; }
/// A guess is at most a note.
inline Weight onlyIf(bool IsFact, Severity Level, llvm::StringRef Gap) {
  return IsFact ? Level : unchecked(Gap);
}
inline Weight faultIf(bool IsFact, llvm::StringRef Gap) {
  return onlyIf(IsFact, Severity::Fault, Gap);
}

struct Finding {
  Severity Level;
  Id Kind;
  /// The input that it concerns.
  std::string Path;
  /// The same, or a member, a library or an object of it.
  std::string File;
  /// The cause and the consequence.
  std::string Message;
  std::string Remedy;
  /// The name of the entry, if it concerns one.
  std::string Entry;
  /// Of a note: what it leaves unchecked, for the summary.
  std::string Gap = {};
};

using Findings = std::vector<Finding>;

/// What all checks share. It works out each fact about a file once.
class Context {
public:
  Findings Found;

  void report(const Part &File, Weight As, Id Kind, const llvm::Twine &Message,
              const llvm::Twine &Remedy, llvm::StringRef Entry = "");
  /// The message starts with the description of \p Listed.
  void report(const Item &Listed, Weight As, Id Kind, const llvm::Twine &Rest,
              const llvm::Twine &Remedy);
  /// True once for each pair, for a note that speaks for a whole file.
  bool isFirst(const Part &File, llvm::StringRef Topic) {
    return Noted.insert({&File, Topic}).second;
  }
  llvm::ArrayRef<Item> itemsOf(const HostFile &File);
  auto clangKernelsOf(const HostFile &File) {
    return llvm::make_filter_range(itemsOf(File), [](const Item &Listed) {
      return Listed.Index && Listed.Owner->Producer == Compiler::Clang;
    });
  }
  /// Whether one of those is in the function \p Parent.
  bool hasKernelIn(const HostFile &File, llvm::StringRef Parent);
  /// The first entry of that name, or null.
  const Item *find(const HostFile &File, llvm::StringRef Name);

  const DeviceShare &shareOf(const HostFile &File);
  const DeviceUses &usesOf(const HostFile &File) {
    return Uses.try_emplace(&File, HostFiles{&File}).first->second;
  }
  /// What the code of \p Owner uses, if the manifests tell all of that.
  const std::optional<Reached> &usesOf(const HostFile &File,
                                       const Table &Owner);

  /// All definitions of \p Name in \p File; several only if they are local.
  llvm::ArrayRef<const Symbol *> definitions(const HostFile &File,
                                             llvm::StringRef Name);
  Linkage linkageOf(const HostFile &File, llvm::StringRef Name);

  /// Whether the C++ symbol \p Name is private to its unit.
  bool hasInternalMangling(llvm::StringRef Name);
  /// Settles that for many names at once, which is faster.
  void learnManglings(llvm::ArrayRef<llvm::StringRef> Names);

private:
  using SymbolIndex =
      llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const Symbol *, 1>>;

  std::map<const HostFile *, Catalog> Catalogs;
  std::map<const HostFile *, llvm::DenseMap<llvm::StringRef, const Item *>>
      Items;
  std::map<const HostFile *, llvm::DenseSet<llvm::StringRef>> Parents;
  std::map<const HostFile *, SymbolIndex> Symbols;
  std::map<const HostFile *, DeviceShare> Shares;
  std::map<const HostFile *, DeviceUses> Uses;
  std::map<const Table *, std::optional<Reached>> UsesOfTables;
  llvm::StringMap<bool> Internal;
  llvm::DenseSet<std::pair<const Part *, llvm::StringRef>> Noted;
};

/// "kernel NAME (SITE)".
std::string describe(const Item &Listed);

/// The plugin, for what Clang or Flang named; otherwise \p Otherwise.
llvm::StringRef remedyFor(const Item &Listed, llvm::StringRef WithPlugin,
                          llvm::StringRef Otherwise);

} // namespace ompnames::verify

#endif
