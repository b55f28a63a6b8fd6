//===- Transient.h - The names that Clang gives before we rename ----------===//
//
// Clang builds a name from the file and line at which a directive starts. The
// front end moves that start to a stand-in (ast/StandIns.h), so that Clang
// produces
//
//   __omp_offloading_<device>_<inode>_<parent>_l<line>
//
// with the inode of the plugin's own file and a line of our choosing. This
// file recognises such transient names, and the stand-in's file name, in text.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_CORE_TRANSIENT_H
#define OMPNAMES_PLUGIN_CORE_TRANSIENT_H

#include "ompnames/ClangNames.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace ompnames {

/// The path from which this plugin was loaded.
llvm::StringRef pluginPath();

struct TransientName {
  /// The name's extent in the text that was searched.
  size_t Begin = 0;
  size_t End = 0;
  llvm::StringRef Parent;
  unsigned Line = 0;
};

class TransientNames {
public:
  TransientNames(uint32_t Device, uint32_t Inode);
  static llvm::Expected<TransientNames> forThisPlugin();

  uint32_t device() const { return Device; }
  uint32_t inode() const { return Inode; }

  std::string spell(llvm::StringRef Parent, unsigned Line) const;
  /// As spell(), for the constructor or destructor of a variable.
  std::string spellForVariable(llvm::StringRef Variable, unsigned Line) const;

  /// Clang adds prefixes and suffixes to a name to derive other symbols.
  std::optional<TransientName> findIn(llvm::StringRef Text) const;

  /// Whether \p Symbol holds the inode, in a name or as a variable's suffix.
  bool isPartOf(llvm::StringRef Symbol) const {
    return findIn(Symbol) || Symbol.contains(PointerSuffix);
  }

  using Resolver = llvm::function_ref<std::string(const TransientName &)>;

  /// Returns \p Text with nothing transient left, or nothing if it had none.
  /// \p UnitHash replaces the inode in the pointer to a static variable.
  std::optional<std::string> rewrite(llvm::StringRef Text, Resolver FinalName,
                                     uint64_t UnitHash) const;

private:
  uint32_t Device;
  uint32_t Inode;
  /// "<device>_<inode>_"
  std::string Fields;
  std::string PointerSuffix;
};

/// What a static variable's symbols get to be distinct from other units'.
std::string unitSuffix(uint64_t UnitHash);

/// A name for \p File that can't exist, since it treats the file as a folder.
/// It carries the file's \p Checksum for debug information; that may be empty.
std::string aliasOf(llvm::StringRef File, llvm::StringRef Checksum);

struct AliasedFile {
  llvm::StringRef File;
  llvm::StringRef Checksum;
  /// Whatever followed the alias.
  llvm::StringRef Rest;
};
std::optional<AliasedFile> splitAlias(llvm::StringRef Text);

/// For short texts, where StringRef::find spends most of its time on a table.
inline size_t findText(std::string_view Text, std::string_view Wanted) {
  return Text.find(Wanted);
}

} // namespace ompnames

#endif
