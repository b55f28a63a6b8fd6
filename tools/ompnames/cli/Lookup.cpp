//===- Lookup.cpp - ompnames lookup: between host and device addresses ----===//

#include "cli/InputOutput.h"
#include "cli/Subcommands.h"
#include "ompnames/ClangNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace ompnames::object;

namespace ompnames {

namespace {

struct Match {
  const Item *Listed;
  /// Where the address lies, if one was asked for.
  std::string Place;
};

struct Search {
  const Catalog &Items;
  uint64_t Address;
  std::vector<Match> Hits = {};
  /// The function at the address, in case it is no kernel's.
  std::string Nearby = {};
};

} // namespace

/// A region's code also lies in the functions that are named after its kernel,
/// such as NAME_debug__ and NAME.omp_outlined; but NAME_1 is another region.
static bool belongsTo(StringRef Function, const Item &Kernel) {
  return Kernel.Index && !Kernel.Host->Name.empty() &&
         Function.consume_front(Kernel.Host->Name) &&
         isSuffixOfRegionCode(Function);
}

static std::string offsetIn(const Symbol &Around, uint64_t Address) {
  return (Around.Name + "+" + hexAddress(Address - Around.Address)).str();
}

static const Symbol *functionAt(ArrayRef<Symbol> Symbols, uint64_t Address) {
  for (const Symbol &Named : Symbols)
    if (Named.IsFunction && Named.Size && Named.contains(Address))
      return &Named;
  return nullptr;
}

static void findInImage(const HostFile &File, unsigned Index, Search &For) {
  const DeviceImage &Image = File.Images[Index];
  const Symbol *Function = functionAt(Image.Symbols, For.Address);
  std::string Suffix = " in image " + utostr(Index);
  if (Function)
    For.Nearby = offsetIn(*Function, For.Address) + Suffix;
  for (const Item &Listed : For.Items.itemsOf(File)) {
    if (!is_contained(Listed.Owner->Images, Index))
      continue;
    const Symbol *Own = Listed.symbolIn(Image);
    if (Own && Own->Address && Own->contains(For.Address))
      For.Hits.push_back({&Listed, offsetIn(*Own, For.Address) + Suffix});
    else if (Function && belongsTo(Function->Name, Listed))
      For.Hits.push_back({&Listed, For.Nearby});
  }
}

static Error findOnDevice(const Input &Searched, std::optional<unsigned> Only,
                          Search &For) {
  bool HasImage = false, HasAddresses = false;
  for (const HostFile &File : Searched.offloading())
    for (unsigned Index = 0; Index != File.Images.size(); ++Index) {
      if (Only && Index != *Only)
        continue;
      HasImage = true;
      if (File.Images[Index].Format != ImageFormat::Elf)
        continue;
      HasAddresses = true;
      findInImage(File, Index, For);
    }
  if (!HasImage)
    return makeError(Searched.Path + ": it has no " +
                     (Only ? "image " + utostr(*Only) : "device image"));
  if (!HasAddresses)
    return makeError(Searched.Path +
                     ": PTX and bitcode have no addresses; use --index");
  return Error::success();
}

static Error findOnHost(const Input &Searched, Search &For) {
  for (const HostFile &File : Searched.offloading()) {
    if (!File.IsLinked)
      return makeError(Searched.Path +
                       ": only a linked file has host addresses; use --index");
    const Symbol *Function = functionAt(File.Symbols, For.Address);
    if (Function)
      For.Nearby = offsetIn(*Function, For.Address);
    for (const Item &Listed : For.Items.itemsOf(File)) {
      const Entry &Host = *Listed.Host;
      Symbol Own{Host.Name, Host.Address, Host.Size};
      if (Function && (Function->Address == Host.Address ||
                       (Listed.Owner->Producer == Compiler::Clang &&
                        belongsTo(Function->Name, Listed))))
        For.Hits.push_back({&Listed, For.Nearby});
      else if (Host.Address && Own.contains(For.Address))
        For.Hits.push_back(
            {&Listed, Host.Size ? offsetIn(Own, For.Address) : ""});
    }
  }
  return Error::success();
}

static void printField(const Twine &Key, const Twine &Text) {
  if (std::string Shown = Text.str(); !Shown.empty())
    outs() << left_justify((Key + ":").str(), 15) << printable(Shown) << '\n';
}

static std::string rangeOf(const Symbol &Named) {
  return hexAddress(Named.Address) + " to " +
         hexAddress(Named.Address + Named.Size);
}

static void printMatch(const Match &Result) {
  const Item &Kernel = *Result.Listed;
  const HostFile &File = *Kernel.File;
  printField("file", File.Name);
  printField("address", Result.Place);
  printField(spell(Kernel.Host->Kind), Kernel.Host->Name);
  if (Kernel.Index) {
    printField("index", Twine(*Kernel.Index));
    printField("parent", Kernel.ReadableParent);
  }
  printField("title", Kernel.title());
  if (const SourcePoint *Source = Kernel.source()) {
    printField("source", spell(*Source));
    printField("function", Kernel.details()->Function);
    if (Kernel.details()->Call.Line)
      printField("call", spell(Kernel.details()->Call));
  }
  printField("site", Kernel.site());
  if (const SourceTrace *Trace = Kernel.trace())
    for (const SourcePoint &Include : Trace->Includes)
      printField("included from", spell(Include));

  if (File.IsLinked) {
    printField("host entry", hexAddress(Kernel.Host->Address));
    for (const Symbol &Host : File.Symbols)
      if (Host.IsFunction && Host.Size && Host.Name == Kernel.Host->Name &&
          (Kernel.Owner->Producer == Compiler::Clang ||
           Host.Address == Kernel.Host->Address))
        printField("host function", rangeOf(Host));
  }
  for (unsigned Index : Kernel.Owner->Images) {
    const DeviceImage &Image = File.Images[Index];
    const Symbol *Own = Kernel.symbolIn(Image);
    std::string Where = !Kernel.isIn(Image)      ? "missing"
                        : Own && Own->Address    ? rangeOf(*Own)
                        : Own && Image.Positions ? Own->Name.str()
                                                 : "present";
    printField("image " + Twine(Index), Where + " (" + Image.target() + ")");
  }
}

Expected<int> runLookup(Arguments Args) {
  cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("FILE"));
  cl::opt<std::string> Device(
      "device-address", cl::value_desc("hex"),
      cl::desc("An address in a device image, anywhere inside a kernel"));
  cl::opt<unsigned> Image(
      "image", cl::value_desc("number"),
      cl::desc("Search this image alone, as numbered by `ompnames list`"));
  cl::opt<std::string> Host(
      "host-address", cl::value_desc("hex"),
      cl::desc("An entry's address, or one inside a region's host function"));
  cl::opt<unsigned> Index(
      "index", cl::value_desc("number"),
      cl::desc("A kernel's position, as numbered by `ompnames list`"));
  if (!parseArguments(
          Args, "lookup options",
          "Finds the kernel or variable at an address, and shows its host "
          "entry,\n"
          "function and site, and its place in each image. Addresses are those "
          "in\nthe file: subtract the address that it was loaded at.\n",
          "  ompnames lookup app --device-address 0x1134 --image 0\n"
          "  ompnames lookup app --host-address 0x2004\n"
          "  ompnames lookup app --index 3\n"))
    return BadInput;
  bool OnDevice = Device.getNumOccurrences();
  bool OnHost = Host.getNumOccurrences();
  if (OnDevice + OnHost + bool(Index.getNumOccurrences()) != 1)
    return makeError(
        "give one of --device-address, --host-address and --index");
  std::optional<unsigned> Only;
  if (Image.getNumOccurrences())
    Only = Image.getValue();
  if (Only && OnHost)
    return makeError("--image does not go with --host-address");

  // As for addr2line, and as nm prints them: hexadecimal, with or without 0x.
  StringRef Given = OnDevice ? Device.getValue() : Host.getValue();
  StringRef Digits = Given;
  Digits.consume_front_insensitive("0x");
  uint64_t Address = 0;
  if ((OnDevice || OnHost) && Digits.getAsInteger(16, Address))
    return makeError("'" + Given + "' is not a hexadecimal address");

  Expected<std::vector<Input>> Inputs = readInputs(Path.getValue());
  if (!Inputs)
    return Inputs.takeError();
  if ((OnDevice || OnHost) && Inputs->size() != 1)
    return makeError(Path +
                     ": an address needs one file, and this folder has " +
                     utostr(Inputs->size()) + " that offload");
  Catalog Items(filesOf(*Inputs));
  Search For{Items, Address};
  if (OnDevice || OnHost) {
    if (Error Failure = OnDevice ? findOnDevice(Inputs->front(), Only, For)
                                 : findOnHost(Inputs->front(), For))
      return Failure;
  } else {
    for (const Item &Listed : Items.items())
      if (Listed.Index == Index.getValue())
        For.Hits.push_back({&Listed, ""});
  }
  if (Only)
    erase_if(For.Hits, [&](const Match &Hit) {
      return !is_contained(Hit.Listed->Owner->Images, *Only);
    });
  if (For.Hits.empty()) {
    reportError(makeError(
        Path + ": no kernel " +
        (OnDevice || OnHost ? "or variable is at " + hexAddress(Address)
                            : "has index " + utostr(Index)) +
        (For.Nearby.empty() ? "" : "; that address is " + For.Nearby)));
    return NoMatch;
  }

  Items.demangleParents();
  ListSeparator Gap("\n");
  for (const Match &Hit : For.Hits) {
    outs() << Gap;
    printMatch(Hit);
  }
  return Success;
}

} // namespace ompnames
