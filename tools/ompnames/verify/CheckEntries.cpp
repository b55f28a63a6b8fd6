//===- CheckEntries.cpp - Does each entry lead to one thing? --------------===//

#include "verify/Checks.h"
#include "llvm/ADT/DenseSet.h"
#include <map>
#include <unordered_map>

using namespace llvm;

namespace ompnames::verify {

namespace {

/// The names that a device link will have to choose from, for each target.
class NamesByTarget {
public:
  void add(const HostFile &File) {
    for (const DeviceImage &Image : File.Images) {
      DenseSet<StringRef> &Known = Names[Image.target()];
      for (const Symbol &Each : Image.Symbols)
        if (Each.Link != Linkage::Local)
          Known.insert(Each.Name);
    }
  }

  bool has(const std::string &Target, StringRef Name) const {
    return Names.at(Target).count(Name);
  }
  auto targets() const { return make_first_range(Names); }

private:
  std::map<std::string, DenseSet<StringRef>> Names;
};

} // namespace

static void reportMissing(const Item &Each, StringRef Target,
                          const Reporter &Report) {
  Report(Severity::Fault, "missing-in-image",
         describe(Each) + " is not in the image for " + Target +
             ", so the program will fail on that device",
         holdsInode(Each.Host->Name)
             ? "compile every object for that target, and with the ompnames "
               "plugin, which gives both sides one name"
             : "compile every object for that target",
         Each.Host->Name);
}

static void checkPresence(const Item &Each, const Reporter &Report) {
  for (unsigned Index : Each.Owner->Images) {
    const DeviceImage &Image = Each.File->Images[Index];
    // Clang 14 has entries for static variables, which stripping hides.
    bool IsHidden = Image.IsStripped && Each.Host->Kind == EntryKind::Variable;
    if (Image.Format != ImageFormat::Unknown && !IsHidden && !Each.isIn(Image))
      reportMissing(Each, Image.target(), Report);
  }
}

/// Clang 14 lists static variables by their plain names, and on a CPU pairs
/// them by position, which works.
static bool isPairedByPosition(const Item &Each, size_t Copies) {
  return Each.Host->Kind == EntryKind::Variable &&
         all_of(Each.Owner->Images, [&](unsigned Index) {
           const DeviceImage &Image = Each.File->Images[Index];
           auto Found = Image.ByName.find(Each.Host->Name);
           return !Image.Device.isGpu() &&
                  (Image.IsStripped || (Found != Image.ByName.end() &&
                                        Found->second.size() >= Copies));
         });
}

/// The catalog has merged the entries that agree in both name and address.
static void checkDuplicates(ArrayRef<Item> Items, const Reporter &Report) {
  DenseMap<std::pair<const Table *, StringRef>, size_t> Copies;
  std::unordered_map<uint64_t, const Item *> KernelAt;
  for (const Item &Each : Items) {
    const Entry &Host = *Each.Host;
    if (!Each.Owner->IsRegistered)
      continue;
    size_t Count = ++Copies[{Each.Owner, Host.Name}];
    if (Each.Owner->Producer == Compiler::Clang && Count > 1 &&
        !isPairedByPosition(Each, Count))
      Report(Severity::Fault, "duplicate-entry",
             describe(Each) + " has another entry, at " +
                 hexAddress(Host.Address) +
                 ", and the runtime will pair both with one device symbol",
             "compile with the ompnames plugin, and give each unit its own "
             "unit-id if you set one; rename a variable",
             Host.Name);

    if (Host.Kind != EntryKind::Kernel || !Host.Address)
      continue;
    auto [Slot, IsNew] = KernelAt.try_emplace(Host.Address, &Each);
    // An inline function's entry may be in the tables of two libraries.
    if (!IsNew && (Slot->second->Host->Name != Host.Name ||
                   Each.Owner->Producer == Compiler::Gcc))
      Report(Severity::Fault, "duplicate-entry",
             describe(Each) + " has the host address " +
                 hexAddress(Host.Address) + " of " + describe(*Slot->second) +
                 ", so the runtime can't tell their launches apart",
             "link without folding identical sections (--icf=none)", Host.Name);
  }
}

static void checkObject(ArrayRef<Item> Items, const NamesByTarget &Unlinked,
                        const NamesByTarget &Library, const Reporter &Report) {
  for (const Item &Each : Items) {
    if (Each.Owner->Producer != Compiler::Clang)
      continue;
    if (Each.Owner->Images.empty() && Library.targets().empty())
      return Report(Severity::Fault, "no-device-code",
                    "it has offload entries but no device code, so a link "
                    "can't make an image for them",
                    "compile it again without --offload-host-only, and don't "
                    "strip its offloading sections; keep the members of an "
                    "archive from `ompnames dlink` together");
    // Another unit may define a variable, or a template's kernel.
    StringRef Name = Each.Host->Name;
    if (Each.Host->Kind == EntryKind::Variable)
      continue;
    for (unsigned Index : Each.Owner->Images) {
      const DeviceImage &Image = Each.File->Images[Index];
      if (Image.Format != ImageFormat::Unknown && !Each.isIn(Image) &&
          !Unlinked.has(Image.target(), Name))
        reportMissing(Each, Image.target(), Report);
    }
    if (Each.Owner->Images.empty())
      for (const std::string &Target : Library.targets())
        if (!Library.has(Target, Name))
          reportMissing(Each, Target, Report);
  }
}

static bool registersImages(const HostFile &File) {
  return any_of(File.Tables,
                [](const Table &Each) { return Each.IsRegistered; });
}

void checkEntries(ArrayRef<Input> Inputs, const Catalog &Items,
                  Findings &Into) {
  NamesByTarget Unlinked;
  for (const Input &Each : Inputs)
    for (const HostFile &File : Each.Files)
      if (!File.IsLinked)
        Unlinked.add(File);

  for (const Input &Each : Inputs) {
    // In a device-linked archive, one member has the images for the others.
    NamesByTarget Library;
    for (const HostFile &File : Each.Files)
      if (!File.IsLinked && registersImages(File))
        Library.add(File);

    for (const HostFile &File : Each.Files) {
      Reporter Report{Into, Each.Path, File.Name};
      if (!File.IsLinked) {
        checkObject(Items.itemsOf(File), Unlinked, Library, Report);
        continue;
      }
      checkDuplicates(Items.itemsOf(File), Report);
      for (const Item &Listed : Items.itemsOf(File))
        if (Listed.Owner->Producer == Compiler::Clang)
          checkPresence(Listed, Report);
    }
  }
}

} // namespace ompnames::verify
