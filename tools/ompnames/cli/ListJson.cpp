//===- ListJson.cpp - The JSON that list prints and diff reads ------------===//

#include "cli/InputOutput.h"
#include "object/KernelResources.h"
#include "ompnames/Hash.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

StringRef formatName(ImageFormat Format) {
  constexpr StringLiteral Names[] = {"elf", "bitcode", "ptx", "unknown"};
  return Names[static_cast<unsigned>(Format)];
}

static void addPoint(json::OStream &Json, const SourcePoint &Point) {
  Json.attribute("file", jsonTextOrNull(Point.File));
  Json.attribute("line", Point.Line);
  Json.attribute("column", Point.Column ? json::Value(Point.Column) : nullptr);
}

static void addTrace(json::OStream &Json, const Item &Listed) {
  SourceTrace FromName{{"", Listed.Line, 0}, {}, {}};
  const SourceTrace &Trace = Listed.trace() ? *Listed.trace() : FromName;
  Json.attribute("unit", Listed.trace() ? jsonText(Listed.Origins[0].Unit->Unit)
                                        : nullptr);
  if (Listed.trace() || Listed.Line)
    Json.attributeObject("site", [&] { addPoint(Json, Trace.Site); });
  else
    Json.attribute("site", nullptr);
  addObjects(Json, "includes", Trace.Includes, addPoint);
  Json.attributeArray("macros", [&] {
    for (const MacroExpansion &Macro : Trace.Macros)
      Json.object([&] {
        Json.attribute("name", jsonText(Macro.Name));
        addPoint(Json, Macro.At);
      });
  });
}

static void addPointOrNull(json::OStream &Json, StringRef Key,
                           const SourcePoint &Point) {
  if (Point.Line)
    Json.attributeObject(Key, [&] { addPoint(Json, Point); });
  else
    Json.attribute(Key, nullptr);
}

static void addDetails(json::OStream &Json, const Item &Listed) {
  const Manifest *Unit = Listed.trace() ? Listed.Origins[0].Unit : nullptr;
  KernelDetails FromName;
  FromName.Label = Listed.title();
  const KernelDetails &Kernel = Listed.details() ? *Listed.details() : FromName;
  addPointOrNull(Json, "source", Kernel.Source);
  addPointOrNull(Json, "call", Kernel.Call);
  Json.attributeArray("calls", [&] {
    for (const KernelCall &Call : Listed.calls())
      Json.object([&] {
        addPoint(Json, Call.At);
        Json.attribute("title", jsonTextOrNull(Call.Title));
      });
  });
  if (Listed.details() && !Unit->SourceFile.empty())
    Json.attributeArray("captures", [&] {
      for (StringRef Name : Kernel.Captures)
        Json.value(jsonText(Name));
    });
  else
    Json.attribute("captures", nullptr);
  Json.attribute("function", jsonTextOrNull(Kernel.Function));
  Json.attribute("title",
                 jsonTextOrNull(Listed.title().empty() ? "" : Kernel.Title));
  Json.attribute("label", jsonTextOrNull(Kernel.Label));
  Json.attribute("identity", jsonTextOrNull(Listed.Identity));
  Json.attribute("scheme", Unit ? json::Value(Unit->SchemeVersion) : nullptr);
  auto AddHash = [&](StringRef Key, uint64_t Hash) {
    Json.attribute(Key, jsonTextOrNull(Hash ? utostr(Unit->ClangMajor) + "-" +
                                                  hexDigits(Hash)
                                            : ""));
  };
  AddHash("code_hash", Kernel.Code);
  AddHash("movable_code_hash", Kernel.MovableCode);
}

static void addResources(json::OStream &Json, const ImageResources &In) {
  auto OrNull = [](auto Known) {
    return Known ? json::Value(*Known) : nullptr;
  };
  Json.attribute("image", In.Image);
  Json.attribute("target", jsonText(In.Holder->Images[In.Image].target()));
  for (auto [Key, Figure] : zip(Resources::Keys, In.Used.Figures))
    Json.attribute(Key, OrNull(Figure));
  Json.attribute("dynamic_stack", OrNull(In.Used.HasDynamicStack));
  Json.attribute("execution_mode", jsonTextOrNull(In.Used.Mode));
}

static void addEntry(json::OStream &Json, const Item &Listed) {
  const Entry &Host = *Listed.Host;
  Json.attribute("kind", spell(Host.Kind));
  Json.attribute("name", jsonTextOrNull(Host.Name));
  Json.attribute("index",
                 Listed.Index ? json::Value(int64_t(*Listed.Index)) : nullptr);
  Json.attribute("compiler", spell(Listed.Owner->Producer));
  Json.attribute("parent", jsonTextOrNull(Listed.ReadableParent));
  Json.attribute("parent_symbol", jsonTextOrNull(Listed.Parent));
  Json.attribute("host_address",
                 jsonTextOrNull(Host.Address ? hexAddress(Host.Address) : ""));
  Json.attribute("images", json::Array(Listed.Images));
  addTrace(Json, Listed);
  addDetails(Json, Listed);
}

static void addImage(json::OStream &Json, const DeviceImage &Image) {
  Json.attribute("triple",
                 jsonText(object::Target{Image.Device.Triple, ""}.str()));
  Json.attribute("arch", jsonTextOrNull(Image.Device.Arch));
  Json.attribute("format", formatName(Image.Format));
}

static void addFile(json::OStream &Json, const HostFile &File,
                    const Catalog &Items, KernelResources &Uses) {
  Json.attribute("name", jsonText(File.Name));
  Json.attribute("linked", File.IsLinked);
  addObjects(Json, "images", File.Images, addImage);
  Json.attributeArray("entries", [&] {
    for (const Item &Listed : Items.itemsOf(File))
      Json.object([&] {
        addEntry(Json, Listed);
        addObjects(Json, "resources", Uses.of(Listed), addResources);
      });
  });
}

void addFiles(json::OStream &Json, ArrayRef<Input> Inputs,
              const Catalog &Items) {
  KernelResources Uses(filesOf(Inputs));
  Json.attributeArray("files", [&] {
    for (const Input &Read : Inputs)
      for (const HostFile &File : Read.offloading())
        Json.object([&] {
          Json.attribute("path", jsonText(Read.Path));
          addFile(Json, File, Items, Uses);
        });
  });
}

} // namespace ompnames
