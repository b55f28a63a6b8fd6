#include "layouts/LayoutCheck.h"
#include <gtest/gtest.h>
#include <random>

namespace ompnames {
namespace {

constexpr unsigned Records = 6;

/// Shape 2N + 1 is a record whose members point to others, and the next shape
/// is a pointer to it.
Layouts randomRecords(std::mt19937 &Random) {
  Layouts Types;
  for (unsigned I = 0; I < Records; ++I) {
    Shape Record, Pointer;
    Record.Is = Shape::Record;
    for (const char *Name : {"left", "right"}) {
      Member &Part = Record.Members.emplace_back();
      Part.Name = Name;
      Part.BitOffset = 8 * std::exchange(Record.Size, Record.Size + 8);
      Part.Shape = 2 + 2 * (Random() % Records);
    }
    Pointer.Is = Shape::Pointer;
    Pointer.Size = 8;
    Pointer.Element = 2 * I + 1;
    Types.Shapes.insert(Types.Shapes.end(), {Record, Pointer});
  }
  return Types;
}

TEST(LayoutCheck, FindsAMovedMemberOnlyThroughUsedOnes) {
  unsigned Reports = 0;
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    std::mt19937 Random(Seed);
    Layouts Host = randomRecords(Random), Device = Host;
    EXPECT_FALSE(LayoutCheck(Host, Device).mayDiffer({1, 1}));

    Reliance Used;
    for (Shape &Each : Device.Shapes)
      for (Member &Part : Each.Members) {
        Part.Handle = &Part;
        if (Random() % 3)
          Used.Members.insert(&Part);
      }
    Member &Moved = Device.Shapes[1 + 2 * (Random() % Records)].Members[1];
    Moved.BitOffset += 64;

    llvm::DenseSet<const Member *> Reached;
    for (std::vector<unsigned> Waiting = {1}; !Waiting.empty();) {
      const Shape &Record = Device.Shapes[Waiting.back()];
      Waiting.pop_back();
      for (const Member &Part : Record.Members)
        if (Used.Members.contains(&Part) && Reached.insert(&Part).second)
          Waiting.push_back(Part.Shape - 1);
    }
    LayoutCheck Check(Host, Device);
    std::optional<LayoutDifference> Found = Check.find({1, 1}, Used);
    EXPECT_EQ(Found ? Found->OnDevice->Handle : nullptr,
              Reached.contains(&Moved) ? &Moved : nullptr)
        << "seed " << Seed;
    EXPECT_TRUE(!Found || Check.mayDiffer({1, 1})) << "seed " << Seed;
    Reports += Found.has_value();
  }
  EXPECT_GT(Reports, 100U);
  EXPECT_LT(Reports, 400U);
}

} // namespace
} // namespace ompnames
