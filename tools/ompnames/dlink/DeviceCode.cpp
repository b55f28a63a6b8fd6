//===- DeviceCode.cpp - Device code inside a host object ------------------===//

#include "dlink/DeviceCode.h"
#include "CommandLine.h"
#include "dlink/Compat.h"
#include "read/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include <cstring>

using namespace llvm;
using namespace llvm::support;

namespace ompnames::dlink {

namespace {

constexpr StringLiteral BinarySection = ".llvm.offloading";
/// SHT_LLVM_OFFLOADING, which LLVM 14 has no name for.
constexpr unsigned BinarySectionType = 0x6fff4c0b;
constexpr uint32_t BinaryMagic = 0xad10ff10;
constexpr uint16_t OpenMPKind = 1;

// Version 1 of the layout in llvm/Object/OffloadBinary.h, which LLVM 14 lacks.
// Offsets count from the header.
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
constexpr uint64_t MaxProperties = 64;

template <class T> const T *recordAt(StringRef Bytes, uint64_t Offset) {
  StringRef Rest = Bytes.substr(Offset);
  return Rest.size() < sizeof(T) ? nullptr
                                 : reinterpret_cast<const T *>(Rest.data());
}

template <class T> void store(std::string &Bytes, size_t At, const T &Record) {
  std::memcpy(&Bytes[At], &Record, sizeof(T));
}

Error notOpenMP() {
  return makeError("holds CUDA, HIP or SYCL device code that is yet to be "
                   "linked; dlink links OpenMP device code alone");
}

/// \p Id is like openmp-nvptx64-nvidia-cuda-sm_80. Clang 14 appends the first
/// -march that it finds, even another target's, so a CPU's is not believed.
Expected<Target> parseBundleId(StringRef Id) {
  if (!Id.consume_front("openmp-"))
    return notOpenMP();
  bool IsGpu = Target::make(Id, "").isGpu();
  SmallVector<StringRef, 5> Parts;
  size_t TripleParts = IsGpu ? 3 : 4;
  Id.split(Parts, '-', static_cast<int>(TripleParts));
  StringRef Arch = Parts.size() > TripleParts ? Parts.pop_back_val() : "";
  return Target::make(join(Parts, "-"), IsGpu ? Arch.ltrim('-') : "");
}

std::string writeOffloadBinary(const DeviceCode &Code, const Target &Image) {
  std::map<StringRef, StringRef> Properties = Code.Properties;
  Properties["triple"] = Image.Triple;
  if (!Image.Arch.empty())
    Properties["arch"] = Image.Arch;

  size_t Next = sizeof(BinaryHeader) + sizeof(BinaryEntry);
  BinaryEntry Entry = {};
  Entry.ImageKind = Code.ImageKind;
  Entry.OffloadKind = OpenMPKind;
  Entry.Flags = Code.Flags;
  Entry.PropertyOffset = Next;
  Entry.PropertyCount = Properties.size();

  std::string Binary(Next + Properties.size() * sizeof(BinaryProperty), '\0');
  for (auto [Key, Value] : Properties) {
    BinaryProperty Property = {};
    Property.KeyOffset = Binary.size();
    (Binary += Key) += '\0';
    Property.ValueOffset = Binary.size();
    (Binary += Value) += '\0';
    store(Binary, Next, Property);
    Next += sizeof(Property);
  }
  Binary.resize(alignTo(Binary.size(), 8));
  Entry.ImageOffset = Binary.size();
  Entry.ImageSize = Code.Bytes.size();
  Binary += Code.Bytes;
  Binary.resize(alignTo(Binary.size(), 8));

  BinaryHeader Header = {};
  Header.Magic = BinaryMagic;
  Header.Version = 1;
  Header.Size = Binary.size();
  Header.EntryOffset = sizeof(Header);
  Header.EntrySize = sizeof(Entry);
  store(Binary, 0, Header);
  store(Binary, sizeof(Header), Entry);
  return Binary;
}

} // namespace

bool holdsDeviceCode(const ElfObject::Section &Section) {
  // An allocated section is a linked image, as `clang -r` leaves it.
  return !(Section.Header.sh_flags & ELF::SHF_ALLOC) &&
         (hasPrefix(Section.Name, BundleMagic) ||
          hasPrefix(Section.Name, BinarySection));
}

Expected<DeviceCode> takeOffloadBinary(StringRef &Bytes) {
  auto Damaged = [] { return makeError("its device code is damaged"); };
  const auto *Header = recordAt<BinaryHeader>(Bytes, 0);
  if (!Header || Header->Magic != BinaryMagic || Header->Size > Bytes.size())
    return Damaged();
  if (Header->Version != 1)
    return makeError("its device code is in version " +
                     Twine(uint32_t(Header->Version)) +
                     " of Clang's format, which this ompnames can't read");
  StringRef Binary = Bytes.take_front(Header->Size);
  const auto *Entry = recordAt<BinaryEntry>(Binary, Header->EntryOffset);
  if (!Entry || Entry->PropertyCount > MaxProperties)
    return Damaged();
  if (Entry->OffloadKind != OpenMPKind)
    return notOpenMP();

  DeviceCode Code;
  Code.ImageKind = Entry->ImageKind;
  Code.Flags = Entry->Flags;
  Code.Bytes = Binary.substr(Entry->ImageOffset, Entry->ImageSize);
  if (Code.Bytes.size() != Entry->ImageSize)
    return Damaged();
  auto StringAt = [&](uint64_t At) {
    return Binary.substr(At).split('\0').first;
  };
  for (uint64_t Index = 0; Index != Entry->PropertyCount; ++Index) {
    const auto *Property = recordAt<BinaryProperty>(
        Binary.substr(Entry->PropertyOffset), Index * sizeof(BinaryProperty));
    if (!Property)
      return Damaged();
    Code.Properties[StringAt(Property->KeyOffset)] =
        StringAt(Property->ValueOffset);
  }
  Code.Device =
      Target::make(Code.Properties["triple"], Code.Properties["arch"]);
  if (Code.Device.Triple.empty())
    return Damaged();
  // `ld -r` joins the binaries of its inputs, and may pad between them.
  Bytes = Bytes.drop_front(Binary.size()).ltrim('\0');
  return Code;
}

Expected<std::vector<DeviceCode>> readDeviceCode(const ElfObject &Host) {
  std::vector<DeviceCode> Found;
  for (const ElfObject::Section &Section : Host.sections()) {
    if (!holdsDeviceCode(Section))
      continue;
    StringRef Id = Section.Name;
    if (Id == BinarySection) {
      for (StringRef Rest = Section.Contents; !Rest.empty();)
        if (Error Failure =
                takeOffloadBinary(Rest).moveInto(Found.emplace_back()))
          return Failure;
    } else if (!Id.consume_front(BundleMagic)) {
      return makeError("was compiled with Clang 14's experimental "
                       "-fopenmp-new-driver; compile it without");
    } else if (!hasPrefix(Id, "host-")) {
      DeviceCode &Code = Found.emplace_back();
      Code.Bytes = Section.Contents;
      if (Error Failure = parseBundleId(Id).moveInto(Code.Device))
        return Failure;
    }
  }
  return Found;
}

std::string packForDeviceLink(const ElfObject &Host, const DeviceCode &Code,
                              const Target &Image, StringRef HostTriple,
                              unsigned ClangMajor) {
  ElfObject Packed = Host.emptyCopy();
  if (ClangMajor >= 15) {
    std::string Binary = writeOffloadBinary(Code, Image);
    Packed.addSection(BinarySection, BinarySectionType, ELF::SHF_EXCLUDE,
                      Binary);
    return Packed.write();
  }
  std::string Id = "openmp-" + Image.Triple;
  if (Image.isGpu())
    Id += '-' + Image.Arch;
  Packed.addSection((BundleMagic + Id).str(), ELF::SHT_PROGBITS,
                    ELF::SHF_EXCLUDE, Code.Bytes);
  // One zero byte says that the host's part is the object itself.
  Packed.addSection((BundleMagic + "host-" + HostTriple).str(),
                    ELF::SHT_PROGBITS, ELF::SHF_EXCLUDE, StringRef("", 1));
  return Packed.write();
}

} // namespace ompnames::dlink
