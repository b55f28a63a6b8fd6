//===- Containers.cpp - The wrappers around Clang's device code -----------===//

#include "read/Containers.h"
#include "ompnames/Compat.h"
#include "read/ClangNames.h"

using namespace llvm;

namespace ompnames::inspect {

namespace {

// The offsets in llvm::object::OffloadBinary's Header and Entry.
enum HeaderField {
  Version = 4,
  TotalSize = 8,
  EntryOffset = 16,
  HeaderSize = 32
};
enum EntryField {
  OffloadKind = 2,
  StringsOffset = 8,
  StringCount = 16,
  ImageOffset = 24,
  ImageSize = 32,
  EntrySize = 40,
};

} // namespace

bool isOffloadBinary(StringRef Bytes) {
  return hasPrefix(Bytes, "\x10\xff\x10\xad");
}

/// Drops one binary from the front of \p Rest.
static std::optional<PackedCode> takeOffloadBinary(StringRef &Rest,
                                                   Guard &Limits) {
  uint64_t Size = numberAt<uint64_t>(Rest, TotalSize);
  if (!isOffloadBinary(Rest) || Size < HeaderSize)
    Limits.corrupt("an offload binary has a bad header");
  else if (uint32_t Found = numberAt<uint32_t>(Rest, Version); Found != 1)
    Limits.fail("an offload binary has version " + Twine(Found) +
                ", and this ompnames reads version 1");
  StringRef Binary = Limits.slice(Rest, 0, Size, "an offload binary");
  Rest = Rest.substr(Size);
  StringRef Entry =
      Limits.slice(Binary, numberAt<uint64_t>(Binary, EntryOffset), EntrySize,
                   "an offload binary's directory");

  PackedCode Code;
  Code.Bytes =
      Limits.slice(Binary, numberAt<uint64_t>(Entry, ImageOffset),
                   numberAt<uint64_t>(Entry, ImageSize), "a device image");
  uint64_t Offset = numberAt<uint64_t>(Entry, StringsOffset);
  for (uint64_t Count = numberAt<uint64_t>(Entry, StringCount);
       Count && Limits.charge(16); --Count, Offset += 16) {
    StringRef Pair = Limits.slice(Binary, Offset, 16, "an image's property");
    StringRef Key = Limits.string(Binary, numberAt<uint64_t>(Pair, 0));
    if (Key == "triple" || Key == "arch")
      (Key == "triple" ? Code.Triple : Code.Arch) =
          Limits.string(Binary, numberAt<uint64_t>(Pair, 8));
  }
  if (Limits.failed() || numberAt<uint16_t>(Entry, OffloadKind) != KindOpenMP)
    return std::nullopt;
  return Code;
}

std::vector<PackedCode> unpackOffloadBinaries(StringRef Bytes, Guard &Limits) {
  std::vector<PackedCode> Found;
  for (StringRef Rest = Bytes; !Rest.empty() && !Limits.failed();) {
    if (std::optional<PackedCode> Code = takeOffloadBinary(Rest, Limits))
      Found.push_back(*Code);
    Rest = Rest.ltrim('\0');
  }
  Limits.charge(Bytes.size());
  return Found;
}

std::optional<PackedCode> findEnclosingBinary(StringRef File, StringRef Image) {
  constexpr size_t LongestHeader = 1024;
  size_t Start = Image.data() - File.data();
  for (size_t Back = 8; Back <= std::min(Start, LongestHeader); Back += 8) {
    StringRef Candidate = File.substr(Start - Back);
    if (!isOffloadBinary(Candidate))
      continue;
    Guard Attempt(0);
    std::optional<PackedCode> Code = takeOffloadBinary(Candidate, Attempt);
    if (Code && Code->Bytes.data() == Image.data())
      return PackedCode{Code->Triple, Code->Arch, Image};
    break;
  }
  return std::nullopt;
}

std::optional<PackedCode> unpackBundle(StringRef Id, StringRef Bytes) {
  if (!Id.consume_front("openmp-"))
    return std::nullopt;
  size_t Dash = std::min(Id.find("-sm_"), Id.find("-gfx"));
  return PackedCode{Id.take_front(Dash).rtrim('-'), Id.substr(Dash).substr(1),
                    Bytes};
}

BundleFile unpackBundleFile(StringRef Bytes, Guard &Limits) {
  BundleFile File;
  uint64_t Offset = BundleMagic.size() + 8;
  for (uint64_t Count = numberAt<uint64_t>(Bytes, BundleMagic.size());
       Count && !Limits.failed(); --Count) {
    StringRef Header = Limits.slice(Bytes, Offset, 24, "a bundle");
    StringRef Code = Limits.slice(Bytes, numberAt<uint64_t>(Header, 0),
                                  numberAt<uint64_t>(Header, 8), "a bundle");
    StringRef Id = Limits.slice(Bytes, Offset + 24,
                                numberAt<uint64_t>(Header, 16), "a bundle");
    Offset += 24 + Id.size();
    if (hasPrefix(Id, "host-"))
      File.Host = Code;
    else if (std::optional<PackedCode> Device = unpackBundle(Id, Code))
      File.Devices.push_back(*Device);
  }
  return File;
}

} // namespace ompnames::inspect
