//===- KernelName.cpp - Spell and parse offload names ---------------------===//

#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace ompnames {

static constexpr uint32_t DerivedBit = uint32_t{1} << 31;

KernelName KernelName::fromHash(uint64_t Hash, StringRef Parent,
                                unsigned Line) {
  KernelName Name{static_cast<uint32_t>(Hash >> 32) | DerivedBit,
                  static_cast<uint32_t>(Hash), Parent.str(), Line};
  for (char &Byte : Name.Parent)
    if (!isAlnum(Byte) && Byte != '$')
      Byte = '_';
  return Name;
}

std::optional<KernelName> KernelName::parse(StringRef Name) {
  KernelName Parsed;
  if (!Name.consume_front(KernelPrefix))
    return std::nullopt;
  auto [High, AfterHigh] = Name.split('_');
  auto [Low, Rest] = AfterHigh.split('_');
  if (High.getAsInteger(16, Parsed.High) || Low.getAsInteger(16, Parsed.Low))
    return std::nullopt;

  auto [Parent, Line] = Rest.rsplit('_');
  if (unsigned Count = 0; !Line.getAsInteger(10, Count))
    std::tie(Parent, Line) = Parent.rsplit('_');
  if (Parent.empty() || !Line.consume_front("l") ||
      Line.getAsInteger(10, Parsed.Line))
    return std::nullopt;
  Parsed.Parent = Parent.str();
  return Parsed;
}

bool KernelName::isDerived() const { return High & DerivedBit; }

std::string KernelName::str() const {
  return join_items("", KernelPrefix, utohexstr(High, /*LowerCase=*/true), '_',
                    utohexstr(Low, /*LowerCase=*/true), '_', Parent, "_l",
                    utostr(Line));
}

} // namespace ompnames
