//===- Renaming.h - Flang's kernel names, and ours for them ---------------===//

#ifndef OMPNAMES_PLUGIN_FLANG_RENAMING_H
#define OMPNAMES_PLUGIN_FLANG_RENAMING_H

#include "core/Paths.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include <map>

namespace ompnames {

class Renaming {
public:
  /// The table also carries what Sides.cpp compares, under other keys.
  void add(llvm::StringRef Stock, std::string Final);
  const std::string *find(llvm::StringRef Key) const {
    auto Row = Names.find(Key);
    return Row == Names.end() ? nullptr : &Row->second;
  }
  bool isEmpty() const { return Names.empty(); }

  /// Renames each kernel, and all that is named after one.
  void apply(llvm::Module &Code, const Paths &Files) const;
  /// A device finds its regions by Flang's keys, so on the host this must wait
  /// for the last job.
  void applyToKeys(llvm::Module &Code) const;

  /// The host's first job leaves it in the module, for the later ones.
  void attachTo(llvm::Module &Code) const;
  static Renaming takeFrom(llvm::Module &Code);
  static llvm::Expected<Renaming> read(llvm::StringRef HostBitcode);

private:
  std::optional<std::string> rewrite(llvm::StringRef Text) const;

  std::map<std::string, std::string, std::less<>> Names;
};

} // namespace ompnames

#endif
