//===- Flattening.cpp - A record without its nesting ----------------------===//

#include "layouts/Flattening.h"
#include "ompnames/Hasher.h"
#include "llvm/ADT/STLExtras.h"

namespace ompnames {

std::vector<FlatMember> flatMembersOf(const Layouts &Side, unsigned Record) {
  std::vector<FlatMember> Fields, Parts(1);
  Parts.front().Shape = Record;
  for (size_t I = 0; I < Parts.size(); ++I)
    for (const Member &Inner : Side.Shapes[Parts[I].Shape].Members) {
      FlatMember Moved = {Inner, Parts[I].Base};
      Moved.BitOffset += Parts[I].BitOffset;
      if (Inner.Is != Member::Field && !Inner.Name.empty())
        Moved.Base = hashOf(Moved.Base, Inner.Name);
      if (Inner.Is != Member::VirtualBase || I == 0)
        (Inner.Is == Member::Field ? Fields : Parts)
            .push_back(std::move(Moved));
    }
  return Fields;
}

std::optional<std::vector<Leaf>> leavesOf(const Layouts &Side,
                                          unsigned Object) {
  constexpr size_t MaxParts = 4096;
  std::vector<Leaf> Leaves, Parts = {{0, 0, Object}};
  for (size_t I = 0; I < Parts.size(); ++I) {
    Leaf Part = Parts[I];
    const Shape &Type = Side.Shapes[Part.Shape];
    if (Type.Is == Shape::Record) {
      for (const FlatMember &Field : flatMembersOf(Side, Part.Shape))
        Parts.push_back(
            {Part.BitOffset + Field.BitOffset, Field.BitWidth, Field.Shape});
    } else if (Type.Is == Shape::Array) {
      uint64_t Step = Side.Shapes[Type.Element].Size;
      for (uint64_t At = 0; Step && At < Type.Size && Parts.size() <= MaxParts;
           At += Step)
        Parts.push_back({Part.BitOffset + 8 * At, 0, Type.Element});
    } else {
      Leaves.push_back(Part);
    }
    if (Parts.size() > MaxParts)
      return std::nullopt;
  }
  llvm::stable_sort(Leaves, [](const Leaf &Left, const Leaf &Right) {
    return Left.BitOffset < Right.BitOffset;
  });
  return Leaves;
}

} // namespace ompnames
