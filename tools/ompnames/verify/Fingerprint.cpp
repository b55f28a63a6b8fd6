//===- Fingerprint.cpp - Tell whether two kernels are the same code -------===//

#include "verify/Fingerprint.h"
#include "ompnames/Compat.h"

using namespace llvm;

namespace ompnames::verify {

bool CodeGraph::isLocationString(StringRef Bytes) {
  constexpr size_t Longest = 1 << 16;
  return hasPrefix(Bytes, ";") &&
         hasSuffix(Bytes.take_front(Longest).split('\0').first, ";;");
}

std::optional<Fingerprint> CodeGraph::fingerprint(uint64_t Root) {
  // Numbering nodes as they are met makes the shape count, but no address.
  std::unordered_map<uint64_t, size_t> Numbers = {{Root, 0}};
  std::vector<uint64_t> Met = {Root};
  CodeNode Whole;
  Fingerprint Result;
  for (size_t Next = 0; Next != Met.size(); ++Next) {
    auto [Slot, IsNew] = Described.try_emplace(Met[Next]);
    if (IsNew)
      Slot->second = describe(Met[Next]);
    const CodeNode &Node = Slot->second;
    if (!Guard.charge(1 + Node.References.size()))
      return std::nullopt;
    Whole.add(Node.Hash);
    for (uint64_t Reference : Node.References) {
      auto [Number, IsUnmet] = Numbers.try_emplace(Reference, Met.size());
      if (IsUnmet)
        Met.push_back(Reference);
      Whole.add(Number->second);
    }
    if (Result.PrivateState.empty() && HostStatics.count(Node.ZeroedVariable))
      Result.PrivateState = Node.ZeroedVariable.str();
  }
  Result.Hash = Whole.Hash;
  return Result;
}

Fingerprints takeFingerprints(const HostFile &File, const DeviceImage &Image,
                              ArrayRef<StringRef> Names) {
  StringSet<> HostStatics;
  for (const Symbol &Each : File.Symbols)
    if (Each.Link == Linkage::Local && !Each.IsFunction && !Each.Name.empty() &&
        Each.Name.front() != '.')
      HostStatics.insert(Each.Name);

  Fingerprints Taken;
  if (Image.Format == ImageFormat::Elf)
    Taken = fingerprintElf(File, Image, Names, HostStatics);
  else if (Image.Format == ImageFormat::Bitcode)
    Taken = fingerprintBitcode(Image, Names, HostStatics);
  Taken.resize(Names.size());
  return Taken;
}

} // namespace ompnames::verify
