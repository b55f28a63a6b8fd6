//===- Containers.cpp - The wrappers around Clang's device code -----------===//

#include "object/format/Containers.h"
#include "ompnames/ClangNames.h"
#include "ompnames/Devices.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::support;

namespace ompnames::object {

namespace {

constexpr uint32_t BinaryMagic = 0xad10ff10;

// The layout in llvm/Object/OffloadBinary.h. Offsets count from the header.
// Version 2, from Clang 23, has a count of entries in place of EntrySize, and
// the size of its value after each property. Every Clang reads version 1.
struct BinaryHeader {
  ulittle32_t Magic, Version;
  ulittle64_t Size, EntryOffset, EntrySize;
};
struct BinaryEntry {
  ulittle16_t ImageKind, OffloadKind;
  ulittle32_t Flags;
  ulittle64_t PropertyOffset, PropertyCount, ImageOffset, ImageSize;
};
struct BinaryProperty {
  ulittle64_t KeyOffset, ValueOffset;
};

/// In the directory of a bundle file. The ID follows.
struct BundleHeader {
  ulittle64_t Offset, Size, IdSize;
};

} // namespace

bool isOffloadBinary(StringRef Bytes) {
  return numberAt<uint32_t>(Bytes, 0) == BinaryMagic;
}

static PackedCode readEntry(StringRef Binary, uint64_t Offset, uint32_t Version,
                            ReadGuard &Guard) {
  auto Entry = Guard.record<BinaryEntry>(Binary, Offset,
                                         "an offload binary's directory");
  uint64_t Stride = sizeof(BinaryProperty) + (Version == 1 ? 0 : 8);
  PackedCode Piece{
      {},
      Guard.slice(Binary, Entry.ImageOffset, Entry.ImageSize, "a device image"),
      Entry.OffloadKind == KindOpenMP,
      Entry.ImageKind,
      Entry.Flags};
  constexpr uint64_t CostOfProperty = 80;
  for (uint64_t Index = 0;
       Index != Entry.PropertyCount && Guard.charge(CostOfProperty); ++Index) {
    uint64_t At = Entry.PropertyOffset + Index * Stride;
    auto Property =
        Guard.record<BinaryProperty>(Binary, At, "an image's property");
    Piece.Properties[Guard.string(Binary, Property.KeyOffset)] =
        Version == 1
            ? Guard.string(Binary, Property.ValueOffset)
            : Guard.slice(Binary, Property.ValueOffset,
                          numberAt<uint64_t>(Binary, At + sizeof(Property)),
                          "an image's property");
  }
  Piece.Device =
      Target::make(Piece.Properties["triple"], Piece.Properties["arch"]);
  return Piece;
}

/// Drops one binary from the front of \p Rest, and adds its code to \p Pieces.
static void takeOffloadBinary(StringRef &Rest, std::vector<PackedCode> &Pieces,
                              ReadGuard &Guard) {
  auto Header = Guard.record<BinaryHeader>(Rest, 0, "an offload binary");
  if (Header.Magic != BinaryMagic || Header.Size < sizeof(Header))
    Guard.corrupt("an offload binary has a bad header");
  else if (Header.Version != 1 && Header.Version != 2)
    Guard.fail("an offload binary has version " +
               Twine(uint32_t(Header.Version)) +
               ", and this ompnames reads versions 1 and 2");
  StringRef Binary = Guard.slice(Rest, 0, Header.Size, "an offload binary");
  Rest = Rest.substr(Header.Size);
  constexpr uint32_t HasNoImage = 1;
  uint64_t Count = Header.Version == 1 ? 1 : uint64_t(Header.EntrySize);
  for (uint64_t Index = 0; Index != Count && !Guard.failed(); ++Index) {
    PackedCode Packed =
        readEntry(Binary, Header.EntryOffset + Index * sizeof(BinaryEntry),
                  Header.Version, Guard);
    // Entries may overlap, and each is read on its own.
    if (Index)
      Guard.charge(sizeof(Packed) + Packed.Bytes.size());
    if (Header.Version == 1 || !(Packed.Flags & HasNoImage))
      Pieces.push_back(std::move(Packed));
  }
}

std::vector<PackedCode> unpackOffloadBinaries(StringRef Bytes,
                                              ReadGuard &Guard) {
  std::vector<PackedCode> Unpacked;
  // `ld -r` joins the binaries of its inputs, and may pad between them.
  for (StringRef Rest = Bytes; !Rest.empty() && !Guard.failed();
       Rest = Rest.ltrim('\0'))
    takeOffloadBinary(Rest, Unpacked, Guard);
  if (!Guard.charge(Bytes.size()))
    return {};
  return Unpacked;
}

std::optional<PackedCode> findEnclosingBinary(StringRef File, StringRef Image) {
  constexpr size_t LongestHeader = 1024;
  size_t Start = Image.data() - File.data();
  for (size_t Back = 8; Back <= std::min(Start, LongestHeader); Back += 8) {
    StringRef Candidate = File.substr(Start - Back);
    if (!isOffloadBinary(Candidate))
      continue;
    ReadGuard Attempt(0);
    std::vector<PackedCode> Extracted;
    takeOffloadBinary(Candidate, Extracted, Attempt);
    if (Attempt.failed() || Extracted.empty() ||
        Extracted.front().Bytes.data() != Image.data())
      break;
    Extracted.front().Bytes = Image;
    return Extracted.front();
  }
  return std::nullopt;
}

std::string packOffloadBinary(const PackedCode &Piece) {
  std::map<StringRef, StringRef> Properties = Piece.Properties;
  Properties["triple"] = Piece.Device.Triple;
  if (!Piece.Device.Arch.empty())
    Properties["arch"] = Piece.Device.Arch;

  BinaryEntry Entry = {};
  Entry.ImageKind = Piece.ImageKind;
  Entry.OffloadKind = KindOpenMP;
  Entry.Flags = Piece.Flags;
  Entry.PropertyOffset = sizeof(BinaryHeader) + sizeof(Entry);
  Entry.PropertyCount = Properties.size();

  std::string Table, Strings;
  uint64_t StringsAt =
      Entry.PropertyOffset + Properties.size() * sizeof(BinaryProperty);
  auto Add = [&](StringRef Text) {
    ulittle64_t Offset(StringsAt + Strings.size());
    (Strings += Text) += '\0';
    return Offset;
  };
  for (auto [Key, Text] : Properties)
    Table += bytesOf(BinaryProperty{Add(Key), Add(Text)});
  Strings.resize(alignTo(Strings.size(), 8));
  Entry.ImageOffset = StringsAt + Strings.size();
  Entry.ImageSize = Piece.Bytes.size();

  BinaryHeader Header = {};
  Header.Magic = BinaryMagic;
  Header.Version = 1;
  Header.Size = Entry.ImageOffset + alignTo(Piece.Bytes.size(), 8);
  Header.EntryOffset = sizeof(Header);
  Header.EntrySize = sizeof(Entry);
  std::string Binary =
      (bytesOf(Header) + bytesOf(Entry) + Table + Strings + Piece.Bytes).str();
  Binary.resize(Header.Size);
  return Binary;
}

std::optional<PackedCode> unpackBundle(StringRef Id, StringRef Bytes) {
  auto [Kind, Name] = Id.split('-');
  if (Kind == "host")
    return std::nullopt;
  SmallVector<StringRef, 5> Parts;
  size_t TripleParts = deviceKindOf(Name) == DeviceKind::Cpu ? 4 : 3;
  Name.split(Parts, '-', static_cast<int>(TripleParts));
  StringRef Arch =
      Parts.size() > TripleParts ? Parts.pop_back_val().ltrim('-') : "";
  Target Device = Target::make(join(Parts, "-"), Arch);
  // Clang 14 appends the first -march that it finds, even another target's.
  if (Target Alone = Target::parse(Arch);
      !Device.isGpu() || (Alone.isGpu() && !Alone.meet(Device)))
    Device.Arch.clear();
  return PackedCode{Device, Bytes, Kind == "openmp"};
}

std::string deviceBundleId(const Target &Device) {
  return "openmp-" + Device.Triple + (Device.isGpu() ? '-' + Device.Arch : "");
}

std::string hostBundleId(StringRef Triple) { return ("host-" + Triple).str(); }

BundleFile unpackBundleFile(StringRef Bytes, ReadGuard &Guard) {
  BundleFile File;
  uint64_t Offset = BundleMagic.size() + 8;
  for (uint64_t Count = numberAt<uint64_t>(Bytes, BundleMagic.size());
       Count && !Guard.failed(); --Count) {
    auto Header = Guard.record<BundleHeader>(Bytes, Offset, "a bundle");
    StringRef Machine =
        Guard.slice(Bytes, Header.Offset, Header.Size, "a bundle");
    StringRef Id =
        Guard.slice(Bytes, Offset + sizeof(Header), Header.IdSize, "a bundle");
    Offset += sizeof(Header) + Id.size();
    if (std::optional<PackedCode> Device = unpackBundle(Id, Machine))
      File.Devices.push_back(*Device);
    else
      File.Host = Machine;
  }
  return File;
}

} // namespace ompnames::object
