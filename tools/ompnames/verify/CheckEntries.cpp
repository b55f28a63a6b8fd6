//===- CheckEntries.cpp - Does each entry lead to one thing? --------------===//

#include "verify/Checks.h"
#include "llvm/ADT/DenseSet.h"
#include <unordered_map>

using namespace llvm;

namespace ompnames::verify {

void reportMissing(Context &Known, const Item &Each, const Target &Device) {
  Known.report(
      *Each.File, Severity::Fault, Id::MissingInImage,
      describe(Each) + " is not in the image for " + Device.str() +
          ", so the program will fail on that device",
      remedyFor(Each,
                "compile every object for that target, and with the ompnames "
                "plugin, which gives both sides one name",
                "compile every object for that target"),
      Each.Host->Name);
}

static void checkPresence(Context &Known, const Item &Each) {
  for (unsigned Index : Each.Owner->Images) {
    const DeviceImage &Image = Each.File->Images[Index];
    // Clang 14 has entries for static variables, which stripping hides.
    bool IsHidden = Image.IsStripped && Each.Host->Kind == EntryKind::Variable;
    if (Image.Format != ImageFormat::Unknown && !IsHidden && !Each.isIn(Image))
      reportMissing(Known, Each, Image.Device);
  }
}

/// AddressSanitizer counts a variable's red zone in the size of its symbol.
static void checkSize(Context &Known, const Item &Each) {
  const Entry &Host = *Each.Host;
  if (Host.Kind != EntryKind::Variable || !Host.Size ||
      Each.Named != Namer::None)
    return;
  for (unsigned Index : Each.Images) {
    const DeviceImage &Image = Each.File->Images[Index];
    ArrayRef<unsigned> Namesakes = Image.ByName.find(Host.Name)->second;
    uint64_t Size = Image.Symbols[Namesakes.front()].Size;
    if (Size &&
        none_of(
            Namesakes,
            [&](unsigned At) { return Image.Symbols[At].Size == Host.Size; }) &&
        !(Size > Host.Size && any_of(Image.Undefined, [](StringRef Name) {
            return Name.contains("asan_");
          })))
      Known.report(
          *Each.File, Severity::Fault, Id::VariableSize,
          describe(Each) + " has " + Twine(Host.Size) +
              " bytes on the host and " + Twine(Size) + " for " +
              Image.target() +
              ", so the runtime will refuse the image or copy the wrong bytes",
          "give it the same type on both sides, and in every unit", Host.Name);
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
      Report(Severity::Fault, Id::DuplicateEntry,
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
      Report(Severity::Fault, Id::DuplicateEntry,
             describe(Each) + " has the host address " +
                 hexAddress(Host.Address) + " of " + describe(*Slot->second) +
                 ", so the runtime can't tell their launches apart",
             "link without folding identical sections (--icf=none)", Host.Name);
  }
}

void checkEntries(Context &Known, const HostFile &File) {
  if (File.IsLinked)
    checkDuplicates(Known.itemsOf(File), Known.about(File));
  for (const Item &Each : Known.itemsOf(File)) {
    if (Each.Owner->Producer != Compiler::Clang)
      continue;
    checkSize(Known, Each);
    if (File.IsLinked)
      checkPresence(Known, Each);
  }
}

} // namespace ompnames::verify
