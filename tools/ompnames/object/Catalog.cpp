//===- Catalog.cpp - Entries, joined with where they came from ------------===//

#include "object/Catalog.h"
#include "object/format/Isolation.h"
#include "ompnames/FlangNames.h"
#include "ompnames/Hash.h"
#include "ompnames/KernelName.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ompnames::object {

StringRef spell(EntryKind Kind) {
  constexpr StringLiteral Names[] = {"kernel", "variable", "constructor",
                                     "destructor", "indirect-function"};
  return Names[static_cast<unsigned>(Kind)];
}

StringRef spell(Compiler Producer) {
  return Producer == Compiler::Clang ? "clang" : "gcc";
}

std::string spell(const SourcePoint &Point) {
  std::string Text = Point.File + ":" + utostr(Point.Line);
  return Point.Column ? Text + ":" + utostr(Point.Column) : Text;
}

std::string hexAddress(uint64_t Address) {
  return "0x" + utohexstr(Address, /*LowerCase=*/true);
}

static std::optional<KernelName> parseClangName(StringRef Name) {
  Name = withoutLifetimeSuffix(Name);
  Name.consume_back(VirtualTableSuffix);
  // Some versions double the underscore in the names of constructors.
  if (!Name.consume_front(KernelPrefix))
    return std::nullopt;
  return KernelName::parse((KernelPrefix + Name.ltrim('_')).str());
}

std::vector<KernelCall> Item::calls() const {
  std::vector<KernelCall> Calls;
  std::set<std::string> Places;
  for (const Origin &From : Origins) {
    const std::optional<KernelDetails> &Kernel = From.Record->Details;
    if (!Kernel || !Kernel->Call.Line)
      continue;
    std::vector<KernelCall> OfUnit = Kernel->Calls;
    if (OfUnit.empty())
      OfUnit = {{Kernel->Call, Kernel->Title}};
    for (KernelCall &Call : OfUnit)
      if (Places.insert(spell(Call.At) + Call.Title).second)
        Calls.push_back(std::move(Call));
  }
  return Calls;
}

bool Item::isFortran() const {
  return Named == Namer::Flang ||
         (details() && details()->Function != Parent &&
          details()->Function == demangleProcedure(Parent));
}

std::string Item::site() const {
  if (const SourceTrace *Trace = trace())
    return spell(Trace->Site);
  return Line ? "line " + utostr(Line) : "";
}

static StringRef givenTo(const KernelDetails &Kernel) {
  return Kernel.Label.empty() ? Kernel.Title : Kernel.Label;
}

std::string Item::title() const {
  if (const KernelDetails *Kernel = details())
    return HasSeveralTitles ? "" : givenTo(*Kernel).str();
  // Release 0.1 has a label only in the name, where the parent would be.
  std::optional<KernelName> Name = KernelName::parse(Host->Name);
  if (!trace() || !Name || !Index ||
      Name->Parent == KernelName::fromHash(0, Parent, 0).Parent)
    return "";
  return Name->Parent;
}

std::string Item::headline() const {
  std::string Title = title();
  return (Title.empty() ? "" : Title + " in ") +
         (source() ? details()->Function : ReadableParent);
}

bool Item::isIn(const DeviceImage &Image) const {
  if (!Image.Positions)
    return Image.find(Host->Name);
  const PositionalTables &Lists = *Image.Positions;
  return Host->Position <
         (Host->Kind == EntryKind::Kernel     ? Lists.Kernels.size()
          : Host->Kind == EntryKind::Variable ? Lists.VariableCount
                                              : Lists.IndirectFunctionCount);
}

const Symbol *Item::symbolIn(const DeviceImage &Image) const {
  if (!Image.Positions || Host->Kind != EntryKind::Kernel)
    return Image.find(Host->Name);
  return isIn(Image) ? &Image.Positions->Kernels[Host->Position] : nullptr;
}

static void findParent(Item &Listed) {
  StringRef Name = Listed.Host->Name;
  if (std::optional<KernelName> Parsed = parseClangName(Name)) {
    Listed.Parent = std::move(Parsed->Parent);
    Listed.Line = Parsed->Line;
  } else {
    // GCC has main._omp_fn.0, and in PTX main$_omp_fn$0.
    Listed.Parent =
        Name.take_front(std::min(Name.find("._omp_fn"), Name.find("$_omp_fn")))
            .str();
  }
  if (!Listed.Origins.empty())
    Listed.Parent = Listed.Origins.front().Record->Parent;
}

/// Without a manifest, the symbols and the signature of \p File tell.
static void findNamers(const HostFile &File, MutableArrayRef<Item> Items) {
  const ElfFile::Section *Comment = File.Elf.findSection(".comment");
  bool IsAllFlang = Comment && File.ClangMajors.empty() &&
                    Comment->Contents.contains("flang");
  DenseSet<StringRef> Exported;
  // A strip that removes the manifest removes .comment too.
  if (Comment || !File.IsLinked)
    for (const Symbol &Id : File.Symbols)
      if (Id.Link == Linkage::Weak && !Id.IsHidden)
        if (StringRef Kernel = kernelOfRegionId(Id.Name); !Kernel.empty())
          Exported.insert(Kernel);

  for (Item &Listed : Items) {
    std::optional<KernelName> Name = parseClangName(Listed.Host->Name);
    if (!Name)
      continue;
    if (!Listed.Origins.empty())
      Listed.Named = Namer::Plugin;
    else if (IsAllFlang || hasPrefix(Listed.Parent, "_Q"))
      Listed.Named = Namer::Flang;
    // The plugin sets the bit, and hides nearly every region ID.
    else if (!Name->isDerived() || Exported.count(Listed.Host->Name))
      Listed.Named = Namer::Clang;
    else
      Listed.Named = Namer::Unsure;
  }
}

/// Gives each name in one file an identity of its own.
static void findIdentities(MutableArrayRef<Item> Items) {
  StringMap<std::string> ByName;
  StringMap<unsigned> Counts;
  for (Item &Kernel : make_filter_range(Items, std::mem_fn(&Item::Index))) {
    std::string &Identity = ByName[Kernel.Host->Name];
    const KernelDetails *Details = Kernel.details();
    if (!Details || Identity.empty()) {
      // Without details, all that can be known is the parent and the order.
      Identity =
          hexDigits(Details ? Details->Identity : hashBytes(Kernel.Parent));
      unsigned Ordinal = Details ? Details->Ordinal : Counts[Identity]++;
      // Two units may have files and static functions of one name.
      unsigned Twins = Counts[Identity + '.' + utostr(Ordinal)]++;
      if (Ordinal || Twins)
        Identity += '.' + utostr(Ordinal);
      if (Twins)
        Identity += '.' + utostr(Twins);
    }
    Kernel.Identity = Identity;
  }
}

/// Units that launch one functor share its launch, whatever each calls it. With
/// short names, only the hash shows that.
static void findSeveralTitles(MutableArrayRef<Item> Items) {
  DenseMap<std::pair<uint32_t, uint32_t>, SmallDenseSet<StringRef, 2>> Titles;
  std::vector<std::pair<Item *, std::pair<uint32_t, uint32_t>>> Passed;
  for (Item &Kernel : Items)
    if (auto Name = Kernel.source() ? KernelName::parse(Kernel.Host->Name)
                                    : std::nullopt) {
      Passed.push_back({&Kernel, {Name->High, Name->Low}});
      for (const Origin &From : Kernel.Origins)
        if (const auto &Details = From.Record->Details)
          Titles[Passed.back().second].insert(givenTo(*Details));
    }
  for (auto [Kernel, Hash] : Passed)
    Kernel->HasSeveralTitles = Titles[Hash].size() > 1;
}

Catalog::Catalog(const HostFiles &Files) {
  for (const HostFile *File : Files)
    add(*File);
  findSeveralTitles(Items);
}

void Catalog::add(const HostFile &File) {
  auto &ByName = Origins.emplace_back();
  for (const Manifest &Unit : File.Manifests)
    for (const ManifestRecord &Record : Unit.Records)
      ByName[Record.Name].push_back({&Unit, &Record});

  size_t First = Items.size();
  size_t Kernels = 0;
  for (const Table &Owner : File.Tables) {
    DenseMap<StringRef, std::vector<unsigned>> Holders;
    for (const Entry &Host : Owner.Entries)
      Holders[Host.Name];
    for (unsigned Index : Owner.Images)
      for (StringRef Name : make_first_range(File.Images[Index].ByName))
        if (auto Found = Holders.find(Name); Found != Holders.end())
          Found->second.push_back(Index);

    DenseMap<std::pair<StringRef, uint64_t>, size_t> Seen;
    for (const Entry &Host : Owner.Entries) {
      auto [Slot, IsNew] =
          Seen.insert({{Host.Name, Host.Address}, Items.size()});
      if (Owner.Producer == Compiler::Clang && !IsNew) {
        ++Items[Slot->second].Repeats;
        continue;
      }
      Item Added{&File, &Owner, &Host, {}, {}, {}, {}};
      if (Host.Kind == EntryKind::Kernel)
        Added.Index = Kernels++;
      if (auto Found = ByName.find(Host.Name); Found != ByName.end())
        Added.Origins = Found->second;
      if (Owner.Producer == Compiler::Clang)
        Added.Images = Holders[Host.Name];
      else
        copy_if(Owner.Images, std::back_inserter(Added.Images),
                [&](unsigned Index) { return Added.isIn(File.Images[Index]); });
      findParent(Added);
      Items.push_back(std::move(Added));
    }
  }
  auto Own = MutableArrayRef<Item>(Items).drop_front(First);
  findNamers(File, Own);
  findIdentities(Own);
  Ranges[&File] = {First, Own.size()};
}

ArrayRef<Item> Catalog::itemsOf(const HostFile &File) const {
  auto [First, Count] = Ranges.lookup(&File);
  return items().slice(First, Count);
}

void Catalog::demangleParents() {
  std::vector<std::string> Names;
  Names.reserve(Items.size());
  for (const Item &Each : Items)
    Names.push_back(Each.Parent);
  Names = demangleAll(std::move(Names));
  for (auto [Listed, Name] : zip(Items, Names))
    Listed.ReadableParent =
        Listed.isFortran() ? demangleProcedure(Listed.Parent) : std::move(Name);
}

} // namespace ompnames::object
