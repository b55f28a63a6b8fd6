//===- Resources.cpp - What each kernel of a GPU image takes --------------===//

#include "object/format/DeviceImage.h"
#include "object/format/ElfFile.h"
#include "ompnames/ClangNames.h"
#include "llvm/BinaryFormat/MsgPackReader.h"

using namespace llvm;

namespace ompnames::object {

using ByKernel = StringMap<Resources>;

namespace {

/// Reads "amdhsa.kernels", a list of maps. LLVM's document class would abort on
/// a corrupt key.
class AmdMetadata {
public:
  AmdMetadata(StringRef Bytes, ReadGuard &Guard) : Items(Bytes), Guard(Guard) {}

  void readInto(ByKernel &Kernels) {
    forEachField([&](StringRef Key, const msgpack::Object &Value) {
      if (Key != "amdhsa.kernels" || Value.Kind != msgpack::Type::Array)
        return skip(Value);
      for (size_t Left = Value.Length; Left && !Guard.failed(); --Left)
        readKernel(Kernels);
    });
  }

private:
  msgpack::Object next() {
    msgpack::Object Item;
    if (Guard.take(Items.read(Item)))
      return Item;
    Guard.corrupt("its metadata ends early");
    Item.Kind = msgpack::Type::Nil;
    return Item;
  }

  static uint64_t itemsIn(const msgpack::Object &Item) {
    return Item.Kind == msgpack::Type::Map     ? 2 * Item.Length
           : Item.Kind == msgpack::Type::Array ? Item.Length
                                               : 0;
  }
  static StringRef textOf(const msgpack::Object &Item) {
    return Item.Kind == msgpack::Type::String ? Item.Raw : "";
  }

  void skip(const msgpack::Object &Item) {
    for (uint64_t Left = itemsIn(Item); Left && !Guard.failed(); --Left)
      Left += itemsIn(next());
  }

  void
  forEachField(function_ref<void(StringRef, const msgpack::Object &)> Visit) {
    for (uint64_t Left = itemsIn(next()) / 2; Left && !Guard.failed(); --Left) {
      StringRef Key = textOf(next());
      Visit(Key, next());
    }
  }

  void readKernel(ByKernel &Kernels) {
    constexpr std::pair<StringLiteral, Resources::Figure> Keys[] = {
        {".vgpr_count", Resources::Registers},
        {".sgpr_count", Resources::ScalarRegisters},
        {".agpr_count", Resources::Accumulators},
        {".vgpr_spill_count", Resources::Spills},
        {".sgpr_spill_count", Resources::ScalarSpills},
        {".private_segment_fixed_size", Resources::Stack},
        {".group_segment_fixed_size", Resources::Shared}};
    Resources Used;
    StringRef Name;
    forEachField([&](StringRef Key, const msgpack::Object &Value) {
      if (Key == ".name")
        Name = textOf(Value);
      if (Key == ".uses_dynamic_stack" && Value.Kind == msgpack::Type::Boolean)
        Used.HasDynamicStack = Value.Bool;
      for (auto [Spelling, Figure] : Keys)
        if (Key == Spelling && Value.Kind == msgpack::Type::UInt)
          Used.Figures[Figure] = Value.UInt;
      skip(Value);
    });
    Kernels[Name] = Used;
  }

  msgpack::Reader Items;
  ReadGuard &Guard;
};

} // namespace

static void readAmdNotes(StringRef Notes, ByKernel &Kernels, ReadGuard &Guard) {
  while (!Notes.empty() && !Guard.failed()) {
    auto Header =
        Guard.record<std::array<support::ulittle32_t, 3>>(Notes, 0, "a note");
    auto [NameSize, Size, Type] = Header;
    uint64_t Start = sizeof(Header) + alignTo(NameSize, 4);
    if (Type == ELF::NT_AMDGPU_METADATA)
      AmdMetadata(Guard.slice(Notes, Start, Size, "a note"), Guard)
          .readInto(Kernels);
    Notes = Notes.substr(Start + alignTo(Size, 4));
  }
}

/// A record of .nv.info is {format, attribute, 16 bits}. In format 4 those give
/// the size of what follows, which here is a symbol's index and a number.
static void readCubin(const ElfFile &Cubin, ArrayRef<Symbol> Symbols,
                      ByKernel &Kernels, ReadGuard &Guard) {
  enum : uint8_t { Sized = 4, StackSize = 0x12, RegisterCount = 0x2f };
  const ElfFile::Section *Info = Cubin.findSection(".nv.info");
  for (StringRef Rest = Info ? Info->Contents : ""; Rest.size() >= 4;) {
    size_t Size = Rest[0] == Sized ? numberAt<uint16_t>(Rest, 2) : 0;
    auto Index = numberAt<uint32_t>(Rest, 4),
         Value = numberAt<uint32_t>(Rest, 8);
    if (Size == 8 && Index < Symbols.size() &&
        Guard.charge(Symbols[Index].Name.size())) {
      Resources &Used = Kernels[Symbols[Index].Name];
      if (Rest[1] == RegisterCount)
        Used.Figures[Resources::Registers] = Value;
      if (Rest[1] == StackSize)
        Used.HasDynamicStack = Value == UINT32_MAX;
      if (Rest[1] == StackSize && Value != UINT32_MAX)
        Used.Figures[Resources::Stack] = Value;
      Used.Figures[Resources::Shared] = 0;
    }
    Rest = Rest.substr(4 + Size);
  }
  for (const ElfFile::Section &Memory : Cubin.sections())
    if (StringRef Name = Memory.Name; Name.consume_front(".nv.shared."))
      Kernels[Name].Figures[Resources::Shared] = Memory.Header->sh_size;
}

/// The optimiser marks a generic kernel that it has made SPMD with both bits.
static void readModes(const ElfFile &Image, ArrayRef<Symbol> Symbols,
                      ByKernel &Kernels) {
  constexpr StringLiteral Modes[] = {"", "generic", "spmd", "generic-spmd"};
  // Where a kernel has both, the runtime reads the second.
  for (auto [Suffix, Offset] : {std::pair(ExecutionModeSuffix, 0),
                                std::pair(KernelEnvironmentSuffix, 2)})
    for (const Symbol &Global : Symbols)
      if (StringRef Name = Global.Name; Name.consume_back(Suffix))
        Kernels[Name].Mode =
            Modes[numberAt<uint8_t>(Image.bytesAt(Global), Offset) & 3];
}

ByKernel readResources(const DeviceImage &Image) {
  ByKernel Kernels;
  if (Image.Format != ImageFormat::Elf)
    return Kernels;
  ReadGuard Guard(Image.Bytes.size());
  ElfFile Elf(Image.Bytes, Guard);
  std::vector<Symbol> Symbols = Elf.readSymbols(Guard);
  if (Elf.machine() == ELF::EM_CUDA)
    readCubin(Elf, Symbols, Kernels, Guard);
  for (const ElfFile::Section &Notes : Elf.sections())
    if (Elf.machine() == ELF::EM_AMDGPU &&
        Notes.Header->sh_type == ELF::SHT_NOTE &&
        Guard.charge(Notes.Contents.size()))
      readAmdNotes(Notes.Contents, Kernels, Guard);
  readModes(Elf, Symbols, Kernels);
  return Guard.failed() ? ByKernel() : Kernels;
}

} // namespace ompnames::object
