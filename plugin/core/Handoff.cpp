//===- Handoff.cpp - What the host compile tells the device compiles ------===//

#include "core/Handoff.h"
#include "ompnames/Compat.h"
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

// One list of fields serves for writing and for reading.

template <typename Coder, typename Point> void codePoint(Coder &Io, Point &At) {
  Io.text(At.File);
  Io.number(At.Line);
  Io.number(At.Column);
}

template <typename Coder, typename Trace>
void codeTrace(Coder &Io, Trace &Steps) {
  codePoint(Io, Steps.Site);
  Io.length(Steps.Includes);
  for (auto &Include : Steps.Includes)
    codePoint(Io, Include);
  Io.length(Steps.Macros);
  for (auto &Macro : Steps.Macros) {
    Io.text(Macro.Name);
    codePoint(Io, Macro.At);
  }
}

template <typename Coder, typename Id> void codeVariable(Coder &Io, Id &Named) {
  Io.number(Named.Origin);
  Io.hash(Named.InScope);
}

template <typename Coder, typename Table>
void codeLayouts(Coder &Io, Table &Types) {
  Io.length(Types.Shapes);
  for (auto &Layout : Types.Shapes) {
    Io.number(Layout.Is);
    Io.number(Layout.Size);
    Io.number(Layout.Detail);
    Io.number(Layout.Element);
    Io.text(Layout.Name);
    codePoint(Io, Layout.At);
    Io.length(Layout.Members);
    for (auto &Part : Layout.Members) {
      Io.text(Part.Name);
      Io.number(Part.BitOffset);
      Io.number(Part.BitWidth);
      Io.number(Part.Shape);
      codeVariable(Io, Part.Variable);
      codePoint(Io, Part.At);
      Io.number(Part.Is);
      Io.number(Part.Alignment);
    }
  }
  Io.length(Types.CastTargets);
  for (auto &[Key, Index] : Types.CastTargets) {
    Io.hash(Key);
    Io.number(Index);
  }
  Io.length(Types.VariablesInScope);
  for (auto &Each : Types.VariablesInScope)
    Io.hash(Each);
}

template <typename Coder, typename View>
void codeView(Coder &Io, View &OnHost) {
  Io.number(OnHost.IsKnown);
  Io.text(OnHost.Obstacle);
  for (auto *Hashes : {&OnHost.Decisive, &OnHost.Others, &OnHost.Defined}) {
    Io.length(*Hashes);
    for (auto &Each : *Hashes)
      Io.hash(Each);
  }
  Io.length(OnHost.DeviceNames);
  for (auto &Each : OnHost.DeviceNames)
    Io.text(Each);
}

template <typename Coder, typename Unit> void codeUnit(Coder &Io, Unit &Host) {
  codeView(Io, Host.Seen);
  codeLayouts(Io, Host.Types);
  Io.number(Host.UnitHash);
  Io.length(Host.Statics);
  for (auto &[Symbol, Most] : Host.Statics) {
    Io.text(Symbol);
    Io.number(Most);
  }
  Io.length(Host.Sites);
  for (auto &Place : Host.Sites) {
    Io.number(Place.Kind);
    for (auto &Key : Place.Keys.Function)
      Io.hash(Key);
    for (auto &Key : Place.Keys.Place)
      Io.hash(Key);
    Io.number(Place.Keys.Code);
    Io.number(Place.Keys.Fragment);
    Io.hash(Place.Keys.MacroNames);
    Io.hash(Place.Keys.MacroUses);
    codePoint(Io, Place.Call);
    Io.number(Place.Allowed);
    Io.number(Place.Shape);
    codeTrace(Io, Place.Trace);
    Io.text(Place.Parent);
    Io.text(Place.Name);
    Io.text(Place.Symbol);
    Io.length(Place.Captures);
    for (auto &Captured : Place.Captures) {
      Io.text(Captured.Name);
      Io.number(Captured.ByCopy);
      Io.number(Captured.Which);
      Io.number(Captured.Shape);
      codeVariable(Io, Captured.Variable);
      codePoint(Io, Captured.Use);
    }
  }
  Io.length(Host.Keys);
  for (auto &Key : Host.Keys) {
    Io.number(Key.IsVariable);
    Io.number(Key.Name.High);
    Io.number(Key.Name.Low);
    Io.text(Key.Name.Parent);
    Io.number(Key.Name.Line);
    Io.number(Key.Count);
    Io.number(Key.Flags);
  }
}

} // namespace

std::string encodeHandoff(const Handoff &Host) {
  HandoffWriter Writer;
  Writer.text(Marker);
  Writer.text(Release);
  codeUnit(Writer, Host);
  return Writer.finish();
}

llvm::Expected<std::optional<Handoff>> findHandoff(llvm::StringRef Bytes) {
  size_t Start = Bytes.find(Marker);
  if (Start == llvm::StringRef::npos)
    return std::nullopt;
  auto [Writer, Fields] = Bytes.substr(Start + Marker.size() + 1).split('\0');
  if (Writer != Release)
    return makeError("another release of ompnames wrote it");
  Handoff Host;
  HandoffReader Reader(Fields);
  codeUnit(Reader, Host);
  if (llvm::Error Failure = Reader.finish())
    return Failure;
  return Host;
}

} // namespace ompnames
