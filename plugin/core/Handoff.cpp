//===- Handoff.cpp - What the host compile tells the device compiles ------===//

#include "core/Handoff.h"
#include "ompnames/Error.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

namespace ompnames {
namespace {

/// The bytes at its ends keep it apart from any name or path.
constexpr llvm::StringLiteral Marker = "\xff\x01ompnames handoff\x01\xfe";
/// Guards against a host file kept from another release by -save-temps.
constexpr llvm::StringLiteral Release = OMPNAMES_VERSION ", layout 4";

class HandoffWriter {
public:
  template <typename Number> void number(const Number &Value) {
    std::array<uint8_t, 10> Digits;
    unsigned Size =
        llvm::encodeULEB128(static_cast<uint64_t>(Value), Digits.data());
    Bytes.append(Digits.data(), Digits.data() + Size);
  }
  void hash(uint64_t Value) {
    Bytes.resize_for_overwrite(Bytes.size() + sizeof(Value));
    llvm::support::endian::write64le(Bytes.end() - sizeof(Value), Value);
  }
  void text(llvm::StringRef Text) {
    Bytes.append(Text.begin(), Text.end());
    Bytes.push_back('\0');
  }
  template <typename List> void length(const List &Items) {
    number(Items.size());
  }
  std::string finish() const { return {Bytes.begin(), Bytes.end()}; }

private:
  llvm::SmallVector<char, 0> Bytes;
};

class HandoffReader {
public:
  explicit HandoffReader(llvm::StringRef Bytes) : Data(extractorOf(Bytes)) {}

  template <typename Number> void number(Number &Value) {
    Value = static_cast<Number>(Data.getULEB128(Position));
  }
  void hash(uint64_t &Value) { Value = Data.getU64(Position); }
  void text(std::string &Text) { Text = Data.getCStrRef(Position).str(); }
  template <typename List> void length(List &Items) {
    uint64_t Count = Data.getULEB128(Position);
    // An item takes a byte at least, so a count past the end is an error.
    if (Count > Data.size() - Position.tell())
      Data.skip(Position, Count);
    Items.resize(Position ? Count : 0);
  }
  llvm::Error finish() { return Position.takeError(); }

private:
  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor Position{0};
};

/// Marks a uint64_t that is mostly short. Any other is a hash, of a fixed size.
struct Short {
  uint64_t &Value;
};

/// One list of fields serves for writing and for reading.
template <typename Coder> class Fields : public Coder {
public:
  using Coder::Coder;

  void code(Handoff &Host) {
    each(Host.Seen, Host.Types, Short{Host.UnitHash}, Host.Statics, Host.Sites,
         Host.Keys);
  }

private:
  template <typename... Any> void each(Any &&...Parts) { (code(Parts), ...); }

  void code(HostView &Seen) {
    each(Seen.IsKnown, Seen.Obstacle, Seen.Decisive, Seen.Others, Seen.Defined,
         Seen.DeviceNames);
  }
  void code(Layouts &Types) {
    each(Types.Shapes, Types.CastTargets, Types.VariablesInScope);
  }
  void code(Shape &Layout) {
    each(Layout.Is, Short{Layout.Size}, Layout.Detail, Layout.Element,
         Layout.Name, Layout.At, Layout.Members);
  }
  void code(Member &Part) {
    each(Part.Name, Short{Part.BitOffset}, Part.BitWidth, Part.Shape,
         Part.Variable, Part.At, Part.Is, Short{Part.Alignment});
  }
  void code(Site &Place) {
    each(Place.Kind, Place.Keys, Place.Call, Place.Allowed, Place.Shape,
         Place.Trace, Place.Parent, Place.Name, Place.Symbol, Place.Captures);
  }
  void code(MatchKeys &Keys) {
    each(Keys.Function, Keys.Place, Short{Keys.Code}, Short{Keys.Fragment},
         Keys.MacroNames, Keys.MacroUses);
  }
  void code(Capture &Captured) {
    each(Captured.Name, Captured.ByCopy, Short{Captured.Which}, Captured.Shape,
         Captured.Variable, Captured.Use);
  }
  void code(OffloadKey &Key) {
    each(Key.IsVariable, Key.Name.High, Key.Name.Low, Key.Name.Parent,
         Key.Name.Line, Key.Count, Key.Flags);
  }
  void code(SourceTrace &Way) { each(Way.Site, Way.Includes, Way.Macros); }
  void code(MacroExpansion &Macro) { each(Macro.Name, Macro.At); }
  void code(SourcePoint &At) { each(At.File, At.Line, At.Column); }
  void code(VariableId &Named) { each(Short{Named.Origin}, Named.InScope); }

  void code(std::string &Text) { Coder::text(Text); }
  void code(uint64_t &Hash) { Coder::hash(Hash); }
  void code(Short &Number) { Coder::number(Number.Value); }
  template <typename Number> void code(Number &Value) { Coder::number(Value); }
  template <typename Item> void code(std::vector<Item> &Items) {
    Coder::length(Items);
    for (Item &Each : Items)
      code(Each);
  }
  template <size_t Size> void code(std::array<uint64_t, Size> &Hashes) {
    for (uint64_t &Each : Hashes)
      code(Each);
  }
  template <typename Key, typename Item> void code(std::pair<Key, Item> &Both) {
    each(Both.first, Both.second);
  }
};

} // namespace

std::string encodeHandoff(const Handoff &Host) {
  Fields<HandoffWriter> Writer;
  Writer.text(Marker);
  Writer.text(Release);
  Writer.code(const_cast<Handoff &>(Host));
  return Writer.finish();
}

llvm::Expected<std::optional<Handoff>> findHandoff(llvm::StringRef Bytes) {
  size_t Start = Bytes.find(Marker);
  if (Start == llvm::StringRef::npos)
    return std::nullopt;
  auto [Writer, Rest] = Bytes.substr(Start + Marker.size() + 1).split('\0');
  if (Writer != Release)
    return makeError("another release of ompnames wrote it");
  Handoff Host;
  Fields<HandoffReader> Reader(Rest);
  Reader.code(Host);
  if (llvm::Error Failure = Reader.finish())
    return Failure;
  return Host;
}

} // namespace ompnames
