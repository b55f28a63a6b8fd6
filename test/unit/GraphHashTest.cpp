#include "ompnames/code/GraphHash.h"
#include <gtest/gtest.h>
#include <numeric>
#include <random>
#include <set>

namespace ompnames {
namespace {

struct Graph {
  std::vector<uint64_t> Labels;
  std::vector<std::vector<size_t>> Edges;

  std::vector<HashNode> fold(const std::vector<size_t> &Order) const {
    std::vector<HashNode> Nodes(Labels.size());
    for (size_t I = 0; I < Nodes.size(); ++I) {
      Nodes[I].Hash = Labels[I];
      Nodes[I].Flags = 1U << I % 32;
      for (size_t Next : Edges[I])
        Nodes[I].Edges.push_back(&Nodes[Next]);
    }
    for (size_t Root : Order)
      foldGraph(Nodes[Root]);
    return Nodes;
  }

  std::set<size_t> reachedFrom(size_t Root) const {
    std::set<size_t> Seen = {Root};
    for (std::vector<size_t> Waiting = {Root}; !Waiting.empty();) {
      size_t Node = Waiting.back();
      Waiting.pop_back();
      for (size_t Next : Edges[Node])
        if (Seen.insert(Next).second)
          Waiting.push_back(Next);
    }
    return Seen;
  }
};

TEST(GraphHash, DependsOnAllThatIsReachedAndNothingElse) {
  constexpr size_t Size = 12;
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    std::mt19937_64 Random(Seed);
    Graph Code{std::vector<uint64_t>(Size),
               std::vector<std::vector<size_t>>(Size)};
    for (size_t I = 0; I < Size; ++I) {
      Code.Labels[I] = Random();
      for (size_t Count = Random() % 3; Count > 0; --Count)
        Code.Edges[I].push_back(Random() % Size);
    }
    std::vector<size_t> Order(Size);
    std::iota(Order.begin(), Order.end(), 0);
    std::vector<HashNode> Before = Code.fold(Order);

    size_t Edited = Random() % Size;
    ++Code.Labels[Edited];
    std::shuffle(Order.begin(), Order.end(), Random);
    std::vector<HashNode> After = Code.fold(Order);
    for (size_t I = 0; I < Size; ++I) {
      std::set<size_t> Reached = Code.reachedFrom(I);
      EXPECT_EQ(Before[I].Hash != After[I].Hash, Reached.count(Edited) == 1)
          << "seed " << Seed;
      unsigned Flags = 0;
      for (size_t Each : Reached)
        Flags |= 1U << Each;
      EXPECT_EQ(After[I].Flags, Flags) << "seed " << Seed;
    }
  }
}

TEST(GraphHash, TellsWhichMemberOfACycleIsCalled) {
  Graph ToItself{{1, 2}, {{1, 0}, {0}}};
  Graph ToTheOther{{1, 2}, {{1, 1}, {0}}};
  EXPECT_NE(ToItself.fold({0})[0].Hash, ToTheOther.fold({0})[0].Hash);
}

TEST(GraphHash, TakesAChainDeeperThanTheStack) {
  Graph Chain;
  for (size_t I = 1; I <= 200000; ++I) {
    Chain.Labels.push_back(7);
    Chain.Edges.push_back({I % 200000});
  }
  uint64_t Before = Chain.fold({0})[0].Hash;
  Chain.Labels.back() = 8;
  EXPECT_NE(Chain.fold({0})[0].Hash, Before);
}

} // namespace
} // namespace ompnames
