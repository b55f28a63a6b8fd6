//===- Entries.cpp - Does each entry lead to one thing? -------------------===//

#include "verify/checks/Checks.h"
#include "llvm/ADT/DenseSet.h"
#include <unordered_map>

using namespace llvm;

namespace ompnames::verify {

void reportMissing(Context &Audit, const Item &Listed, const Target &Device) {
  Audit.report(
      *Listed.File, Severity::Fault, Id::MissingInImage,
      describe(Listed) + " is not in the image for " + Device.str() +
          ", so the program will fail on that device",
      remedyFor(Listed,
                "compile every object for that target, and with the ompnames "
                "plugin, which gives both sides one name",
                "compile every object for that target"),
      Listed.Host->Name);
}

static void checkPresence(Context &Audit, const Item &Listed) {
  for (unsigned Index : Listed.Owner->Images) {
    const DeviceImage &Image = Listed.File->Images[Index];
    // Clang 14 has entries for static variables, which stripping hides.
    bool IsHidden =
        Image.IsStripped && Listed.Host->Kind == EntryKind::Variable;
    if (Image.Format != ImageFormat::Unknown && !IsHidden &&
        !Listed.isIn(Image))
      reportMissing(Audit, Listed, Image.Device);
  }
}

/// AddressSanitizer counts a variable's red zone in the size of its symbol.
static void checkSize(Context &Audit, const Item &Listed) {
  const Entry &Host = *Listed.Host;
  if (Host.Kind != EntryKind::Variable || !Host.Size ||
      Listed.Named != Namer::None)
    return;
  for (unsigned Index : Listed.Images) {
    const DeviceImage &Image = Listed.File->Images[Index];
    ArrayRef<unsigned> Namesakes = Image.ByName.find(Host.Name)->second;
    uint64_t Size = Image.Symbols[Namesakes.front()].Size;
    if (Size &&
        none_of(
            Namesakes,
            [&](unsigned At) { return Image.Symbols[At].Size == Host.Size; }) &&
        !(Size > Host.Size && any_of(Image.Undefined, [](StringRef Name) {
            return Name.contains("asan_");
          })))
      Audit.report(
          *Listed.File, Severity::Fault, Id::VariableSize,
          describe(Listed) + " has " + Twine(Host.Size) +
              " bytes on the host and " + Twine(Size) + " for " +
              Image.target() +
              ", so the runtime will refuse the image or copy the wrong bytes",
          "give it the same type on both sides, and in every unit", Host.Name);
  }
}

/// Clang 14 lists static variables by their plain names, and on a CPU pairs
/// them by position, which works.
static bool isPairedByPosition(const Item &Listed, size_t Copies) {
  return Listed.Host->Kind == EntryKind::Variable &&
         all_of(Listed.Owner->Images, [&](unsigned Index) {
           const DeviceImage &Image = Listed.File->Images[Index];
           auto Found = Image.ByName.find(Listed.Host->Name);
           return !Image.Device.isGpu() &&
                  (Image.IsStripped || (Found != Image.ByName.end() &&
                                        Found->second.size() >= Copies));
         });
}

/// The catalog has merged the entries that agree in both name and address.
static void checkDuplicates(ArrayRef<Item> Items, const Reporter &Report) {
  DenseMap<std::pair<const Table *, StringRef>, size_t> Copies;
  std::unordered_map<uint64_t, const Item *> KernelAt;
  for (const Item &Listed : Items) {
    const Entry &Host = *Listed.Host;
    if (!Listed.Owner->IsRegistered)
      continue;
    size_t Count = ++Copies[{Listed.Owner, Host.Name}];
    if (Listed.Owner->Producer == Compiler::Clang && Count > 1 &&
        !isPairedByPosition(Listed, Count))
      Report(Severity::Fault, Id::DuplicateEntry,
             describe(Listed) + " has another entry, at " +
                 hexAddress(Host.Address) +
                 ", and the runtime will pair both with one device symbol",
             "compile with the ompnames plugin, and give each unit its own "
             "unit-id if you set one; rename a variable",
             Host.Name);

    if (Host.Kind != EntryKind::Kernel || !Host.Address)
      continue;
    auto [Slot, IsNew] = KernelAt.try_emplace(Host.Address, &Listed);
    // An inline function's entry may be in the tables of two libraries.
    if (!IsNew && (Slot->second->Host->Name != Host.Name ||
                   Listed.Owner->Producer == Compiler::Gcc))
      Report(Severity::Fault, Id::DuplicateEntry,
             describe(Listed) + " has the host address " +
                 hexAddress(Host.Address) + " of " + describe(*Slot->second) +
                 ", so the runtime can't tell their launches apart",
             "link without folding identical sections (--icf=none)", Host.Name);
  }
}

void checkEntries(Context &Audit, const HostFile &File) {
  if (File.IsLinked)
    checkDuplicates(Audit.itemsOf(File), Audit.about(File));
  for (const Item &Listed : Audit.itemsOf(File)) {
    if (Listed.Owner->Producer != Compiler::Clang)
      continue;
    checkSize(Audit, Listed);
    if (File.IsLinked)
      checkPresence(Audit, Listed);
  }
}

} // namespace ompnames::verify
