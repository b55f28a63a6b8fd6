//===- GraphHash.cpp - Hash all that a node of a cyclic graph reaches -----===//

#include "ompnames/code/GraphHash.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <cassert>
#include <map>

// NOLINTBEGIN(readability-identifier-naming): GraphTraits fixes these names.
template <> struct llvm::GraphTraits<ompnames::HashNode *> {
  using NodeRef = ompnames::HashNode *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static NodeRef *child_begin(NodeRef Node) { return Node->Edges.begin(); }
  static NodeRef *child_end(NodeRef Node) { return Node->Edges.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace ompnames {

/// The member from which to number a cycle. If some member's hash is unique,
/// the choice doesn't depend on where the cycle was entered; if none is, equal
/// cycles may hash differently, but different ones still never hash alike.
static HashNode *firstOfCycle(llvm::ArrayRef<HashNode *> Members) {
  std::map<uint64_t, unsigned> Counts;
  for (const HashNode *Member : Members)
    ++Counts[Member->Hash];
  return *std::min_element(Members.begin(), Members.end(),
                           [&](HashNode *Left, HashNode *Right) {
                             return std::pair(Counts[Left->Hash], Left->Hash) <
                                    std::pair(Counts[Right->Hash], Right->Hash);
                           });
}

/// The members' edges lead only to each other.
static void foldCycle(llvm::ArrayRef<HashNode *> Members) {
  std::vector<HashNode *> Order = {firstOfCycle(Members)};
  llvm::DenseMap<const HashNode *, size_t> Places = {{Order.front(), 0}};
  Hasher Cycle;
  unsigned Flags = 0;
  for (size_t I = 0; I < Order.size(); ++I) {
    const HashNode &Member = *Order[I];
    Cycle.add(Member.Hash);
    Flags |= Member.Flags;
    for (HashNode *Next : Member.Edges) {
      auto [Place, IsNew] = Places.try_emplace(Next, Order.size());
      if (IsNew)
        Order.push_back(Next);
      Cycle.add(Place->second);
    }
  }
  assert(Order.size() == Members.size() && "a cycle reaches all its members");
  uint64_t Whole = Cycle.finish();
  for (size_t I = 0; I < Order.size(); ++I) {
    Order[I]->Hash = hashOf(Whole, I);
    Order[I]->Flags = Flags;
    Order[I]->Edges.clear();
  }
}

static void foldComponent(llvm::ArrayRef<HashNode *> Members) {
  llvm::SmallPtrSet<const HashNode *, 4> Inside(Members.begin(), Members.end());
  for (HashNode *Member : Members) {
    if (Member->Edges.empty())
      continue;
    Hasher Hash;
    Hash.add(Member->Hash);
    for (const HashNode *Next : Member->Edges) {
      Hash.add(Inside.contains(Next) ? 0 : Next->Hash);
      Member->Flags |= Next->Flags;
    }
    Member->Hash = Hash.finish();
    llvm::erase_if(Member->Edges,
                   [&](HashNode *Next) { return !Inside.contains(Next); });
  }
  if (!Members.front()->Edges.empty())
    foldCycle(Members);
}

void foldGraph(HashNode &Root) {
  for (auto Next = llvm::scc_begin(&Root); !Next.isAtEnd(); ++Next)
    foldComponent(*Next);
}

} // namespace ompnames
