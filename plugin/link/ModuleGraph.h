//===- ModuleGraph.h - A module as hashes, and what refers to what --------===//
//
// Most of a part is code that other parts have too, so writing out each part to
// hash it would cost more than the link may. Each global and each node of
// metadata is hashed once instead, with all that the compiler can see of it.
// Its references are edges, and count by where they lead. So no hash depends on
// the numbers that a link appends to local names.
//
//===----------------------------------------------------------------------===//

#ifndef OMPNAMES_PLUGIN_LINK_MODULEGRAPH_H
#define OMPNAMES_PLUGIN_LINK_MODULEGRAPH_H

#include "ompnames/code/IrHash.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <deque>

namespace ompnames::relink {

struct Node {
  /// One of these two is set.
  const llvm::GlobalValue *Global = nullptr;
  const llvm::MDNode *Meta = nullptr;
  /// Without its name, which a part may change.
  uint64_t Declaration = 0, Definition = 0;
  /// The first DeclarationEdges are those of its declaration.
  std::vector<Node *> Edges = {};
  size_t DeclarationEdges = 0;
  /// Rows of named metadata that are about this global, such as "is a kernel".
  std::vector<std::pair<llvm::StringRef, const llvm::MDNode *>> Rows = {};

  /// The defined functions whose addresses it may hand to other kernels.
  std::vector<Node *> Exposes = {};
  bool CallsPointer = false, CallsOutside = false;
  unsigned Instructions = 0;
  /// The last walk that came by, and its place in that.
  unsigned Walk = 0, Place = 0;
};

class ModuleGraph final : IrHasher {
public:
  explicit ModuleGraph(const llvm::Module &Whole);

  /// Describes all that it reaches.
  Node &nodeOf(const llvm::GlobalValue &Global);

  /// What \p Roots reach, breadth first. It follows the edges of a definition
  /// only where \p Enters says so.
  std::vector<Node *> walk(llvm::ArrayRef<Node *> Roots,
                           llvm::function_ref<bool(const Node &)> Enters);

  const llvm::Module &Whole;
  /// What every part has: the target, and named metadata such as the flags.
  Node Common;
  /// Set if the module has something that the graph doesn't model.
  const char *Obstacle = nullptr;

private:
  template <typename Described> Node &reach(const Described &Item);
  void describeWaiting();
  void describeGlobal(const llvm::GlobalValue &Global);
  void describeMetadata(const llvm::MDNode &Meta);
  void addDeclaration(const llvm::GlobalValue &Global);
  void addRows();
  template <typename Holder> void addAttachments(const Holder &Attached);
  void addMetadata(const llvm::Metadata *Meta);
  void addAttributes(llvm::AttributeList Attributes);
  void addDetails(const llvm::Instruction &Step);
  void addCall(const llvm::CallBase &Call);
  void addDebugRecords(const llvm::Instruction &Step);

  void addReference(const llvm::GlobalValue &Global) override;
  bool counts(const llvm::Instruction &) const override { return true; }
  void addInstruction(const llvm::Instruction &Step) override;
  void addOperands(const llvm::Instruction &Step) override;

  std::deque<Node> Nodes;
  size_t Described = 0;
  unsigned Walks = 0;
  llvm::DenseMap<const void *, Node *> ByItem;
  llvm::DenseMap<llvm::AttributeList, uint64_t> AttributeHashes;
  llvm::DenseMap<const llvm::GlobalValue *, decltype(Node::Rows)> RowsAbout;
  llvm::SmallVector<llvm::StringRef> KindNames, ScopeNames;
  llvm::ModuleSlotTracker NoSlots{nullptr};
  Node *Current = &Common;
  /// Whether a function that is referred to now keeps its address to itself.
  bool IsPrivateUse = true;
};

/// Of the OpenMP runtime's entry points. One calls what it is given, and keeps
/// nothing for another launch.
bool isRuntimeEntry(const llvm::Value &Callee);

} // namespace ompnames::relink

#endif
