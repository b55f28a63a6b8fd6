//===- List.cpp - ompnames list: the kernels and variables of a binary ----===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "object/KernelResources.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

using Row = SmallVector<std::string, 8>;
using ColumnWidths = SmallVector<size_t, 8>;
static constexpr size_t ColumnGap = 2;

static Row rowOf(const Item &Listed, const Row &Rest) {
  SmallVector<std::string> Images;
  for (unsigned Index : Listed.Images)
    Images.push_back(utostr(Index));
  Row Cells = {Listed.Index ? utostr(*Listed.Index) : "",
               spell(Listed.Host->Kind).str(), join(Images, ",")};
  append_range(Cells, Rest);
  for (std::string &Cell : Cells)
    Cell = Cell.empty() ? "-" : printable(Cell);
  return Cells;
}

static std::vector<Row> fullRows(ArrayRef<Item> Items) {
  std::vector<Row> Rows = {
      {"INDEX", "KIND", "IMAGES", "SITE", "SOURCE", "TITLE", "PARENT", "NAME"}};
  for (const Item &Listed : Items)
    Rows.push_back(rowOf(
        Listed,
        {Listed.site(), Listed.source() ? spell(*Listed.source()) : "",
         Listed.title(), Listed.ReadableParent, Listed.Host->Name.str()}));
  if (none_of(Items, std::mem_fn(&Item::source)))
    for (Row &Cells : Rows)
      Cells.erase(&Cells[4], &Cells[6]);
  return Rows;
}

static ColumnWidths widthsOf(ArrayRef<Row> Rows, size_t Ignored = SIZE_MAX) {
  ColumnWidths Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (size_t Column = 0; Column != Cells.size(); ++Column)
      if (size_t Width = widthOf(Cells[Column]); Width < Ignored)
        Widths[Column] = std::max(Widths[Column], Width);
  return Widths;
}

static size_t totalOf(const ColumnWidths &Widths) {
  return std::accumulate(Widths.begin(), Widths.end(),
                         ColumnGap * Widths.size());
}

static std::string lineOf(const Item &Listed) {
  const SourcePoint *At = Listed.authorsLine();
  return At ? spell({At->File, At->Line}) : Listed.site();
}

/// The author's own line and function, and enough of the name for `explain`.
static std::vector<Row> narrowRows(ArrayRef<Item> Items, size_t Width) {
  enum { Source = 3, Headline, Name };
  std::vector<Row> Rows = {
      {"INDEX", "KIND", "IMAGES", "SOURCE", "WHAT", "NAME"}};
  for (const Item &Listed : Items) {
    StringRef Symbol = Listed.Host->Name;
    Symbol.consume_front(KernelPrefix);
    Rows.push_back(
        rowOf(Listed, {lineOf(Listed), Listed.headline(), Symbol.str()}));
  }
  constexpr size_t Least = sizeof("12345678...") - 1;
  ColumnWidths Widths = widthsOf(Rows);
  while (totalOf(Widths) > Width) {
    size_t &Widest = Widths[Widths[Name] > Least                ? Name
                            : Widths[Source] > Widths[Headline] ? Source
                                                                : Headline];
    if (Widest <= Least)
      break;
    --Widest;
  }
  for (Row &Cells : Rows) {
    Cells[Source] = keepEnd(Cells[Source], Widths[Source]);
    Cells[Headline] = keepStart(Cells[Headline], Widths[Headline]);
    Cells[Name] = keepStart(Cells[Name], Widths[Name]);
  }
  return Rows;
}

static void printRows(ArrayRef<Row> Rows, std::optional<size_t> Limit) {
  // One long template name must not push every other row off the screen.
  constexpr size_t MaxAligned = 48;
  ColumnWidths Widths = widthsOf(Rows, Limit ? SIZE_MAX : MaxAligned + 1);
  for (const Row &Cells : Rows) {
    std::string Line;
    for (auto [Cell, Width] : zip(Cells, Widths)) {
      Line.append(ColumnGap, ' ').append(Cell);
      if (&Cell != &Cells.back())
        Line.append(Width - std::min(widthOf(Cell), Width), ' ');
    }
    outs() << (Limit ? keepStart(Line, *Limit) : Line) << '\n';
  }
}

static void printResources(ArrayRef<Item> Items, KernelResources &Uses) {
  std::vector<Row> Rows = {{"INDEX", "IMAGE", "REGISTERS", "SCALAR", "SPILLS",
                            "STACK", "SHARED", "MODE", "SOURCE", "WHAT"}};
  for (const Item &Kernel : Items)
    for (const ImageResources &In : Uses.of(Kernel)) {
      auto Cell = [&](Resources::Figure Which) {
        return In.Used.Figures[Which] ? utostr(*In.Used.Figures[Which]) : "-";
      };
      std::string Spills = Cell(Resources::Spills);
      if (In.Used.Figures[Resources::ScalarSpills].value_or(0))
        Spills += "+" + Cell(Resources::ScalarSpills) + "s";
      std::string Stack = Cell(Resources::Stack);
      if (In.Used.HasDynamicStack == true && In.Used.Figures[Resources::Stack])
        Stack += "+";
      Rows.push_back({utostr(Kernel.Index.value_or(0)),
                      printable(In.Holder->Images[In.Image].Device.Arch),
                      Cell(Resources::Registers),
                      Cell(Resources::ScalarRegisters), Spills, Stack,
                      Cell(Resources::Shared),
                      In.Used.Mode.empty() ? "-" : In.Used.Mode,
                      printable(lineOf(Kernel)), printable(Kernel.headline())});
    }
  if (Rows.size() == 1)
    outs() << "  no kernel in a linked GPU image\n";
  else
    printRows(Rows, std::nullopt);
}

/// Returns whether it left something out.
static bool printTable(ArrayRef<Item> Items, std::optional<size_t> Limit) {
  std::vector<Row> Rows = fullRows(Items);
  bool Shortens = Limit && totalOf(widthsOf(Rows)) > *Limit;
  if (Shortens)
    Rows = narrowRows(Items, *Limit);
  printRows(Rows, Limit);
  return Shortens;
}

/// Returns whether it left something out.
static bool printText(const Input &Listed, const Catalog &Items,
                      std::optional<size_t> Width, KernelResources *Uses) {
  bool Shortened = false;
  if (Listed.offloading().empty()) {
    printBold(printable(Listed.Path) + ":");
    outs() << (any_of(Listed.Files, std::mem_fn(&HostFile::IsLinkerScript))
                   ? " a linker script\n"
               : any_of(Listed.Files, std::mem_fn(&HostFile::hasAnyForeignCode))
                   ? " only CUDA, HIP or SYCL code, which is not listed\n"
                   : " no offloading\n");
  }
  for (const HostFile &File : Listed.offloading()) {
    printBold(printable(File.Name) + ":");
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
    else if (Uses)
      printResources(Items.itemsOf(File), *Uses);
    else
      Shortened |= printTable(Items.itemsOf(File), Width);
  }
  return Shortened;
}

Expected<int> runList(Arguments Args) {
  cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                              cl::desc("FILE-OR-FOLDER..."));
  cl::opt<bool> AsJson("json", cl::desc("Print JSON"));
  cl::opt<bool> Wide("wide",
                     cl::desc("Print all of each row on a terminal too"));
  cl::opt<bool> WantsResources(
      "resources",
      cl::desc("Print each GPU kernel's registers, spills, stack, shared "
               "memory and mode"));
  cl::opt<bool> Needed(
      "needed", cl::desc("In JSON too, add the libraries that a file needs"));
  cl::opt<bool> NoNeeded("no-needed",
                         cl::desc("Leave out the libraries that a file needs"));
  if (!parseArguments(
          Args, "list options",
          "Lists the kernels and variables of objects, archives, shared\n"
          "libraries and executables, and the device images that hold them.\n",
          "  ompnames list app libsolver.a\n"
          "  ompnames list --json app | jq -r '.files[].entries[].name'\n"))
    return BadInput;

  Expected<std::vector<Input>> Inputs =
      readInputs(Paths, !NoNeeded && (Needed || !AsJson));
  if (!Inputs)
    return Inputs.takeError();
  warnOfDoubts(*Inputs);

  Catalog Items(filesOf(*Inputs));
  Items.demangleParents();
  if (AsJson) {
    printJson([&](json::OStream &Json) { addFiles(Json, *Inputs, Items); });
    return Success;
  }
  bool Shortened = false;
  KernelResources Uses(filesOf(*Inputs));
  for (const Input &Listed : *Inputs)
    Shortened |= printText(Listed, Items, Wide ? std::nullopt : terminalWidth(),
                           WantsResources ? &Uses : nullptr);
  if (Inputs->empty())
    outs() << "no offloading\n";
  if (Shortened)
    outs() << "--wide shows all of each row.\n";
  return Success;
}

} // namespace ompnames
