//===- Part.h - One part's IR, and its key --------------------------------===//
//
// The key and the module are both made from one list of members, in one order.
// So equal keys mean equal modules, whatever else the program has.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LINK_PART_H
#define OMPNAMES_PLUGIN_LINK_PART_H

#include "link/Parting.h"

namespace ompnames::relink {

struct Part {
  struct Member {
    const Node *Item;
    Sharing Treatment = Sharing::Copied;
    std::string Name = {};
    bool IsUsed = false, IsCompilerUsed = false;
  };

  std::vector<Member> Members;
  uint64_t Key = 0;

  std::unique_ptr<llvm::Module> makeModule(const ModuleGraph &Graph) const;
};

class PartMaker {
public:
  /// \p Options is the hash of all else that decides the machine code.
  PartMaker(ModuleGraph &Graph, const Parting &Plan, uint64_t Options);

  Part make(llvm::ArrayRef<Node *> Roots);
  /// The symbol by which parts refer to a global of another.
  llvm::StringRef symbolOf(const Node &Shared) const;

private:
  std::string localNameOf(const llvm::GlobalValue &Global) const;

  ModuleGraph &Graph;
  const Parting &Plan;
  uint64_t Options;
  llvm::DenseMap<const llvm::GlobalValue *, std::string> Promoted;
};

} // namespace ompnames::relink

#endif
