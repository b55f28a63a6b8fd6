//===- ListJson.cpp - The JSON that list prints and diff reads ------------===//

#include "cli/ListJson.h"
#include "cli/CommandLine.h"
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
  Json.attribute("column", Point.Column ? json::Value(Point.Column)
                                        : json::Value(nullptr));
}

static void addTrace(json::OStream &Json, const Item &Each) {
  SourceTrace FromName{{"", Each.Line, 0}, {}, {}};
  const SourceTrace &Trace = Each.trace() ? *Each.trace() : FromName;
  Json.attribute("unit",
                 Each.trace() ? jsonText(Each.Origins[0].Unit->Unit) : nullptr);
  if (Each.trace() || Each.Line)
    Json.attributeObject("site", [&] { addPoint(Json, Trace.Site); });
  else
    Json.attribute("site", nullptr);
  Json.attributeArray("includes", [&] {
    for (const SourcePoint &Include : Trace.Includes)
      Json.object([&] { addPoint(Json, Include); });
  });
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

static void addDetails(json::OStream &Json, const Item &Each) {
  KernelDetails FromName;
  FromName.Label = Each.title();
  const KernelDetails &Kernel = Each.details() ? *Each.details() : FromName;
  addPointOrNull(Json, "source", Kernel.Source);
  addPointOrNull(Json, "call", Kernel.Call);
  Json.attribute("function", jsonTextOrNull(Kernel.Function));
  Json.attribute("title", jsonTextOrNull(Kernel.Title));
  Json.attribute("label", jsonTextOrNull(Kernel.Label));
  Json.attribute("identity", jsonTextOrNull(Each.Identity));
  Json.attribute("scheme", Each.Origins.empty()
                               ? json::Value(nullptr)
                               : json::Value(int64_t(
                                     Each.Origins[0].Unit->SchemeVersion)));
  Json.attribute("code_hash",
                 jsonTextOrNull(Each.details()
                                    ? utostr(Each.Origins[0].Unit->ClangMajor) +
                                          "-" + hexDigits(Kernel.Code)
                                    : ""));
}

static void addEntry(json::OStream &Json, const Item &Each) {
  const Entry &Host = *Each.Host;
  Json.attribute("kind", spell(Host.Kind));
  Json.attribute("name", jsonTextOrNull(Host.Name));
  Json.attribute("index", Each.Index ? json::Value(int64_t(*Each.Index))
                                     : json::Value(nullptr));
  Json.attribute("compiler", spell(Each.Owner->Producer));
  Json.attribute("parent", jsonTextOrNull(Each.ReadableParent));
  Json.attribute("parent_symbol", jsonTextOrNull(Each.Parent));
  Json.attribute("host_address",
                 jsonTextOrNull(Host.Address ? hexAddress(Host.Address) : ""));
  Json.attribute("images", json::Array(Each.Images));
  addTrace(Json, Each);
  addDetails(Json, Each);
}

static void addFile(json::OStream &Json, const HostFile &File,
                    const Catalog &Items) {
  Json.attribute("name", jsonText(File.Name));
  Json.attribute("linked", File.IsLinked);
  Json.attributeArray("images", [&] {
    for (const DeviceImage &Image : File.Images)
      Json.object([&] {
        Json.attribute("triple",
                       jsonText(object::Target{Image.Device.Triple, ""}.str()));
        Json.attribute("arch", jsonTextOrNull(Image.Device.Arch));
        Json.attribute("format", formatName(Image.Format));
      });
  });
  Json.attributeArray("entries", [&] {
    for (const Item &Each : Items.itemsOf(File))
      Json.object([&] { addEntry(Json, Each); });
  });
}

void addFiles(json::OStream &Json, ArrayRef<Input> Inputs,
              const Catalog &Items) {
  Json.attributeArray("files", [&] {
    for (const Input &Each : Inputs)
      for (const HostFile &File : Each.offloading())
        Json.object([&] {
          Json.attribute("path", jsonText(Each.Path));
          addFile(Json, File, Items);
        });
  });
}

void warnOfDoubts(ArrayRef<Input> Inputs) {
  for (const Input &Each : Inputs)
    for (const HostFile &File : Each.Files)
      for (const Doubt &Why : File.Doubts)
        reportWarning(File.Name +
                      ": the list may be incomplete: " + Why.Message);
}

} // namespace ompnames
