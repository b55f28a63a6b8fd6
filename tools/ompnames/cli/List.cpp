//===- List.cpp - ompnames list: the kernels and variables of a binary ----===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/Catalog.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"
#include <array>

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

static StringRef formatName(ImageFormat Format) {
  constexpr StringLiteral Names[] = {"elf", "bitcode", "ptx", "unknown"};
  return Names[static_cast<unsigned>(Format)];
}

using Row = std::array<std::string, 6>;

static Row rowOf(const Item &Each) {
  SmallVector<std::string> Images;
  for (unsigned Index : Each.Images)
    Images.push_back(utostr(Index));
  Row Cells = {Each.Index ? utostr(*Each.Index) : "",
               spell(Each.Host->Kind).str(),
               join(Images, ","),
               Each.site(),
               Each.ReadableParent,
               Each.Host->Name.str()};
  for (std::string &Cell : Cells)
    Cell = Cell.empty() ? "-" : printable(Cell);
  return Cells;
}

static size_t widthOf(StringRef Cell) {
  int Width = sys::unicode::columnWidthUTF8(Cell);
  return Width < 0 ? Cell.size() : Width;
}

static void printTable(ArrayRef<Item> Items) {
  std::vector<Row> Rows = {
      {"INDEX", "KIND", "IMAGES", "SITE", "PARENT", "NAME"}};
  for (const Item &Each : Items)
    Rows.push_back(rowOf(Each));

  // One long template name must not push every other row off the screen.
  constexpr size_t MaxAligned = 48;
  std::array<size_t, std::tuple_size_v<Row>> Widths = {};
  for (const Row &Cells : Rows)
    for (size_t Column = 0; Column != Cells.size(); ++Column)
      if (size_t Width = widthOf(Cells[Column]); Width <= MaxAligned)
        Widths[Column] = std::max(Widths[Column], Width);

  for (const Row &Cells : Rows) {
    for (size_t Column = 0; Column + 1 != Cells.size(); ++Column) {
      size_t Width = std::min(widthOf(Cells[Column]), Widths[Column]);
      outs().indent(2) << Cells[Column];
      outs().indent(Widths[Column] - Width);
    }
    outs().indent(2) << Cells.back() << '\n';
  }
}

static void printHeading(StringRef Name) {
  WithColor(outs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(Name) << ':';
}

static void printText(const Input &Listed, const Catalog &Items) {
  if (Listed.offloading().empty()) {
    printHeading(Listed.Path);
    outs() << (any_of(Listed.Files, std::mem_fn(&HostFile::IsLinkerScript))
                   ? " a linker script\n"
                   : " no offloading\n");
  }
  for (const HostFile &File : Listed.offloading()) {
    printHeading(File.Name);
    outs() << '\n';
    for (const Table &Owner : File.Tables)
      for (unsigned Index : Owner.Images) {
        const DeviceImage &Image = File.Images[Index];
        outs() << "  image " << Index << ": " << printable(Image.target())
               << ", " << formatName(Image.Format)
               << (File.IsLinked && !Owner.IsRegistered && File.Doubts.empty()
                       ? ", not registered\n"
                       : "\n");
      }
    if (Items.itemsOf(File).empty())
      outs() << "  no entries\n";
    else
      printTable(Items.itemsOf(File));
  }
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

static void addFiles(json::OStream &Json, ArrayRef<Input> Inputs,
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

int runList(Arguments Args) {
  cl::OptionCategory Category("list options");
  cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                              cl::desc("FILE..."), cl::cat(Category));
  cl::opt<bool> AsJson("json", cl::desc("Print JSON"), cl::cat(Category));
  if (!parseArguments(
          Args, Category,
          "Lists the kernels and variables of objects, archives, shared\n"
          "libraries and executables, and the device images that hold them.\n",
          "  ompnames list app libsolver.a\n"
          "  ompnames list --json app | jq -r '.files[].entries[].name'\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs = readInputs(Paths);
  if (!Inputs)
    return reportError(Inputs.takeError());
  for (const Input &Each : *Inputs)
    for (const HostFile &File : Each.Files)
      for (const Doubt &Why : File.Doubts)
        reportWarning(File.Name +
                      ": the list may be incomplete: " + Why.Message);

  Catalog Items(filesOf(*Inputs));
  Items.demangleParents();
  if (AsJson)
    printJson([&](json::OStream &Json) { addFiles(Json, *Inputs, Items); });
  else
    for (const Input &Each : *Inputs)
      printText(Each, Items);
  return finishOutput(Success);
}

} // namespace ompnames
