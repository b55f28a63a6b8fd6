//===- Parting.h - Decide what is compiled together -----------------------===//
//
// Each kernel is a part, with private copies of the functions that it reaches.
// So it is optimised as if it were the whole program, and an edit elsewhere
// doesn't change it. What must not be copied has one owner:
//
// - A variable belongs to the one part that uses it, or else to the part of
//   data. A team's memory and small constants whose addresses
//   go nowhere are copied, as no launch can tell.
// - A function whose address may reach another kernel must have one address,
//   and AMD's back end must see it together with each kernel that may call it.
//   So all that takes such an address or calls through a pointer is one part.
// - Variables in named sections keep their order, in one part.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LINK_PARTING_H
#define OMPNAMES_PLUGIN_LINK_PARTING_H

#include "link/ModuleGraph.h"

namespace ompnames::relink {

/// How a part gets a global. A Parting has only the first three.
enum class Sharing {
  /// Each part that reaches it has a copy.
  Copied,
  /// It has one owner, but the others' optimisers see its value.
  Readable,
  Opaque,
  /// This part has the image's definition, as the whole module had it.
  Owned,
  /// The same, and other parts refer to it.
  Exported,
};

struct Group {
  std::vector<Node *> Roots;
  /// Why several kernels are in it.
  std::string Reason;
  unsigned Kernels = 0;
};

struct Parting {
  std::vector<Group> Groups;
  /// The variables that no group owns.
  std::vector<Node *> Data;
  llvm::DenseMap<const Node *, Sharing> Sharings;
  /// What is used outside the part that owns it.
  llvm::DenseSet<const Node *> Shared;
  /// The members of llvm.used and of llvm.compiler.used.
  llvm::DenseSet<const llvm::GlobalValue *> Used, CompilerUsed;

  Sharing sharingOf(const Node &Global) const {
    return Sharings.lookup(&Global);
  }
  /// Whether the image has it even if nothing refers to it.
  bool isKept(const llvm::GlobalValue &Global) const;
};

Parting partModule(ModuleGraph &Graph);

} // namespace ompnames::relink

#endif
